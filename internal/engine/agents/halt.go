package agents

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Halt keeps an agent from checking and from sending. Facts go on arriving, and it makes up for the time afterwards.
type Halt struct {
	// Agent is empty for the stop of all agents.
	Agent  string           `json:"agent,omitempty"`
	By     policy.Principal `json:"by"`
	At     time.Time        `json:"at"`
	Reason string           `json:"reason,omitempty"`
}

// The register holds what is known of the agents besides their definitions.
type register struct {
	// Created names those that have no seed.
	Created []string         `json:"created,omitempty"`
	Paused  map[string]*Halt `json:"paused,omitempty"`
	Stop    *Halt            `json:"stop,omitempty"`
	Chain   journal.Head     `json:"chain,omitzero"`
}

var registerKey = table.Key{Partition: "definition#", Sort: "agents"}

func (l *Live) amend(ctx context.Context, tx *store.Tx, change func(*register)) error {
	doc, err := store.Get[register](ctx, tx, registerKey)
	if err != nil {
		return err
	}
	change(&doc.Value)
	store.Save(tx, doc)
	return l.announce(ctx, tx)
}

// SetHalt begins a halt, or ends it. A repeat changes nothing.
func (l *Live) SetHalt(ctx context.Context, h Halt, on bool) error {
	err := l.DB.Update(ctx, func(tx *store.Tx) error {
		return l.amend(ctx, tx, func(r *register) {
			was, is, kind := r.Stop, &h, "halted"
			if h.At = tx.Now; h.Agent != "" {
				was = r.Paused[h.Agent]
			}
			if on == (was != nil) {
				return
			}
			if !on {
				is, kind = nil, "released"
				outbox.Add(tx, outbox.Task{Kind: outbox.Reconsider, Agent: h.Agent})
			}
			switch {
			case h.Agent == "":
				r.Stop = is
			case r.Paused == nil:
				r.Paused = map[string]*Halt{h.Agent: is}
			default:
				r.Paused[h.Agent] = is
			}
			journal.Append(tx, "halts", &r.Chain, kind, h)
		})
	})
	if err != nil {
		return err
	}
	return l.Refresh(ctx)
}
