package agents

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// Live holds the agents as they are now: their seeds, with what people have
// saved over them. Every task and request begins with [Live.Refresh], so a
// change applies at once in every process. It is safe for concurrent use.
type Live struct {
	DB     *store.DB
	Seeds  []Seed
	Skills []skill.Skill
	// Fit, unless nil, gives an agent what else it needs of the deployment, or says what that lacks.
	Fit func(*Agent) error

	state   atomic.Pointer[State]
	loading sync.Mutex
	turn    atomic.Uint32
}

// Build joins a definition with the deployment. Its error begins with the key that is at fault.
func (l *Live) Build(d Definition) (*Agent, error) {
	a, err := New(d, l.Skills)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case l.Fit != nil:
		err = l.Fit(a)
	}
	return a, err
}

// A State is the agents at one revision.
type State struct {
	// Catalog also has those that are not active.
	Active, Catalog Roster
	Shared          *Agent
	// Stop is set while all agents are stopped.
	Stop *Halt
}

// Find returns an agent of the catalog, or the shared rules, or nil.
func (s *State) Find(slug string) *Agent {
	if slug == Shared {
		return s.Shared
	}
	a, _ := s.Catalog.Get(slug)
	return a
}

// The revision is the version of an item with no content. There are copies of it, so that none is hot.
const copies = 8

func revisionKey(n uint32) table.Key {
	return table.Key{Partition: "definition#/" + strconv.Itoa(int(n%copies)), Sort: "revision"}
}

// announce has every process read the agents again.
func (l *Live) announce(ctx context.Context, tx *store.Tx) error {
	for n := range uint32(copies) {
		doc, err := store.Get[struct{}](ctx, tx, revisionKey(n))
		if err != nil {
			return err
		}
		store.Save(tx, doc)
	}
	return nil
}

// Require makes tx fail if any agent has changed since this one was read.
func (l *Live) Require(tx *store.Tx, a *Agent) { tx.Require(revisionKey(l.turn.Add(1)), a.revision) }

// Now returns the state that was read last.
func (l *Live) Now() *State {
	if l.state.Load() == nil {
		seeded, _ := l.assemble(-1, register{}, func(string) (*current, error) { return &current{}, nil })
		l.state.CompareAndSwap(nil, seeded)
	}
	return l.state.Load()
}

// Refresh costs one read, unless something has changed.
func (l *Live) Refresh(ctx context.Context) error {
	mark, err := store.Read[struct{}](ctx, l.DB, revisionKey(l.turn.Add(1)))
	if err != nil || mark.Version == l.Now().Shared.revision {
		return err
	}
	l.loading.Lock()
	defer l.loading.Unlock()
	// The revision is read first, so the rest is at least as new.
	if mark, err = store.Read[struct{}](ctx, l.DB, mark.Key); err != nil || mark.Version == l.Now().Shared.revision {
		return err
	}
	r, err := store.Read[register](ctx, l.DB, registerKey)
	if err != nil {
		return err
	}
	state, err := l.assemble(mark.Version, r.Value, func(slug string) (*current, error) {
		doc, err := store.Read[current](ctx, l.DB, key(slug))
		if err != nil {
			return nil, err
		}
		return &doc.Value, nil
	})
	if err == nil {
		l.state.Store(state)
	}
	return err
}

func (l *Live) assemble(revision int64, r register, read func(slug string) (*current, error)) (*State, error) {
	s, slugs := &State{Stop: r.Stop}, []string{Shared}
	for _, seed := range l.Seeds {
		slugs = append(slugs, seed.Slug)
	}
	for _, slug := range union(slugs, r.Created) {
		c, err := read(slug)
		if err != nil {
			return nil, err
		}
		seed := l.seed(slug)
		a := l.restore(slug, seed, c)
		if a.revision = revision; slug == Shared {
			s.Shared = a
			continue
		}
		// An agent does not work without rules that are meant to hold it back.
		a = a.Under(s.Shared)
		a.Halted, a.Fault = cmp.Or(r.Stop, r.Paused[slug]), cmp.Or(a.Fault, s.Shared.Fault)
		if s.Catalog = append(s.Catalog, a); !seed.Off && !a.Disabled && a.Fault == nil {
			s.Active = append(s.Active, a)
		}
	}
	return s, nil
}

// restore returns an agent of its own, with a fault if what was saved no longer fits.
func (l *Live) restore(slug string, seed Seed, c *current) *Agent {
	built := seed.Agent
	d, err := c.definition(seed)
	if d.Slug = slug; err == nil && (built == nil || len(c.Overlay) > 0) {
		built, err = l.Build(d)
	}
	if err != nil {
		return &Agent{Definition: d, Digest: canon.Hash(d), Version: c.Version, Fault: err, book: make(rules.Book, len(d.Rules))}
	}
	a := *built
	if c.Digest == a.Digest {
		a.Version = c.Version
	}
	return &a
}

var noSharedRules = sync.OnceValue(func() *Agent {
	d := defaults
	d.Slug = Shared
	return &Agent{Definition: d, Digest: canon.Hash(d)}
})

// seed has no agent for one that people have created.
func (l *Live) seed(slug string) Seed {
	if i := slices.IndexFunc(l.Seeds, func(s Seed) bool { return s.Slug == slug }); i >= 0 {
		return l.Seeds[i]
	}
	if slug == Shared {
		return Seed{Agent: noSharedRules()}
	}
	return Seed{}
}

// Seed returns an agent as it is without anything saved, or nil, and whether the configuration has switched it off.
func (l *Live) Seed(slug string) (_ *Agent, off bool) {
	s := l.seed(slug)
	return s.Agent, s.Off
}

// All returns the active agents.
func (l *Live) All() Roster { return l.Now().Active }

// Get is [Roster.Get] for the active agents.
func (l *Live) Get(slug string) (*Agent, error) { return l.All().Get(slug) }

// Tool is [Roster.Tool] for the active agents.
func (l *Live) Tool(name string) *skill.Tool { return l.All().Tool(name) }
