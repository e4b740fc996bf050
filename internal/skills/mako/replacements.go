package mako

import (
	"context"
	"maps"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// A fate is what later interchanges of ours have made of a rejected stream.
type fate struct {
	accepted bool
	// latest is the last attempt at it that no tool made, or nil, and order that of its file.
	latest *Attempt
	order  string
}

// replacements finds the fate of each need's stream in the interchanges that we sent after this one.
func (r *repairs) replacements(ctx context.Context) error {
	r.fates = make(map[stream]fate, len(r.needs))
	for _, n := range r.needs {
		if n.stream != 0 {
			r.fates[n.stream] = fate{}
		}
	}
	wanted := func(s stream) bool { f, needed := r.fates[s]; return needed && !f.accepted }

	for _, listing := range whereListed(r.Link, slices.Sorted(maps.Keys(r.fates))) {
		// The tilde sorts after every key of the same place in the order.
		later := facts.Range{Subject: listing, After: r.File.order() + "~"}
		for s, err := range facts.Scan[sent](ctx, r.env.Facts, later) {
			if err != nil || len(r.followed) >= maxFollowed {
				return err
			}
			if s.Reference == r.Reference || slices.Contains(r.followed, s.Reference) || !slices.ContainsFunc(s.Streams, wanted) {
				continue
			}
			r.followed = append(r.followed, s.Reference)
			if err := r.trace(ctx, s.Reference); err != nil {
				return err
			}
		}
	}
	return nil
}

// trace adds what one later interchange says to the fates. Its rejected and its
// unanswered transactions count as an attempt each.
func (r *repairs) trace(ctx context.Context, reference string) error {
	other, err := r.site.Exchange(ctx, r.env, Ref{r.Link, reference})
	if err != nil || other.File == nil || other.File.order() <= r.File.order() {
		return err
	}
	l, err := other.tally(ctx)
	if err != nil {
		return err
	}
	resend := Resend{References: []string{reference}, At: other.File.At}
	rejected, pending := &Attempt{Resend: resend, Result: edifact.Rejected, ByHand: true}, &Attempt{Resend: resend, Result: Pending, ByHand: true}
	refused, waiting, order := map[mark]bool{}, false, other.File.order()
	for t, err := range other.transactions(ctx) {
		if err != nil {
			return err
		}
		f, needed := r.fates[t.Stream]
		if !needed {
			continue
		}
		switch result := l.result(t); {
		case result == edifact.Accepted:
			if !f.accepted && !slices.Contains(r.replacedBy, reference) {
				r.replacedBy = append(r.replacedBy, reference)
			}
			f.accepted = true
		case other.Replaces == r.Reference: // its receipt has made it an attempt already
		case f.order > order:
		case result == edifact.Rejected:
			f.latest, f.order = rejected, order
			for _, m := range t.marks() {
				refused[m] = true
			}
		default:
			f.latest, f.order, waiting = pending, order, true
		}
		r.fates[t.Stream] = f
	}
	if waiting {
		if pending.Due, err = l.due(ctx); err != nil {
			return err
		}
		pending.Overdue = l.overdue(pending.Due)
	}
	if len(refused) == 0 {
		return nil
	}
	return other.eachVerdict(ctx, rejectedPrefix, func(a Answer, v verdict) {
		if l.stands(a, v) && refused[l.mark(v.Scope)] {
			rejected.Rejections.add(a, v)
		}
	})
}
