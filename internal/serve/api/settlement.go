package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/market/sheet"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills/settlement"
)

const exampleSeries = "Zählpunkt;Bilanzierungsgebiet;MP-ID;Von\r\nDE0000000000000000000000000000011;11YBEISPIEL-BG-O;9900000000029;2026-11\r\n"

// listSource is the source of the events that imported lists become.
const listSource = "import"

type byMonth struct {
	Month string `path:"month" maxLength:"7" example:"2026-11"`
}

func (s *Server) settlementRoutes() {
	route(s, "POST /v1/settlement/lists", policy.WorkCase, operation("import-settlement-list", "Import expected series or own sums from CSV"), s.importList)
	s.takesFile("/v1/settlement/lists", "text/csv", exampleSeries)
	route(s, "GET /v1/settlement/months/{month}", policy.ReadCase, operation("get-monthly-sheet", "Read a delivery month over all expected series"), s.monthlySheet)
}

// importList makes an event of a list, so that it is kept, attributed and folded like a producer's.
func (s *Server) importList(ctx context.Context, who policy.Principal, in *Raw) (*body[client.ListImport], error) {
	file, err := readList(in.request)
	if err != nil {
		return nil, err
	}
	list, err := mabis.ReadList(file)
	if errors.Is(err, sheet.ErrTooLarge) {
		return nil, directoryProblem(err)
	} else if err != nil {
		return nil, problemf(http.StatusUnprocessableEntity, "%v", err)
	}
	now := s.DB.Now().UTC()
	eventType, data := event.TypeSeriesExpected, canon.JSON(event.ExpectedData{AsOf: now, Series: list.Expected})
	if len(list.Sums) > 0 {
		eventType, data = event.TypeOwnSums, canon.JSON(event.SumsData{AsOf: now, Sums: list.Sums})
	}
	parcel, err := s.Door.OpenEvent(eventType, listSource, canon.Hash(data)[:32], data, who.ID)
	if err == nil {
		_, err = s.Door.Admit(ctx, parcel)
	}
	return answer(client.ListImport{Series: len(list.Expected), Sums: len(list.Sums)}, err)
}

func (s *Server) monthlySheet(ctx context.Context, _ policy.Principal, in *byMonth) (*body[client.MonthlySheet], error) {
	month, err := calendar.ParseMonth(in.Month)
	if err != nil {
		return nil, problemf(http.StatusUnprocessableEntity, "%v", err)
	}
	read, err := settlement.ReadSheet(ctx, s.DB, s.Site.Calendar, month)
	clock := mabis.Clock{Calendar: s.Site.Calendar, Month: month}
	view := client.MonthlySheet{
		Month: month.String(), ClearingEnds: clock.Clearing(), CorrectionEnd: clock.Correction(),
		QuarterHours: read.Prices.Expected, Prices: read.Prices.Have, Series: make([]client.SeriesLine, len(read.Series)),
	}
	for i, m := range read.Series {
		view.Series[i] = seriesLine(m)
	}
	return answer(view, err)
}

func seriesLine(m *settlement.Month) client.SeriesLine {
	c := m.Coverage()
	line := client.SeriesLine{
		Gebiet: m.Gebiet, Bilanzkreis: m.Bilanzkreis, Point: m.Point, Kind: string(m.Kind), Category: m.Category, Partner: m.Partner,
		Versions: len(m.Versions), Have: c.Have, Valueless: c.Valueless, Overlaps: c.Overlaps,
	}
	v := m.Latest()
	switch {
	case len(m.Versions) == 0:
		line.State = "missing"
	case v == nil:
		line.State = "daily"
	case !v.Sound():
		line.State = "faulty"
	case m.Settles(v):
		line.State = "counts"
	default:
		line.State = "pending"
	}
	if v != nil {
		line.Version, line.Status = v.Version, m.Status(v)
	}
	if previous := m.Previous(); previous != nil {
		line.PreviousKWh = previous.Total.String()
	}
	if c.Sound() {
		line.KWh = c.Total.String()
	}
	if m.Own != nil {
		if line.OwnKWh = m.Own.String(); c.Sound() {
			line.Difference = c.Total.Sub(*m.Own).String()
		}
	}
	return line
}
