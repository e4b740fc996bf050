// Package directory is what people do with partners: look them up, import lists
// of them, and defer them. What checks read of that is in package mako.
package directory

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/market/sheet"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// MaxPartners is ours: how many a search reads.
const MaxPartners = 10_000

var (
	// ErrInvalid means that the request itself is at fault.
	ErrInvalid = errors.New("nothing was changed")
	// ErrStale means that an import is no longer what was previewed. Preview it again.
	ErrStale = errors.New("the file or the directory is not as it was in the preview")
	// ErrNotDeferred means that there is no deferral to lift.
	ErrNotDeferred = errors.New("the partner is not deferred, so there is nothing to lift")
)

// A Directory is safe for concurrent use, also across processes.
type Directory struct {
	DB   *store.DB
	Site *mako.Site
}

// Profiles returns one for each MP-ID, known or not.
func (d Directory) Profiles(ctx context.Context, ids []string) ([]*mako.Profile, error) {
	return d.load(ctx, facts.NewReader(d.DB), ids)
}

func (d Directory) load(ctx context.Context, r *facts.Reader, ids []string) ([]*mako.Profile, error) {
	subjects := make([]facts.Subject, len(ids))
	for i, id := range ids {
		subjects[i] = mako.ContactOf(id)
	}
	err := r.Load(ctx, subjects)
	profiles := make([]*mako.Profile, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		profiles[i], err = d.Site.Profile(ctx, r, ids[i])
	}
	return profiles, err
}

// Search returns the partners that have each word in their MP-ID or in a value
// that counts, in the order of their names. A name may be a person's and so is
// in no key; the whole directory is therefore read from its index and sorted here.
// partial says that it has outgrown [MaxPartners].
func (d Directory) Search(ctx context.Context, query string) (found []*mako.Profile, partial bool, err error) {
	r := facts.NewReader(d.DB)
	subjects, partial, err := r.LoadType(ctx, mako.SubjectContact, MaxPartners)
	if err != nil {
		return nil, false, err
	}
	ids := map[string]bool{}
	for _, s := range subjects {
		ids[s.ID] = true
	}
	for id := range d.Site.Addresses {
		ids[id] = true
	}

	words := strings.Fields(query)
	for i, word := range words {
		words[i] = sheet.Fold(word)
	}
	names := map[string]string{}
	for id := range ids {
		p, err := d.Site.Profile(ctx, r, id)
		if err != nil {
			return nil, false, err
		}
		if matches(p, words) {
			found, names[id] = append(found, p), cmp.Or(sheet.Fold(p.Value(partner.Name).Text), nameless)
		}
	}
	slices.SortFunc(found, func(a, b *mako.Profile) int {
		return cmp.Or(strings.Compare(names[a.ID], names[b.ID]), strings.Compare(a.ID, b.ID))
	})
	return found, partial, nil
}

// nameless sorts after every name.
const nameless = "\xff"

func matches(p *mako.Profile, words []string) bool {
	if len(words) == 0 {
		return true
	}
	values := []string{p.ID}
	for _, f := range partner.Fields {
		values = append(values, sheet.Fold(p.Value(f).Text))
	}
	text := strings.Join(values, " ")
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
