package mako

import (
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/deadline"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
)

// maxAttempts bounds the resent interchanges that one look follows, like maxFollowed.
const maxAttempts = 6

// An Attempt is a resend together with the partner's answer to it.
type Attempt struct {
	Resend
	Result edifact.Result
	// ByHand means that no tool made it: it is a later interchange about the same things.
	ByHand bool
	// Tacit means that no APERAK has accepted it. It counts as accepted all the
	// same if none is owed and the time for a rejection is over.
	Tacit bool
	// Rejections holds the first reasons, if it was rejected again.
	Rejections Rejections
	// Due is when an answer is owed, and Overdue whether it is still missing after that.
	Due     time.Time
	Overdue bool

	// passed holds the streams that got through, or still may. The zero stream
	// stands for those that are not known.
	passed map[stream]bool
}

// attempts follows the latest resends, the oldest of them first.
func (x *Exchange) attempts(ctx context.Context) ([]*Attempt, error) {
	var attempts []*Attempt
	budget := maxAttempts
	for _, resend := range slices.Backward(x.Resends) {
		a := &Attempt{Resend: resend, Result: edifact.Accepted, passed: map[stream]bool{}}
		for _, reference := range resend.References {
			if budget--; budget < 0 {
				a.Result, a.Overdue = Pending, true
				break
			}
			if err := x.follow(ctx, a, reference); err != nil {
				return nil, err
			}
		}
		attempts = append(attempts, a)
	}
	slices.Reverse(attempts)
	return attempts, nil
}

// follow lowers an attempt's result to that of one interchange that it sent.
func (x *Exchange) follow(ctx context.Context, a *Attempt, reference string) error {
	resent, err := x.site.Exchange(ctx, x.env, Ref{x.Link, reference})
	if err != nil {
		return err
	}
	if resent.File == nil {
		resent.File = x.assumed(a)
	}
	l, err := resent.tally(ctx)
	if err != nil {
		return err
	}
	if err := l.passedStreams(ctx, a.passed); err != nil {
		return err
	}
	if l.rejected.len > 0 {
		a.Result = edifact.Rejected
		return resent.eachVerdict(ctx, rejectedPrefix, func(answer Answer, v verdict) {
			if l.stands(answer, v) {
				a.Rejections.add(answer, v)
			}
		})
	}

	due, err := l.due(ctx)
	if err != nil {
		return err
	}
	if !due.IsZero() {
		a.Due, a.Overdue = due, a.Overdue || l.overdue(due)
	}
	a.Tacit = a.Tacit || l.anyAccepted == 0
	accepted := due.IsZero() && (l.anyAccepted != 0 || l.acceptedInSilence())
	if !accepted && a.Result == edifact.Accepted {
		a.Result = Pending
	}
	return nil
}

// passedStreams adds to a set the streams of the transactions that were
// accepted. Beside a rejection it adds the pending ones too, since the partner
// has evidently received them.
func (l *tally) passedStreams(ctx context.Context, streams map[stream]bool) error {
	received := l.rejected.len > 0 && !l.rejected.has(whole)
	if l.File.Digest == "" && (l.anyAccepted != 0 || received && l.File.Transactions > l.rejected.len) {
		streams[0] = true
	}
	for t, err := range l.transactions(ctx) {
		if err != nil {
			return err
		}
		if result := l.result(t); result == edifact.Accepted || received && result == Pending {
			streams[t.Stream] = true
		}
	}
	return nil
}

// assumed stands in for a resent file that has not reached us, since the
// market system's receipt may be all that we ever see of it.
func (x *Exchange) assumed(a *Attempt) *File {
	f := File{Sparte: deadline.SparteOf(edifact.Interchange{Sender: edifact.Party{ID: x.Sender}, Receiver: edifact.Party{ID: x.Receiver}})}
	if x.File != nil {
		f = *x.File
	}
	f.At, f.Digest = a.At, ""
	switch {
	case len(a.References) > 1:
		f.Transactions = 0
	case len(a.Scopes) > 0:
		f.Transactions = len(a.Scopes)
	}
	return &f
}
