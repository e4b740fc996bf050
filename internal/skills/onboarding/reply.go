package onboarding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// These numbers are ours.
const (
	// Sure is the confidence below which a person decides.
	Sure = 0.7
	// modelWait is how long a reply waits for the model before the patterns count.
	modelWait = 10 * time.Minute
)

// Who can have given a verdict.
const (
	ByPattern = "pattern"
	ByModel   = "model"
	ByPerson  = "person"
)

// A Verdict is what a reply comes down to.
type Verdict struct {
	Name       string  `json:"verdict"`
	Confidence float64 `json:"confidence"`
	Quotation  string  `json:"quotation,omitempty"`
	By         string  `json:"by"`
}

// A Reply is a received mail with its verdict: a person's, or else the model's, or else that of the patterns.
type Reply struct {
	ID string
	received
	Verdict Verdict
	// Pattern is what the patterns say, whoever has the last word. Answer is the model's, or nil.
	Pattern Verdict
	Answer  *skill.Answer
	// Reading says that the model's answer is still awaited.
	Reading bool
	ruling  ruling
}

// ReadReply returns an error that wraps [store.ErrNotFound] if there is no such reply.
func ReadReply(ctx context.Context, env *skill.Env, id string) (*Reply, error) {
	r, in := &Reply{ID: id}, replyOf(id)
	var errs [3]error
	r.received, errs[0] = facts.First[received](ctx, env.Facts, facts.Range{Subject: in, Prefix: letterKey})
	r.ruling, errs[1] = facts.First[ruling](ctx, env.Facts, facts.Range{Subject: in, Prefix: rulingKey})
	r.Answer, errs[2] = env.Answer(ctx, in)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if r.From == "" {
		return nil, fmt.Errorf("reply %.40q: %w", id, store.ErrNotFound)
	}
	r.Pattern = guess(r.Letter)
	switch r.Verdict = r.Pattern; {
	case r.ruling.Revision > 0:
		r.Verdict, r.Partner = Verdict{Name: r.ruling.Verdict, Confidence: 1, By: ByPerson}, r.ruling.Partner
	case r.Answer != nil && r.Answer.Meaning != "":
		r.Verdict = Verdict{r.Answer.Meaning, r.Answer.Confidence, r.Answer.Quotation, ByModel}
	case r.question(env) != nil:
		r.Reading = !env.Passed(r.Admitted.Add(modelWait))
	}
	return r, nil
}

// question returns nil if no model is to be asked. A mail server's report needs none.
func (r *Reply) question(env *skill.Env) *skill.Question {
	if !env.Asks || r.Answer != nil || r.ruling.Revision > 0 || r.Bounce || r.Text == "" {
		return nil
	}
	q := &skill.Question{Text: r.Text, Meanings: Verdicts}
	if r.Pattern.Confidence >= Sure {
		q.Guess = r.Pattern.Name
	}
	if r.Partner != "" {
		q.Concerns = onboardingOf(r.Partner)
	}
	return q
}

// Disagreement reports whether the model and the patterns have sorted the reply differently.
func (r *Reply) Disagreement() bool {
	return r.Answer != nil && r.Answer.Meaning != "" && r.Pattern.Confidence >= Sure && r.Pattern.Name != r.Answer.Meaning
}

// Sorted reports whether the verdict counts.
func (r *Reply) Sorted() bool {
	return r.Verdict.By == ByPerson || !r.Reading && r.Verdict.Confidence >= Sure && r.Verdict.Name != Other && (r.Partner != "" || r.Verdict.Name == OutOfOffice)
}

// Ruler names the person who has sorted the reply, if one has.
func (r *Reply) Ruler() string { return r.ruling.By }

// ErrRuling means that a person's verdict cannot be taken as it is.
var ErrRuling = errors.New("nothing was changed")

// Chain names the chain of people's verdicts on a reply.
func Chain(id string) string { return "reply/" + id }

// Rule stores a person's verdict on a reply. Without a partner, the reply keeps the one that it has.
func Rule(ctx context.Context, db *store.DB, site *mako.Site, who policy.Principal, id, verdict, partner string) error {
	return db.Update(ctx, func(tx *store.Tx) error {
		r, err := ReadReply(ctx, skill.NewEnv(facts.NewReader(db), tx.Now, nil), id)
		if err != nil {
			return err
		}
		ruled := ruling{mako.Sign(who.String(), tx.Now, r.ruling.Revision), verdict, cmp.Or(partner, r.Partner)}
		entries := []facts.Entry{{Subject: replyOf(id), Key: rulingKey, Rank: ruled.Revision, Value: ruled}}
		switch {
		case !slices.ContainsFunc(Verdicts, func(m skill.Meaning) bool { return m.Name == verdict }):
			return fmt.Errorf("%w: there is no verdict %.40q", ErrRuling, verdict)
		case ruled.Partner == "" && (verdict == Other || verdict == OutOfOffice):
		case !mako.IsPartner(ruled.Partner) || site.Ours(ruled.Partner):
			return fmt.Errorf("%w: partner is %.40q; write the grid operator's MP-ID, which has 13 digits", ErrRuling, ruled.Partner)
		default:
			// The second entry changes with each ruling, so that the partner is looked at again.
			entries = append(entries, listed(ruled.Partner, id, r.Date), facts.Entry{Subject: onboardingOf(ruled.Partner), Key: "ruled", Rank: ruled.Revision, Value: id})
		}
		head, err := store.Get[journal.Head](ctx, tx, table.Key{Partition: "definition#replies/" + id, Sort: "chain"})
		if err != nil {
			return err
		}
		journal.Append(tx, Chain(id), &head.Value, "sorted", ruled)
		store.Save(tx, head)
		return facts.Backfill(ctx, tx, entries, tx.Now, time.Time{})
	})
}
