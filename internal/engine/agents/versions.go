package agents

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Seed is an agent as the build and the configuration define it.
type Seed struct {
	*Agent
	// Configured holds a hash of each key that the configuration sets.
	Configured map[string]string
	// Off says that the configuration has switched it off, which nothing saved undoes.
	Off bool
}

// current is the stored head of a definition. Its chain holds every version in full.
type current struct {
	Version int    `json:"version"`
	Digest  string `json:"digest"`
	// Overlay holds the keys in which what people have saved differs from the seed.
	Overlay map[string]overlaid `json:"overlay,omitempty"`
	// Highest is the greatest number that any of its rules has had.
	Highest int          `json:"highest,omitzero"`
	Chain   journal.Head `json:"chain"`
}

// An overlaid value lapses when the configuration changes its key, so that the later word holds, whoever had it.
type overlaid struct {
	Value json.RawMessage `json:"value"`
	Over  string          `json:"over,omitempty"`
}

func (s Seed) under(key string) string {
	if key == "levels" {
		return s.Configured[key] + s.Configured["autonomy"]
	}
	return s.Configured[key]
}

func (s Seed) keys() keys {
	if s.Agent == nil {
		return keys{}
	}
	return keysOf(s.Definition)
}

// standing returns the part of the overlay that has not lapsed.
func (c *current) standing(seed Seed) map[string]overlaid {
	overlay := maps.Clone(c.Overlay)
	maps.DeleteFunc(overlay, func(key string, o overlaid) bool { return o.Over != seed.under(key) })
	return overlay
}

func (c *current) definition(seed Seed) (Definition, error) {
	overlay := c.standing(seed)
	if len(overlay) == 0 && seed.Agent != nil {
		return seed.Definition, nil
	}
	k := seed.keys()
	for key, o := range overlay {
		k.set(key, o.Value)
	}
	return k.definition()
}

// A Version is the payload of a record in an agent's chain.
type Version struct {
	Version    int        `json:"version"`
	Digest     string     `json:"digest"`
	Definition Definition `json:"definition"`
	// By holds those who adopted it, in the case Improvement. It is empty for a change to the configuration or the build.
	By          []policy.Principal `json:"by,omitempty"`
	Improvement string             `json:"improvement,omitempty"`
	At          time.Time          `json:"-"`
}

func key(slug string) table.Key { return table.Key{Partition: "definition#" + slug, Sort: "current"} }

func record(tx *store.Tx, doc *store.Doc[current], v Version) int {
	c := &doc.Value
	c.Version, c.Digest = c.Version+1, canon.Hash(v.Definition)
	v.Version, v.Digest = c.Version, c.Digest
	journal.Append(tx, Chain(v.Definition.Slug), &c.Chain, "defined", v)
	store.Save(tx, doc)
	return c.Version
}

// Register records a version of each agent whose seed has changed it.
func (l *Live) Register(ctx context.Context) error {
	if err := l.Refresh(ctx); err != nil {
		return err
	}
	for _, a := range l.Now().Catalog {
		seed := l.seed(a.Slug)
		err := l.DB.Update(ctx, func(tx *store.Tx) error {
			doc, err := store.Get[current](ctx, tx, key(a.Slug))
			if err != nil || seed.Off || a.Fault != nil {
				return err
			}
			c := &doc.Value
			d, err := c.definition(seed)
			overlay := c.standing(seed)
			if err != nil || canon.Hash(d) == c.Digest && len(overlay) == len(c.Overlay) {
				return err
			}
			c.Overlay = overlay
			record(tx, doc, Version{Definition: d})
			return l.announce(ctx, tx)
		})
		if err != nil {
			return err
		}
	}
	return l.Refresh(ctx)
}

// Save makes a definition the next version, and numbers its new rules. The
// caller has judged it against a state, and has that state required by tx.
func (l *Live) Save(ctx context.Context, tx *store.Tx, v Version) (number int, _ error) {
	slug := v.Definition.Slug
	doc, err := store.Get[current](ctx, tx, key(slug))
	if err != nil {
		return 0, err
	}
	c, seed := &doc.Value, l.seed(slug)
	if v.Definition.Rules, c.Highest, err = rules.Assign(v.Definition.Rules, c.Highest, slug == Shared); err != nil {
		return 0, err
	}
	wanted := keysOf(v.Definition)
	c.Overlay = map[string]overlaid{}
	for _, key := range seed.keys().differences(wanted) {
		c.Overlay[key] = overlaid{wanted[key], seed.under(key)}
	}
	if v.Definition, err = c.definition(seed); err != nil {
		return 0, err
	}
	err = l.amend(ctx, tx, func(r *register) {
		if seed.Agent == nil {
			r.Created = union(r.Created, []string{slug})
		}
	})
	return record(tx, doc, v), err
}

// Highest returns the greatest number that any of an agent's own rules has had.
func Highest(ctx context.Context, db *store.DB, slug string) (int, error) {
	doc, err := store.Read[current](ctx, db, key(slug))
	if err != nil {
		return 0, err
	}
	return doc.Value.Highest, nil
}

// ReadVersion returns an error that wraps [store.ErrNotFound] if there is none of that number.
func ReadVersion(ctx context.Context, db *store.DB, slug string, number int) (Version, error) {
	doc, err := store.Read[journal.Record](ctx, db, journal.Place(Chain(slug), number))
	if err != nil {
		return Version{}, err
	}
	if !doc.Exists() {
		return Version{}, fmt.Errorf("version %d of %s: %w", number, slug, store.ErrNotFound)
	}
	v := Version{Definition: defaults, At: doc.Value.Header.Time}
	err = json.Unmarshal(doc.Value.Payload.Data, &v)
	return v, err
}

// Chain names the chain of an agent's definitions.
func Chain(slug string) string { return "agent/" + slug }

// Head returns the end of that chain.
func Head(ctx context.Context, db *store.DB, slug string) (journal.Head, error) {
	doc, err := store.Read[current](ctx, db, key(slug))
	if err != nil {
		return journal.Head{}, err
	}
	return doc.Value.Chain, nil
}
