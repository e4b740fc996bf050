package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// A deployment is the part of the configuration that decides what counts as
// whose, and who may do what. Each change to it is recorded.
type deployment struct {
	Self     []string `json:"self"`
	Issuer   string   `json:"issuer"`
	Audience string   `json:"audience"`
	// ProducerClient's tokens count as a producer's.
	ProducerClient string `json:"producer_client,omitempty"`
	Calendar       string `json:"calendar"`
	// Policies holds the text of the deployment's own policy files, and Replaced says that the bundled ones do not apply.
	Policies []string `json:"policies,omitempty"`
	Replaced bool     `json:"replaced,omitzero"`
	// Specialists holds the thresholds that differ from the build's, and Grants the read tools of each server.
	Specialists skills.Thresholds   `json:"specialists,omitempty"`
	Grants      map[string][]string `json:"grants,omitempty"`
	// KeyCheck tells the object key from another, and does not reveal it.
	KeyCheck string `json:"key_check"`
}

type pinned struct {
	Deployment deployment   `json:"deployment"`
	Chain      journal.Head `json:"chain"`
}

func describe(c Config, site mako.Site, files []policy.File) deployment {
	d := deployment{
		Self: slices.Sorted(slices.Values(c.Self)), Issuer: c.OIDC.Issuer, Audience: c.OIDC.Audience, ProducerClient: c.OIDC.ProducerClient, Replaced: len(c.Policies) > 0,
		Calendar: site.Calendar.Digest(), KeyCheck: canon.Hash([]any{"object key", site.ObjectKey})[:16],
	}
	d.Specialists, d.Grants = c.Specialists, map[string][]string{}
	for name, server := range c.Servers {
		d.Grants[name] = server.Reads
	}
	for _, f := range files {
		d.Policies = append(d.Policies, string(f.Text))
	}
	return d
}

var pinKey = table.Key{Partition: "definition#", Sort: "deployment"}

func pin(ctx context.Context, db *store.DB, now deployment) error {
	return db.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[pinned](ctx, tx, pinKey)
		if err != nil || canon.Hash(doc.Value.Deployment) == canon.Hash(now) {
			return err
		}
		if err := admits(doc, now); err != nil {
			return err
		}
		doc.Value.Deployment = now
		journal.Append(tx, journal.Deployment, &doc.Value.Chain, "configured", now)
		store.Save(tx, doc)
		return nil
	})
}

// admits refuses a table that belongs to another tenant. MP-IDs may come and
// go, as long as one stays.
func admits(doc *store.Doc[pinned], now deployment) error {
	switch was := doc.Value.Deployment; {
	case !doc.Exists():
	case !slices.ContainsFunc(was.Self, func(id string) bool { return slices.Contains(now.Self, id) }):
		return fmt.Errorf("the stored data belongs to %s, and self has none of those; correct self, or start with empty storage", strings.Join(was.Self, ", "))
	case was.KeyCheck != now.KeyCheck:
		return errors.New("the stored data was written under another object key; restore the key that belongs to it (object.key, or on AWS its secret)")
	}
	return nil
}
