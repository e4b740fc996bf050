package local

import (
	"container/list"

	"github.com/klaerfall/klaerfall/internal/record/outbox"
)

// These numbers are ours.
const (
	workers = 32
	// previewers is how many workers of the lane rounds may wait for the connector.
	previewers = 24
)

// A lane is workers that serve some kinds of task and no others. Within it, the
// callers who have caused the tasks take turns, so one's flood is not in another's way.
type lane struct {
	name    string
	workers int

	scheduled, waiting, working int
	// turns holds each *line that has a delivery, the next one first.
	turns list.List
	lines map[string]*line
}

// A line is one caller's deliveries, the oldest first.
type line struct{ first, last *delivery }

func (l *lane) push(d *delivery) {
	l.waiting++
	if own := l.lines[d.caller]; own != nil {
		own.last.behind, own.last = d, d
		return
	}
	own := &line{d, d}
	l.lines[d.caller] = own
	l.turns.PushBack(own)
}

// pop returns nil if nothing waits.
func (l *lane) pop() *delivery {
	turn := l.turns.Front()
	if turn == nil {
		return nil
	}
	own := turn.Value.(*line)
	d := own.first
	if own.first, d.behind = d.behind, nil; own.first != nil {
		l.turns.MoveToBack(turn)
	} else {
		l.turns.Remove(turn)
		delete(l.lines, d.caller)
	}
	l.waiting--
	return d
}

type lanes struct {
	// clock has what is due at a certain time, and sends what people have approved.
	clock, sends *lane
	// rounds has what no other lane has, and previews those of its tasks that found the connector busy.
	rounds, previews *lane
	// notices has what tells people, so that a slow channel is in nothing else's way.
	notices *lane
	// models has the consultations, each of which may wait minutes for an answer.
	models *lane
	// custody has what looks after the record, and the webhooks. Either may wait for a host that does not answer.
	custody *lane
}

func newLanes() lanes {
	open := func(name string, workers int) *lane {
		return &lane{name: name, workers: workers, lines: map[string]*line{}}
	}
	return lanes{
		open("clock", workers), open("sends", workers), open("rounds", workers), open("previews", workers-previewers), open("notices", workers),
		open("models", workers), open("custody", workers),
	}
}

func (ls lanes) all() [7]*lane {
	return [...]*lane{ls.clock, ls.sends, ls.rounds, ls.previews, ls.notices, ls.models, ls.custody}
}

func (ls lanes) of(kind outbox.Kind) *lane {
	switch {
	case kind.Timed():
		return ls.clock
	case kind == outbox.Execute:
		return ls.sends
	case kind == outbox.Consult:
		return ls.models
	case kind.Custodial():
		return ls.custody
	case kind.Outward():
		return ls.notices
	}
	return ls.rounds
}
