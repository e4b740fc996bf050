package settlement

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
)

func listFold(eventType string, run func(*event.Event, io.Reader, func(facts.Entry) error) error) *skill.Fold {
	return &skill.Fold{Event: eventType, Source: func(*event.Event) facts.Subject { return intake }, Run: run}
}

var errEmptyList = errors.New("the list is empty; give at least one row")

func foldExpected(e *event.Event, content io.Reader, emit func(facts.Entry) error) error {
	data, err := event.Decode[event.ExpectedData](content)
	if err = cmp.Or(err, facts.CheckTime("as_of", data.AsOf, e.Time)); err != nil {
		return err
	}
	if len(data.Series) == 0 {
		return errEmptyList
	}
	asOf := e.TimeOr(data.AsOf)
	if err := emit(facts.Entry{Subject: source, Auxiliary: true, Key: sinceKey, Rank: -asOf.UnixMilli(), Value: asOf}); err != nil {
		return err
	}
	for i, series := range data.Series {
		if err := series.Check(); err != nil {
			return fmt.Errorf("row %d: %w", i+1, err)
		}
		series.Kind, series.Category = cmp.Or(series.Kind, mabis.BKSZR), cmp.Or(series.Category, "A")
		entries := []facts.Entry{{Subject: seriesOf(series.Point), Key: expectedKey, Rank: asOf.UnixMilli(), Value: series}}
		// The months at stake are checked now, and need not wait for the next sweep.
		for _, m := range openMonths(calendar.DateOf(asOf), series) {
			entries = append(entries, facts.Entry{Subject: monthOf(series.Point, m), Key: "listed", Rank: asOf.UnixMilli(), Value: asOf})
		}
		for _, entry := range entries {
			if err := emit(entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func foldSums(e *event.Event, content io.Reader, emit func(facts.Entry) error) error {
	data, err := event.Decode[event.SumsData](content)
	if err = cmp.Or(err, facts.CheckTime("as_of", data.AsOf, e.Time)); err != nil {
		return err
	}
	if len(data.Sums) == 0 {
		return errEmptyList
	}
	for i, sum := range data.Sums {
		if err := sum.Check(); err != nil {
			return fmt.Errorf("row %d: %w", i+1, err)
		}
		if err := emit(facts.Entry{Subject: monthOf(sum.Point, sum.Month), Key: ownKey, Rank: e.TimeOr(data.AsOf).UnixMilli(), Value: sum.KWh}); err != nil {
			return err
		}
	}
	return nil
}
