// Package settlement holds the two skills about MaBiS: one that compares activations with the
// expected series, and one that watches those series until they are settled. All scores are ours.
package settlement

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

// The deadlines that an agent can have triggers for.
const (
	ClockActivation    = "activation_due"
	ClockErstaufschlag = "erstaufschlag"
	ClockPrices        = "prices_due"
	ClockClearing      = "clearing_ends"
)

type watch struct {
	*mako.Mako
	Settings
	enquire, correct, chase *skill.Tool
}

// New returns the skills activation and settlement.
func New(m *mako.Mako, l *ledgers.Tools, s Settings) (activation, settlement skill.Skill) {
	w := &watch{
		Mako: m, Settings: s,
		enquire: mako.MailTool[Enquiry](&m.Site, "enquire_biko", aboutEnquiry),
		correct: mako.MailTool[Correction](&m.Site, "request_correction", aboutCorrection),
		chase:   mako.MailTool[ActivationChase](&m.Site, "chase_activation", aboutChase),
	}
	folds := []*skill.Fold{
		{Event: event.TypeInterchange, Source: w.fileSource, Run: w.foldFile}, listFold(event.TypeSeriesExpected, foldExpected), listFold(event.TypeOwnSums, foldSums),
	}
	activation = skill.Skill{
		Name: "activation", Folds: folds, Source: source, Guard: m.Guard,
		Checks: []skill.Check{
			mako.Exceptable(skill.Check{Name: "activation_missing", Subject: SubjectSeries, Clock: ClockActivation, Awaits: feed.Received, Run: w.notActivated}),
			{Name: "series_unexpected", Subject: SubjectSeries, Run: w.unexpected},
		},
		Tools: append(l.ForPartners(), w.chase),
	}
	return activation, skill.Skill{
		Name: "settlement", Folds: folds, Source: source, Guard: m.Guard,
		Checks: []skill.Check{
			w.monthly("series_missing", ClockErstaufschlag, w.missing),
			w.monthly("series_faulty", "", w.faulty),
			w.monthly("amount_deviates", "", w.amountDeviates),
			w.monthly("version_pending", ClockClearing, w.notSettling),
			{Name: "price_gaps", Subject: SubjectPrices, Clock: ClockPrices, Awaits: feed.Received, Run: w.priceGaps},
		},
		Tools:   []*skill.Tool{w.enquire, w.correct, l.Deferral, l.FollowUp, l.ContactAddress, l.LogNote},
		Expects: w.expects, Dates: w.dates, Gauge: skill.Gauge{Subject: SubjectSeriesMonth, Run: w.gauge},
	}
}

func (w *watch) expects(ctx context.Context, r *facts.Reader, today calendar.Date) (subjects []facts.Subject, _ error) {
	expected, err := expectedSeries(ctx, r)
	var prices []facts.Subject
	for _, e := range expected {
		for _, m := range openMonths(today, e) {
			if subjects = append(subjects, monthOf(e.Point, m)); !slices.Contains(prices, pricesOf(m)) {
				prices = append(prices, pricesOf(m))
			}
		}
	}
	return append(subjects, prices...), err
}

func (w *watch) dates(from, until calendar.Date) (dates []skill.Date) {
	for m := calendar.MonthOf(from).Add(-mabis.CorrectionMonths - 1); m.Before(calendar.MonthOf(until)); m = m.Add(1) {
		add := func(name string, at time.Time, title string) {
			dates = append(dates, skill.Date{Name: name, At: at, Title: fmt.Sprintf(title, m), Page: "mabis-calendar"})
		}
		c := mabis.Clock{Calendar: w.Calendar, Month: m}
		add("erstaufschlag_bg", c.Erstaufschlag(mabis.BGSZR), "The Erstaufschlag of the BG-SZR for %s ends")
		add("erstaufschlag_bk", c.Erstaufschlag(mabis.BKSZR), "The Erstaufschlag of the BK-SZR for %s ends")
		add("preliminary", c.Preliminary(), "The preliminary result for %s is due")
		add("prices", c.Prices(), "The reBAP for %s is due")
		add("clearing", c.Clearing(), "Clearing for %s ends")
		add("final", c.Final(), "The settlement for %s is due")
		add("correction", c.Correction(), "Clearing for the correction of %s ends")
	}
	return dates
}

// gauge counts the quarter-hours of the monthly series that have come or are due, and those with a value.
func (w *watch) gauge(ctx context.Context, env *skill.Env, id string) (skill.Share, error) {
	m, err := readMonth(ctx, env.Facts, w.Calendar, id)
	if err != nil || !m.Covers(m.Month) || m.Daily() {
		return skill.Share{}, err
	}
	if due := m.Erstaufschlag(m.Kind); m.Latest() == nil && (!w.Watched(due) || !env.Passed(due)) {
		return skill.Share{}, nil
	}
	c := m.Coverage()
	return skill.Share{Part: c.Have, Whole: c.Expected}, nil
}
