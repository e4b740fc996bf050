package mako

import (
	"context"
	"hash/maphash"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/deadline"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
)

// A mark stands for a scope in memory, where a file may have a million of them.
type mark uint64

var (
	markSeed = maphash.MakeSeed()
	whole    = markOf(Scope{})
)

func markOf(s Scope) mark { return mark(maphash.Comparable(markSeed, s)) }

// mark returns the part of the interchange that a verdict is about. Partners
// differ in which references they give, so it goes by the most specific one
// that our file can match. A file with one transaction leaves no doubt.
func (x *Exchange) mark(s Scope) mark {
	switch {
	case x.File != nil && x.File.Transactions == 1:
		return whole
	case s.ID != "" && x.mayBeNumbered():
		return markOf(Scope{Document: s.Document, ID: s.ID})
	case s.Document != "":
		return markOf(Scope{Document: s.Document})
	case s.Message != "":
		return markOf(Scope{Message: s.Message})
	}
	return markOf(s)
}

// mayBeNumbered also holds if the type is unknown, as that of an assumed file can be.
func (x *Exchange) mayBeNumbered() bool {
	return x.File == nil || x.File.Type == "" || edifact.IsNumbered(x.File.Type)
}

// marks returns every way in which a verdict can be about t.
func (t transaction) marks() [5]mark {
	return [...]mark{
		markOf(Scope{Document: t.Document, ID: t.ID}), markOf(Scope{ID: t.ID}),
		markOf(Scope{Document: t.Document}), markOf(Scope{Message: t.Message}), whole,
	}
}

// maxUnmatched is ours. It bounds the parts that are kept of each result while
// our file has not been seen. Past it, a part that is rejected twice counts
// twice, and a rejection that was taken back may stand, for a person to judge.
const maxUnmatched = 250_000

func (x *Exchange) hasRoom(kept int) bool { return x.File != nil || kept < maxUnmatched }

// A tally sums up the answers to an interchange. Times are Unix seconds.
type tally struct {
	*Exchange
	// accepted holds the latest positive APERAK for each part.
	accepted    markMap[int64]
	anyAccepted int64
	// confirmed is the latest positive CONTRL.
	confirmed int64
	// rejected holds the parts with a rejection that stands. Each value is false
	// until [Exchange.Rejections] has counted the part.
	rejected markMap[bool]
}

func (x *Exchange) tally(ctx context.Context) (*tally, error) {
	l := &tally{Exchange: x}
	err := x.eachVerdict(ctx, acceptedPrefix, func(a Answer, v verdict) {
		if at := a.At.Unix(); a.Type == "CONTRL" {
			l.confirmed = max(l.confirmed, at)
		} else {
			if m := x.mark(v.Scope); x.hasRoom(l.accepted.len) {
				l.accepted.set(m, max(l.accepted.get(m), at))
			}
			l.anyAccepted = max(l.anyAccepted, at)
		}
	})
	if err != nil {
		return nil, err
	}
	return l, x.eachVerdict(ctx, rejectedPrefix, func(a Answer, v verdict) {
		if l.stands(a, v) && x.hasRoom(l.rejected.len) {
			l.rejected.set(x.mark(v.Scope), false)
		}
	})
}

// stands reports whether the partner has not taken a rejection back by accepting
// the same thing later. An APERAK follows the syntax check, so it also
// overrules a CONTRL of the same time.
func (l *tally) stands(a Answer, v verdict) bool {
	at := a.At.Unix()
	if a.Type == "CONTRL" {
		return l.anyAccepted < at && l.confirmed <= at
	}
	return l.accepted.get(l.mark(v.Scope)) <= at
}

// Pending is the result of a transaction that has no answer yet.
const Pending edifact.Result = "pending"

func (l *tally) answer(t transaction) edifact.Result {
	result := Pending
	for _, m := range t.marks() {
		if l.rejected.has(m) {
			return edifact.Rejected
		}
		if l.accepted.get(m) != 0 {
			result = edifact.Accepted
		}
	}
	return result
}

// result also counts silence, where the market takes that for acceptance.
func (l *tally) result(t transaction) edifact.Result {
	result := l.answer(t)
	if result == Pending && l.acceptedInSilence() {
		return edifact.Accepted
	}
	return result
}

// acceptedInSilence reports whether no positive APERAK is owed, and the time
// for a rejection is over. In Gas a positive CONTRL must have come first.
func (l *tally) acceptedInSilence() bool {
	r, cal := l.File.Receipt(), l.site.Calendar
	if duty, owed := deadline.Acknowledgement(cal, r); owed && (duty.Answer == "APERAK" || l.confirmed == 0) {
		return false
	}
	var last time.Time
	if duty, ok := deadline.SyntaxRejection(cal, r); ok {
		last = duty.Due
	}
	if duty, ok := deadline.Rejection(cal, r); ok && duty.Due.After(last) {
		last = duty.Due
	}
	return l.env.Passed(deadline.Tolerated(last))
}

// Unanswered returns how many transactions still lack the answer that they are
// owed. It needs x.File.
func (x *Exchange) Unanswered(ctx context.Context, duty deadline.Duty) (int, error) {
	l, err := x.tally(ctx)
	if err != nil {
		return 0, err
	}
	return l.unanswered(ctx, duty)
}

func (l *tally) unanswered(ctx context.Context, duty deadline.Duty) (int, error) {
	answers := l.accepted.len + l.rejected.len
	switch {
	case duty.Answer == "CONTRL" && (l.confirmed != 0 || answers > 0), l.rejected.has(whole), l.accepted.get(whole) != 0:
		return 0, nil
	case duty.Answer == "CONTRL" || answers == 0 || l.File.Digest == "":
		return max(max(l.File.Transactions, 1)-answers, 0), nil
	}
	open := 0
	for t, err := range l.transactions(ctx) {
		if err != nil {
			return 0, err
		}
		if l.answer(t) == Pending {
			open++
		}
	}
	return open, nil
}

// due returns the deadline of an answer that is owed and has not come, or zero.
func (l *tally) due(ctx context.Context) (time.Time, error) {
	duty, owed := deadline.Acknowledgement(l.site.Calendar, l.File.Receipt())
	if !owed {
		return time.Time{}, nil
	}
	if open, err := l.unanswered(ctx, duty); open == 0 {
		return time.Time{}, err
	}
	return duty.Due, nil
}

// overdue reports whether the result of [tally.due] may be held against the partner.
func (l *tally) overdue(due time.Time) bool {
	return !due.IsZero() && l.env.Passed(deadline.Tolerated(due))
}

// A Verdict is what has become of one transaction.
type Verdict struct {
	Scope
	PID    string
	Result edifact.Result
}

// Verdicts returns up to limit verdicts, in the file's order, from an offset on.
func (x *Exchange) Verdicts(ctx context.Context, offset, limit int) ([]Verdict, error) {
	l, err := x.tally(ctx)
	if err != nil {
		return nil, err
	}
	var verdicts []Verdict
	for t, err := range x.transactions(ctx) {
		if err != nil {
			return nil, err
		}
		if offset--; offset >= 0 {
			continue
		}
		if verdicts = append(verdicts, Verdict{t.Scope, t.PID, l.result(t)}); len(verdicts) == limit {
			break
		}
	}
	return verdicts, nil
}
