package settlement

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// Prices is the reBAP of a month, over all lists that have come.
type Prices struct {
	mabis.Coverage
	// Latest is the last of those lists, or zero.
	Latest File
}

// readPrices lets a later list fill what an earlier has left out. Only the latest one's faults count.
func readPrices(ctx context.Context, r *facts.Reader, m calendar.Month) (p Prices, _ error) {
	all, err := facts.Collect[priceList](ctx, r, facts.Range{Subject: pricesOf(m), Prefix: pricePrefix})
	slices.SortStableFunc(all, func(a, b priceList) int { return a.At.Compare(b.At) })
	grid, faults := mabis.NewGrid(m.First(), m.Last()), 0
	for _, list := range all {
		grid.Fill(list.Filled)
		p.Latest, faults = list.File, list.Faults
	}
	p.Coverage = grid.Coverage()
	p.Unreadable = faults
	return p, err
}

type priceEvidence struct {
	Month      calendar.Month `json:"month"`
	Gaps       int            `json:"gaps"`
	Unreadable int            `json:"unreadable,omitzero"`
	Days       []mabis.Day    `json:"days,omitempty"`
}

// priceGaps waits for the day on which the prices are due, since they may come in parts.
func (w *watch) priceGaps(ctx context.Context, env *skill.Env, id string) (skill.Result, error) {
	month, err := calendar.ParseMonth(id)
	if err != nil {
		return skill.Result{}, err
	}
	clock := mabis.Clock{Calendar: w.Calendar, Month: month}
	p, err := readPrices(ctx, env.Facts, month)
	if err != nil || p.Sound() {
		return skill.Result{Because: "Each quarter-hour of the month has its price."}, err
	}
	if !w.Watched(clock.Prices()) || !env.Near(ClockPrices, clock.Prices()) || env.Passed(clock.Correction()) {
		return skill.Result{}, nil
	}
	f := w.finding(env, clock, 50, priceEvidence{month, p.Gaps, p.Unreadable, p.Days})
	f.Category, f.Reference, f.Next = "data_missing", p.Latest.Reference, skill.Person
	f.Summary, f.Advice = fmt.Sprintf("The reBAP for %s has gaps", month), "Ask the BIKO for the complete price list."
	lines := []string{fmt.Sprintf("It was due on %s, and has prices for %d of %d quarter-hours.", calendar.Spell(clock.Prices()), p.Have, p.Expected)}
	if p.Latest.At.IsZero() {
		f.Summary = fmt.Sprintf("The reBAP for %s is missing", month)
		p, err = readPrices(ctx, env.Facts, month.Add(-1)) // for its sender
	} else {
		lines = append(lines, faults(p.Coverage)...)
	}
	explain(f, lines...)
	err = cmp.Or(err, env.Facts.Complete(ctx, intake))
	if f.Partner = p.Latest.Sender; err != nil || f.Partner == "" {
		return skill.Result{Finding: f}, err
	}
	const closing = "The case closes by itself once each quarter-hour has its price."
	return skill.Result{Finding: f}, w.MailOrHandOver(ctx, env, f, w.enquire, closing, func(to string) mako.Mail {
		return Enquiry{About: About{Envelope: mako.Envelope{To: to, Sender: w.Strom()}, Month: id}, Topic: topicPrices}
	})
}
