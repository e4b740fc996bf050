package mako

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Ledger is a kind of note that people, or approved actions, keep.
type Ledger string

// The ledgers. A [Deferral] is one too, with a fact of its own.
const (
	// Exceptions (Ausnahmen) switch one check off for a partner. The key is the check's name.
	Exceptions Ledger = "exception"
	// ResendNotes (Nachversand-Vormerkungen) say that a partner which refused us has set us up.
	ResendNotes Ledger = "resend_note"
	// FollowUps (Wiedervorlagen) bring a partner back to a person on a day.
	FollowUps        Ledger = "follow_up"
	ContactAddresses Ledger = "contact_address"
	ContractStates   Ledger = "contract_state"
	// LogNotes (Protokoll-Notizen) never replace one another.
	LogNotes Ledger = "log_note"
)

// An Entry is the latest under one key of a ledger.
type Entry struct {
	Signature
	Ledger Ledger `json:"ledger"`
	Key    string `json:"key,omitempty"`
	Value  string `json:"value,omitempty"`
	// Until is the last day of an exception, and the day of a follow-up.
	Until  calendar.Date `json:"until,omitzero"`
	Text   string        `json:"text,omitempty"`
	Lifted bool          `json:"lifted,omitzero"`
}

// Stands reports whether there is an entry, and nobody has lifted it.
func (e Entry) Stands() bool { return e.Revision > 0 && !e.Lifted }

// Sign returns the signature of a change that follows the revision after. A tool's effect can read
// nothing, so revisions follow the clock: the later of two changes wins even if neither saw the other.
func Sign(by string, at time.Time, after int64) Signature {
	return Signature{Revision: max(after+1, at.UnixMilli()), By: by, At: at}
}

const entryPrefix = "ledger/"

// bookOf keeps a partner's entries with its profile, except the notes, which only grow.
func bookOf(about string, l Ledger) facts.Subject {
	if l == LogNotes || !IsPartner(about) {
		return facts.Subject{Type: "book", ID: about}
	}
	return ContactOf(about)
}

// IsPartner tells an MP-ID from the other things that an entry can be about: a Bilanzkreis, a day or a month.
func IsPartner(about string) bool { return !errors.Is(ident.CheckMPID(about), ident.ErrForm) }

// Fact returns the fact that stores e.
func (e Entry) Fact(about string) facts.Entry {
	return facts.Entry{Subject: bookOf(about, e.Ledger), Key: entryPrefix + string(e.Ledger) + "/" + e.Key + ";", Rank: e.Revision, Value: e}
}

// ReadEntry returns the entry under a key, which is zero if there is none.
func ReadEntry(ctx context.Context, r *facts.Reader, about string, l Ledger, key string) (Entry, error) {
	fact := Entry{Ledger: l, Key: key}.Fact(about)
	return facts.First[Entry](ctx, r, facts.Range{Subject: fact.Subject, Prefix: fact.Key})
}

// ReadEntries returns all that stand about something, the newest first.
func ReadEntries(ctx context.Context, r *facts.Reader, about string) (all []Entry, _ error) {
	for _, book := range slices.Compact([]facts.Subject{bookOf(about, ""), bookOf(about, LogNotes)}) {
		entries, err := facts.Collect[Entry](ctx, r, facts.Range{Subject: book, Prefix: entryPrefix})
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return b.At.Compare(a.At) })
	return slices.DeleteFunc(all, func(e Entry) bool { return e.Lifted }), nil
}

// ExceptableKinds are the checks that an exception can switch off. No rejection, and
// no answer that we owe, is among them: the market's rules do not bend to an agreement.
var ExceptableKinds = []string{
	"unanswered", "partin_unanswered", "activation_missing", "not_contacted", "no_reply", "partin_missing", "zoe_missing", "master_data_missing",
}

// Exceptable makes a check clean while its finding's partner has an exception for it.
func Exceptable(check skill.Check) skill.Check {
	run := check.Run
	check.Run = func(ctx context.Context, env *skill.Env, id string) (skill.Result, error) {
		result, err := run(ctx, env, id)
		if err != nil || result.Finding == nil {
			return result, err
		}
		e, err := ReadEntry(ctx, env.Facts, result.Finding.Partner, Exceptions, check.Name)
		if e.Stands() && !env.Passed(e.Until.At(24, 0).UTC()) {
			result = skill.Result{Because: fmt.Sprintf("An exception holds for this partner until %s.", e.Until)}
		}
		return result, err
	}
	return check
}

// Guard keeps every write from a partner that is deferred.
func (s *Site) Guard(ctx context.Context, env *skill.Env, f *skill.Finding, tool *skill.Tool) (*skill.Hold, error) {
	if f.Partner == "" || tool.Inward {
		return nil, nil
	}
	d, err := facts.First[Deferral](ctx, env.Facts, facts.Range{Subject: ContactOf(f.Partner), Prefix: deferralKey})
	if !d.Holds(env.Passed) {
		return nil, err
	}
	return &skill.Hold{Why: fmt.Sprintf("This partner is deferred until %s.", d.Until), Until: d.Until.At(24, 0).UTC()}, nil
}
