package skill

import (
	"context"
	"time"
)

// A Date is a deadline that the market's calendar sets, whatever the facts say.
type Date struct {
	// Name is stable, and with At tells the date from all others.
	Name  string
	At    time.Time
	Title string
	// Page names the knowledge page that explains it.
	Page string
}

// A Gauge measures what an agent is there for, one subject at a time. Each sweep adds it up.
type Gauge struct {
	Subject string
	Run     func(ctx context.Context, env *Env, id string) (Share, error)
}

// A Share says how many of some things are as they should be.
type Share struct {
	Part  int `json:"part"`
	Whole int `json:"whole"`
}

// OneOf is the share of a single thing.
func OneOf(good bool) Share {
	if good {
		return Share{1, 1}
	}
	return Share{0, 1}
}

// Plus returns the share of both together.
func (s Share) Plus(other Share) Share { return Share{s.Part + other.Part, s.Whole + other.Whole} }
