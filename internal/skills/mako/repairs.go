package mako

import (
	"context"
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
)

// These bounds are ours. They keep one look within one commit's conditions and
// in little memory. Past them, a rejection stays open until a person closes it.
const (
	maxFollowed = 8      // later interchanges that are read as replacements
	maxTracked  = 50_000 // rejected transactions for which one is sought
)

// repairs knows what has been done about the rejections in a tally: resends
// that we had made, and later messages about the same things, whoever sent them.
type repairs struct {
	*tally
	attempts []*Attempt
	// parts holds each rejected part that our file has.
	parts  map[mark]part
	byHand map[mark]handiwork
	// needs holds the rejected transactions, and untracked counts those past maxTracked.
	needs     []need
	untracked int
	// followed holds the later interchanges that were read, and fates what they say.
	followed []string
	fates    map[stream]fate
	// replacedBy holds those of them in which a stream was accepted.
	replacedBy []string
	// only is the transaction of a file that has just one.
	only Scope
	// all means that every transaction is rejected.
	all bool
	// untraced means that part of a resend passed, and no rejection is cleared
	// by it: the file is unseen, the objects were corrected, or the answer is open.
	untraced bool
}

type part struct{ transactions, replaced int32 }

// A need is one rejected transaction, waiting for its stream to be accepted.
type need struct {
	Scope
	mark   mark
	stream stream
}

// handiwork is what was resent of a part without a tool, and has not been accepted.
type handiwork struct {
	attempts     []*Attempt
	transactions int32
}

func (l *tally) repairs(ctx context.Context) (*repairs, error) {
	r := &repairs{tally: l, parts: map[mark]part{}, byHand: map[mark]handiwork{}, all: l.File != nil}
	var err error
	if r.attempts, err = l.attempts(ctx); err != nil {
		return nil, err
	}

	for t, err := range l.transactions(ctx) {
		if err != nil {
			return nil, err
		}
		r.only = t.Scope
		r.all = r.all && l.answer(t) == edifact.Rejected
		marks := t.marks()
		for i, m := range marks {
			if !l.rejected.has(m) || slices.Contains(marks[:i], m) {
				continue
			}
			r.parts[m] = part{transactions: r.parts[m].transactions + 1}
			if len(r.needs) < maxTracked {
				r.needs = append(r.needs, need{t.Scope, m, t.Stream})
			} else {
				r.untracked++
			}
		}
	}

	if err := r.replacements(ctx); err != nil {
		return nil, err
	}
	for _, n := range r.needs {
		if r.fates[n.stream].accepted {
			r.parts[n.mark] = part{r.parts[n.mark].transactions, r.parts[n.mark].replaced + 1}
		} else if a := r.latest(n); a != nil && a.ByHand {
			work := r.byHand[n.mark]
			r.byHand[n.mark] = handiwork{addAttempt(work.attempts, a), work.transactions + 1}
		}
	}
	for _, a := range r.attempts {
		for s := range a.passed {
			r.untraced = r.untraced || a.Result != edifact.Accepted && !r.fates[s].accepted
		}
	}
	return r, nil
}

// latest returns the attempt that counts for a need, whoever made it, or nil.
func (r *repairs) latest(n need) *Attempt {
	byTool, byHand := r.attempt(n.mark), r.fates[n.stream].latest
	if byHand == nil || byTool != nil && (byTool.Result == edifact.Accepted || !byHand.At.After(byTool.At)) {
		return byTool
	}
	return byHand
}

// toSend reports whether a person should send a thing whose latest attempt is a.
func (r *repairs) toSend(a *Attempt) bool {
	return a == nil || a.Result == edifact.Rejected && (a.ByHand || !r.untraced)
}

// sortOut says which of our file's transactions are still rejected, and which of those are left to send.
func (r *repairs) sortOut(into *Rejections) {
	into.ReplacedBy, into.followed, into.covered = r.replacedBy, r.followed, map[stream]bool{}
	for i, n := range r.needs {
		a := r.latest(n)
		again := i > 0 && r.needs[i-1].Scope == n.Scope && r.needs[i-1].mark != n.mark // two verdicts name it differently
		if again || r.fates[n.stream].accepted || a != nil && a.Result == edifact.Accepted {
			continue
		}
		into.Open.add(n.Scope, n.stream)
		into.covered[n.stream] = true
		if r.toSend(a) {
			into.Left.add(n.Scope, n.stream)
		}
	}
	into.Open.Count += r.untracked
	if into.Left.Count > 0 {
		into.Left.Count += r.untracked
	}
}

func (r *repairs) replaced(m mark) bool {
	p := r.parts[m]
	return p.transactions > 0 && p.replaced == p.transactions
}

// attempt returns the resend that counts for a part: one that was accepted, or
// else the latest. It is nil if the part has not been resent.
func (r *repairs) attempt(m mark) *Attempt {
	var latest *Attempt
	for _, a := range r.attempts {
		if len(a.Scopes) == 0 || slices.ContainsFunc(a.Scopes, func(s Scope) bool { return r.mark(s) == m }) {
			if latest = a; a.Result == edifact.Accepted {
				break
			}
		}
	}
	return latest
}

// target returns what to resend for a verdict. It does not depend on whether our
// file has been seen, unless the file shows that the partner's references are off.
func (r *repairs) target(a Answer, s Scope) Scope {
	single := r.File != nil && r.File.Transactions == 1
	switch {
	case a.Type == "CONTRL", single && (s.Document != r.only.Document || s.ID != r.only.ID):
		return Scope{}
	case s.Document == "" && s.ID == "":
		return s
	case !r.mayBeNumbered():
		return Scope{Document: s.Document}
	}
	return Scope{Document: s.Document, ID: s.ID}
}

// doubt says why resending a part could do harm, or returns "".
func (r *repairs) doubt(a Answer, target Scope, m mark) string {
	switch p := r.parts[m]; {
	case r.File != nil && r.File.Transactions > 0 && p.transactions == 0:
		return "The rejection names a transaction that our file does not contain."
	case target.Message != "":
		return "The rejection gives neither a document number nor a transaction number."
	case r.accepted.get(m) != 0 || r.accepted.get(whole) != 0 || (m == whole || a.Type == "CONTRL") && r.anyAccepted != 0:
		return "The partner has both accepted and rejected it."
	case a.Type == "APERAK" && p.transactions > 1:
		return fmt.Sprintf("The rejection does not say which of %d transactions it means.", p.transactions)
	}
	return ""
}
