package dayahead

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// A day is what is known of one delivery day.
type day struct {
	date calendar.Date
	// latest holds each Regelzone's last submission, and accepted its first that was accepted.
	latest, accepted []submission
	warnings         []warning
	// missing names the Regelzonen that need a schedule and have submitted none.
	missing []string
	trader  time.Time
	// needsTrader says that the trader is owed a file.
	needsTrader bool
}

func (w watch) day(ctx context.Context, r *facts.Reader, id string) (*day, error) {
	date, err := calendar.ParseDate(id)
	if err != nil {
		return nil, err
	}
	var (
		d      = &day{date: date}
		errs   [6]error
		seen   []connected
		trader connected
	)
	in := func(prefix string) facts.Range { return facts.Range{Subject: dayOf(date), Prefix: prefix} }
	d.latest, errs[0] = facts.Collect[submission](ctx, r, in(submissionPrefix))
	d.accepted, errs[1] = facts.Collect[submission](ctx, r, in(acceptedPrefix))
	d.warnings, errs[2] = facts.Collect[warning](ctx, r, in(warningPrefix))
	d.trader, errs[3] = facts.First[time.Time](ctx, r, in(traderKey))
	seen, errs[4] = facts.Collect[connected](ctx, r, facts.Range{Subject: source, Prefix: zonePrefix})
	trader, errs[5] = facts.First[connected](ctx, r, facts.Range{Subject: source, Prefix: traderKey})

	slices.SortStableFunc(d.warnings, func(a, b warning) int { return a.At.Compare(b.At) })
	d.needsTrader = w.TraderDeadline != nil || !trader.Since.IsZero() && trader.Since.Before(w.trader(date))
	d.missing = slices.DeleteFunc(w.zones(seen, date), func(zone string) bool {
		return slices.ContainsFunc(d.latest, func(s submission) bool { return s.Regelzone == zone })
	})
	return d, cmp.Or(errs[:]...)
}

// zones returns the Regelzonen that need a schedule for a day.
func (w watch) zones(seen []connected, date calendar.Date) (names []string) {
	for _, configured := range w.Regelzonen {
		name, _ := regelzone(configured) // the configuration has been checked
		names = append(names, name)
	}
	for _, zone := range seen {
		if len(w.Regelzonen) == 0 && zone.Since.Before(w.gate(date)) {
			names = append(names, zone.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// open returns the last submissions that the ÜNB has not accepted as they are.
func (d *day) open() []submission {
	return slices.DeleteFunc(slices.Clone(d.latest), submission.final)
}

// final reports whether every Regelzone has an accepted schedule.
func (d *day) final() bool { return len(d.latest) > 0 && len(d.missing)+len(d.open()) == 0 }

// finalBy reports whether it was so at a moment.
func (d *day) finalBy(t time.Time) bool {
	return d.final() && !slices.ContainsFunc(d.accepted, func(s submission) bool { return s.At.After(t) })
}

func (d *day) silent() bool { return len(d.latest)+len(d.warnings) == 0 && d.trader.IsZero() }

func (d *day) warned(eventType string) bool {
	return slices.ContainsFunc(d.warnings, func(w warning) bool { return w.Type == eventType })
}
