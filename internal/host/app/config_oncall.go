package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/goccy/go-yaml/ast"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/yamlfile"
	"github.com/klaerfall/klaerfall/internal/report/notices"
)

// OnCall has a channel told again until someone claims the case. docs/absence.md explains each key.
type OnCall struct {
	Every   Interval        `yaml:"every,omitempty"`
	Risk    string          `yaml:"risk,omitempty"`
	Kinds   []string        `yaml:"kinds,omitempty"`
	Hours   notices.Hours   `yaml:"hours,omitzero"`
	DaysOff notices.DaysOff `yaml:"days_off,omitempty"`
}

// defaultCallInterval is ours.
const defaultCallInterval = Interval(30 * time.Minute)

// risks maps the least risk that is worth a call to all that are.
var risks = map[string][]string{"": {"high"}, "high": {"high"}, "medium": {"medium", "high"}, "low": {"low", "medium", "high"}}

func (ch Channel) checkOnCall() error {
	switch c := ch.OnCall; {
	case ch.Log || len(ch.Digest) > 0 || ch.QuietHours != notices.Hours{} || ch.WerktageOnly || ch.UrgentWithin != 0:
		return errors.New("on_call: it has hours and days_off of its own; remove log, digest, quiet_hours, werktage_only and urgent_within")
	case c.Every != 0 && time.Duration(c.Every) < notices.CallGap:
		return errors.New("on_call.every: write whole minutes from 5m to 24h, such as 15m")
	case risks[c.Risk] == nil:
		return errors.New("on_call.risk: write high, medium or low, the least that is worth a call")
	case slices.Contains(c.Kinds, ""):
		return errors.New("on_call.kinds: list kinds of case, such as [rejected], or leave it out for all")
	case !slices.Contains([]notices.DaysOff{"", notices.SameHours, notices.AllDay, notices.Never}, c.DaysOff):
		return errors.New("on_call.days_off: write same_hours, all_day or never")
	}
	return nil
}

// bareOnCall refuses an on_call with nothing after it. That reads as none, so nobody would be told again.
func bareOnCall(section ast.Node) error {
	for _, entry := range yamlfile.Children(section) {
		if entry.Key.GetToken().Value == "on_call" && entry.Value.Type() == ast.NullType {
			return fmt.Errorf("%s (line %d): nothing follows it; write on_call: {} for the defaults, or indent its keys below it",
				yamlfile.PathOf(entry), entry.Key.GetToken().Position.Line)
		}
		if err := bareOnCall(entry.Value); err != nil {
			return err
		}
	}
	return nil
}

func (c *OnCall) rules(cal *calendar.Calendar) *notices.OnCall {
	if c == nil {
		return nil
	}
	return &notices.OnCall{
		Every: time.Duration(cmp.Or(c.Every, defaultCallInterval)), Risks: risks[c.Risk], Kinds: c.Kinds,
		Hours: c.Hours, DaysOff: c.DaysOff, Calendar: cal,
	}
}
