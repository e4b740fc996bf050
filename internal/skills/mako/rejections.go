package mako

import (
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// How much of the partner's text a finding carries.
const (
	maxShown  = connector.MaxTargets
	maxFaults = 3
	maxCodes  = 40
)

// Rejections are those of an exchange that nothing has made good.
type Rejections struct {
	// Count is the number of verdicts, and Transactions that of the transactions
	// that they are about. Our file may be needed to get the latter right.
	Count, Transactions int
	// Shown holds the first of them.
	Shown []Rejection
	// Codes holds the distinct codes of all, and Latest the time of the last.
	Codes  []Code
	Latest time.Time
	// Repaired means that some rejection was made good by a later message of ours.
	Repaired bool
	// Accepted holds the resends among those messages.
	Accepted []*Attempt
	// Withdrawn means that the partner has taken every rejection back.
	Withdrawn bool
	// Doubt, if not empty, says why no resend should be proposed unasked.
	Doubt string
	// PartlyAccepted means that Targets may include what a resend has got through.
	PartlyAccepted bool
	// PartlyResent means that Unsent includes what someone has sent again by hand.
	PartlyResent bool

	// Unsent holds what has not been resent: the zero Scope for the whole
	// interchange, and at most one more than a plan can take.
	Unsent []Scope
	// Targets holds the same for all of them, resent or not.
	Targets []Scope
	// Resends holds the resends that the others are waiting on.
	Resends []*Attempt

	// Open holds the transactions of our file that are still rejected, and Left
	// those that are on no way to the partner, as far as that can be told.
	Open, Left Selection
	// ReplacedBy holds the later interchanges in which what was rejected has been accepted.
	ReplacedBy []string

	// followed holds the later interchanges that were read, and covered the streams of Open.
	followed []string
	covered  map[stream]bool
}

// A Rejection is one negative verdict.
type Rejection struct {
	Answer Answer          `json:"answer"`
	Scope  Scope           `json:"scope,omitzero"`
	Faults []edifact.Fault `json:"faults,omitempty"`
}

// A Code is an error code in the answer type that it belongs to.
type Code struct {
	Answer, Version, Code string
}

// Rejections reads the exchange's standing rejections. It costs one query if there are none.
func (x *Exchange) Rejections(ctx context.Context) (*Rejections, error) {
	r := &Rejections{}
	if page, err := facts.First[*answerPage](ctx, x.env.Facts, x.in(rejectedPrefix)); page == nil {
		return r, err
	}
	l, err := x.tally(ctx)
	if err != nil {
		return nil, err
	}
	if l.rejected.len == 0 {
		return &Rejections{Withdrawn: true}, nil
	}
	repair, err := l.repairs(ctx)
	if err != nil {
		return nil, err
	}
	err = x.eachVerdict(ctx, rejectedPrefix, func(a Answer, v verdict) {
		if !l.stands(a, v) {
			return
		}
		m := x.mark(v.Scope)
		attempt := repair.attempt(m)
		accepted := attempt != nil && attempt.Result == edifact.Accepted
		if accepted && !slices.Contains(r.Accepted, attempt) {
			r.Accepted = append(r.Accepted, attempt)
		}
		if accepted || repair.replaced(m) {
			r.Repaired = true
			return
		}
		r.add(a, v)
		p, work, target := repair.parts[m], repair.byHand[m], repair.target(a, v.Scope)
		if !l.rejected.get(m) {
			if l.rejected.has(m) {
				l.rejected.set(m, true)
			}
			r.Transactions += max(int(p.transactions-p.replaced), 1)
			r.PartlyAccepted = r.PartlyAccepted || attempt != nil && (repair.untraced || p.replaced > 0)
			if x.File == nil && repair.toSend(attempt) {
				r.Left.add(target, 0)
			}
		}
		r.Targets = addScope(r.Targets, target)
		for _, byHand := range work.attempts {
			r.Resends = addAttempt(r.Resends, byHand)
			r.PartlyAccepted = r.PartlyAccepted || byHand.Result == Pending || p.replaced > 0
		}
		switch resent := p.replaced + work.transactions; {
		case resent > 0 && resent == p.transactions:
		case attempt != nil:
			r.Resends = addAttempt(r.Resends, attempt)
		default:
			r.Unsent, r.PartlyResent = addScope(r.Unsent, target), r.PartlyResent || resent > 0
		}
		if doubt := repair.doubt(a, target, m); doubt != "" {
			r.Doubt = doubt
		}
	})
	repair.sortOut(r)
	if r.Count > 0 && !x.hasRoom(l.accepted.len) {
		r.Doubt = "The partner has accepted too much to tell, without our file, whether it has also accepted this."
	}
	if len(r.Unsent) > connector.MaxTargets && repair.all && !r.Repaired && len(r.Resends) == 0 {
		r.Unsent, r.Targets = []Scope{{}}, []Scope{{}}
	}
	return r, err
}

func (r *Rejections) add(a Answer, v verdict) {
	r.Count++
	if len(r.Shown) < maxShown {
		r.Shown = append(r.Shown, Rejection{a, v.Scope, v.Faults[:min(len(v.Faults), maxFaults)]})
	}
	if a.At.After(r.Latest) {
		r.Latest = a.At
	}
	faults := v.Faults
	if len(faults) == 0 {
		faults = []edifact.Fault{{}}
	}
	for _, fault := range faults {
		if code := (Code{a.Type, a.Version, fault.Code}); len(r.Codes) < maxCodes && !slices.Contains(r.Codes, code) {
			r.Codes = append(r.Codes, code)
		}
	}
}

// addScope keeps scopes distinct and few. The whole interchange swallows its parts.
func addScope(scopes []Scope, s Scope) []Scope {
	switch {
	case s == Scope{}:
		return []Scope{s}
	case len(scopes) > connector.MaxTargets, slices.Contains(scopes, s), slices.Contains(scopes, Scope{}):
		return scopes
	}
	return append(scopes, s)
}

func addAttempt(attempts []*Attempt, a *Attempt) []*Attempt {
	if slices.Contains(attempts, a) {
		return attempts
	}
	return append(attempts, a)
}
