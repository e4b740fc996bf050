package mako

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// The keys of the facts about partners and unknown formats.
const (
	refusalPrefix = "refused/" // Refusal, by time
	acceptanceKey = "accepted" // the time of the partner's latest acceptance
	sightingKey   = "seen"     // the latest Sighting
)

// A Refusal is a CONTRL 23: the partner does not know the sender of this interchange.
type Refusal struct {
	Reference string    `json:"reference"`
	At        time.Time `json:"at"`
}

// A Sighting is a received answer in a version that we do not know.
type Sighting struct {
	Partner   string    `json:"partner"`
	Reference string    `json:"reference"`
	At        time.Time `json:"at"`
}

// LastAcceptance returns when the link's receiver last accepted anything from its sender, or zero.
func LastAcceptance(ctx context.Context, env *skill.Env, l Link) (time.Time, error) {
	return facts.First[time.Time](ctx, env.Facts, facts.Range{Subject: l.Partner(), Prefix: acceptanceKey})
}

// FirstRefusal returns the first CONTRL 23 on a link from a time on, or the zero Refusal.
func FirstRefusal(ctx context.Context, env *skill.Env, l Link, from time.Time) (Refusal, error) {
	return facts.First[Refusal](ctx, env.Facts, facts.Range{Subject: l.Partner(), Prefix: refusalPrefix, After: store.Stamp(from)})
}

// LastSighting returns the latest answer in the format with that id.
func LastSighting(ctx context.Context, env *skill.Env, id string) (Sighting, error) {
	return facts.First[Sighting](ctx, env.Facts, facts.Range{Subject: facts.Subject{Type: SubjectFormat, ID: id}, Prefix: sightingKey})
}
