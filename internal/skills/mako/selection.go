package mako

import "context"

// A Selection is some of an interchange's transactions.
type Selection struct {
	Count int
	// Shown holds the first of them. The zero Scope stands for a whole file that has not been seen.
	Shown []Scope

	// streams holds those that are known, up to maxTracked.
	streams []stream
}

func (s *Selection) add(scope Scope, of stream) {
	s.Count++
	if len(s.Shown) < maxShown {
		s.Shown = append(s.Shown, scope)
	}
	if of != 0 && len(s.streams) < maxTracked {
		s.streams = append(s.streams, of)
	}
}

// Traceable reports whether the files can show, of each of them, that a later message replaces it.
func (s *Selection) Traceable() bool { return s.Count > 0 && len(s.streams) == s.Count }

// Awaiting selects the transactions that have had no answer.
func (x *Exchange) Awaiting(ctx context.Context) (*Selection, error) {
	l, err := x.tally(ctx)
	if err != nil {
		return nil, err
	}
	var s Selection
	for t, err := range x.transactions(ctx) {
		if err != nil {
			return nil, err
		}
		if l.answer(t) == Pending {
			s.add(t.Scope, t.Stream)
		}
	}
	return &s, nil
}
