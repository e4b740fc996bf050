package settlement

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// maxSeries is ours: how many series are swept, and stand on a sheet.
const maxSeries = 20_000

// expectedSeries returns all that any list has had, by Bilanzierungsgebiet.
func expectedSeries(ctx context.Context, r *facts.Reader) (all []mabis.Expected, _ error) {
	subjects, more, err := r.LoadType(ctx, SubjectSeries, maxSeries)
	if more {
		err = fmt.Errorf("there are more than %d series, which is the limit", maxSeries)
	}
	for _, s := range subjects {
		var e mabis.Expected
		if err == nil {
			e, err = facts.First[mabis.Expected](ctx, r, facts.Range{Subject: s, Prefix: expectedKey})
		}
		if e.Point != "" {
			all = append(all, e)
		}
	}
	slices.SortFunc(all, func(a, b mabis.Expected) int {
		return cmp.Or(strings.Compare(a.Gebiet, b.Gebiet), strings.Compare(a.Point, b.Point))
	})
	return all, err
}

// A Sheet is one delivery month over all expected series.
type Sheet struct {
	Series []*Month
	Prices Prices
}

// ReadSheet goes by an index, which may lack a series that was listed moments ago.
func ReadSheet(ctx context.Context, db *store.DB, cal *calendar.Calendar, month calendar.Month) (sheet Sheet, _ error) {
	r := facts.NewReader(db)
	expected, err := expectedSeries(ctx, r)
	if err != nil {
		return sheet, err
	}
	var subjects []facts.Subject
	for _, e := range expected {
		if e.Covers(month) {
			subjects = append(subjects, monthOf(e.Point, month))
		}
	}
	if err := r.Load(ctx, subjects); err != nil {
		return sheet, err
	}
	for _, s := range subjects {
		m, err := readMonth(ctx, r, cal, s.ID)
		if err != nil {
			return sheet, err
		}
		sheet.Series = append(sheet.Series, m)
	}
	sheet.Prices, err = readPrices(ctx, r, month)
	return sheet, err
}
