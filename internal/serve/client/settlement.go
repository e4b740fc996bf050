package client

import (
	"context"
	"encoding/csv"
	"io"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// A MonthlySheet is one delivery month over all expected series. Amounts are decimal numbers of kWh.
type MonthlySheet struct {
	Month         string       `json:"month"`
	ClearingEnds  time.Time    `json:"clearing_ends"`
	CorrectionEnd time.Time    `json:"correction_ends"`
	QuarterHours  int          `json:"quarter_hours"`
	Prices        int          `json:"prices" doc:"The quarter-hours that have their reBAP."`
	Series        []SeriesLine `json:"series" nullable:"false"`
}

// A SeriesLine is one series in one month.
type SeriesLine struct {
	Gebiet      string `json:"bilanzierungsgebiet"`
	Bilanzkreis string `json:"bilanzkreis,omitempty"`
	Point       string `json:"zaehlpunkt"`
	Kind        string `json:"kind"`
	Category    string `json:"kategorie"`
	Partner     string `json:"partner"`
	// State is about the latest version.
	State     string    `json:"state" enum:"missing,faulty,pending,counts,daily"`
	Versions  int       `json:"versions" doc:"In a daily series, the days that have come."`
	Version   time.Time `json:"version,omitzero"`
	Status    string    `json:"datenstatus,omitempty"`
	Have      int       `json:"have" doc:"The quarter-hours with a value."`
	Valueless int       `json:"valueless"`
	Overlaps  int       `json:"overlaps"`
	// An amount is absent unless it is the sum of a sound version.
	KWh         string `json:"kwh,omitempty"`
	PreviousKWh string `json:"previous_kwh,omitempty"`
	OwnKWh      string `json:"own_kwh,omitempty"`
	Difference  string `json:"difference_kwh,omitempty" doc:"From our own sum."`
}

// A ListImport says what a list had in it.
type ListImport struct {
	Series int `json:"series"`
	Sums   int `json:"sums"`
}

// MonthlySheet reads that of a month such as 2026-11.
func (c *Client) MonthlySheet(ctx context.Context, month string) (MonthlySheet, error) {
	return Get[MonthlySheet](ctx, c, "/v1/settlement/months/"+url.PathEscape(month))
}

// ImportSettlementList imports expected series or own sums, whole or not at all.
func (c *Client) ImportSettlementList(ctx context.Context, list []byte) (ListImport, error) {
	return postCSV[ListImport](ctx, c, "/v1/settlement/lists", list)
}

// WriteCSV writes a row for each series, with semicolons and decimal commas for a German spreadsheet.
// Each cell is a number or a checked identifier, so none can be taken for a formula.
func (s *MonthlySheet) WriteCSV(w io.Writer, german bool) error {
	out, point := csv.NewWriter(w), "."
	if german {
		out.Comma, point = ';', ","
	}
	rows := [][]string{strings.Fields(`month bilanzierungsgebiet bilanzkreis zaehlpunkt kind kategorie partner state versions version datenstatus
		quarter_hours with_value valueless overlaps kwh previous_kwh own_kwh difference_kwh`)}
	for _, l := range s.Series {
		version := ""
		if !l.Version.IsZero() {
			version = l.Version.UTC().Format(time.RFC3339)
		}
		row := []string{s.Month, l.Gebiet, l.Bilanzkreis, l.Point, l.Kind, l.Category, l.Partner, l.State, strconv.Itoa(l.Versions), version, l.Status}
		for _, n := range []int{s.QuarterHours, l.Have, l.Valueless, l.Overlaps} {
			row = append(row, strconv.Itoa(n))
		}
		for _, amount := range []string{l.KWh, l.PreviousKWh, l.OwnKWh, l.Difference} {
			row = append(row, strings.Replace(amount, ".", point, 1))
		}
		rows = append(rows, row)
	}
	return out.WriteAll(rows)
}
