package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// The parties that the other three agents deal with.
const (
	// Customer has no MP-ID in truth. This one only gives it an [Address].
	Customer = "9900000001209"

	nbNew     = "9900000001118" // grid operators, named for their part in the seed
	nbAsking  = "9900000001126"
	nbUnclear = "9900000001134"

	// Bilanzkreis is an invented EIC, as are those of the Bilanzierungsgebiete.
	Bilanzkreis = "11XBEISPIEL-BK-Q"
)

// Newcomers are the seeded grid operators that have sent no PARTIN, and so no address.
var Newcomers = []string{nbNew, nbAsking, nbUnclear}

// report is the data of the market system's events about a delivery day.
type report struct {
	Day          calendar.Date `json:"delivery_day"`
	At           time.Time     `json:"at,omitzero"`
	Detail       string        `json:"detail,omitempty"`
	Regelzone    string        `json:"regelzone,omitempty"`
	Accepted     bool          `json:"accepted,omitzero"`
	QuarterHours int           `json:"quarter_hours,omitzero"`
	MWh          string        `json:"mwh,omitempty"`
	Bilanzkreis  string        `json:"bilanzkreis,omitempty"`
	Unit         string        `json:"unit,omitempty"`
	Limit        string        `json:"limit,omitempty"`
	Used         string        `json:"used,omitempty"`
}

// schedules are three sound days, of which the ÜNB has changed the last, and three
// warnings about the next day whose gate is open. A mail to the customer saves that one.
func (d *morning) schedules() {
	next := calendar.DateOf(d.now).AddDays(1)
	if !d.now.Before(next.AddDays(-1).At(14, 30)) {
		next = next.AddDays(1)
	}
	saved := promise{Party: Customer, Word: "Prognose"}
	for _, zone := range []string{"Amprion", "TenneT"} {
		for back := 1; back <= 3; back++ {
			day := next.AddDays(-back)
			d.publish("schedules_submitted", report{Day: day, At: day.AddDays(-1).At(10, 5).UTC(), Regelzone: zone, Accepted: true})
		}
		saved.Events = append(saved.Events, CloudEvent{Type: "schedules_submitted", Data: encode(report{Day: next, Regelzone: zone, Accepted: true})})
	}
	d.entry.Promised = append(d.entry.Promised, saved)
	ago := func(minutes time.Duration) time.Time { return d.now.Add(-minutes * time.Minute) }
	d.publish("forecast_generation_skipped", report{Day: next, At: ago(50), Detail: "No file from the customer."})
	d.publish("forecast_backup_at_trader_deadline", report{Day: next, At: ago(20)})
	d.publish("backup_publish_failed", report{Day: next, At: ago(18), Detail: "The upload timed out."})
	d.publish("fahrplan_vom_uenb_geaendert", report{Day: next.AddDays(-1), At: ago(5), Regelzone: "Amprion", QuarterHours: 8, MWh: "-12.5"})
	d.publish("vertragsgrenze_nahe", report{Day: next.AddDays(-1), At: ago(90), Bilanzkreis: Bilanzkreis, Unit: "MW", Limit: "50", Used: "47.5"})
}

type supply struct {
	Partner     string        `json:"partner"`
	From        calendar.Date `json:"supply_from"`
	ContactedAt time.Time     `json:"contacted_at,omitzero"`
}

// newcomers are a grid operator that nobody has written to, one that asks for our data,
// one whose reply a person must sort, and one that has all that it needs.
func (d *morning) newcomers() {
	from, written := calendar.MonthOf(calendar.DateOf(d.now)).Add(2).First(), d.now.Add(-26*time.Hour)
	for _, partner := range Newcomers {
		d.script(partner, Script{Reply: "confirmed", Introduces: true})
	}
	d.publish("kundenhochlauf_quellstand", supply{Partner: nbNew, From: from})
	for _, reply := range [][2]string{{nbAsking, "needs_data"}, {nbUnclear, "other"}} {
		d.writeBack(reply[0], "[MP-ID "+reply[0]+"] Aufnahme der Marktkommunikation", reply[1], d.now.Add(-time.Hour))
		d.publish("kundenhochlauf_quellstand", supply{reply[0], from, written})
	}
	d.publish("kundenhochlauf_quellstand", supply{nbSound, from, written})
}

// bounces give the improvement crew something to find: two mails to the silent partner have come back.
func (d *morning) bounces() {
	for _, ago := range []time.Duration{3 * time.Hour, 2 * time.Hour} {
		d.writeBack(nbSilent, "[MP-ID "+nbSilent+"] Ausstehende Antwort", "bounce", d.now.Add(-ago))
	}
}

// settlement is the last month whose Erstaufschlag is over, with a sound series, one with gaps, one that
// is not what our own books say, and one that was never activated. A mail about each puts it right.
func (d *morning) settlement() {
	clock := mabis.Clock{Calendar: calendar.New(), Month: calendar.MonthOf(calendar.DateOf(d.now)).Add(-1)}
	if d.now.Before(clock.Werktag(12)) {
		clock.Month = clock.Month.Add(-1)
	}
	month, made := strings.Replace(clock.Month.String(), "-", "", 1), clock.Werktag(8).Add(-14*time.Hour)
	file := func(messageType, pid, point string, s wire.Series) wire.File {
		return wire.File{Sender: biko, Receiver: d.self, Type: messageType, PID: pid, Transactions: []wire.Transaction{{Object: point, Month: month, Series: &s}}}
	}
	version := func(point string, s wire.Series) []wire.File {
		s.Status = "A01"
		return []wire.File{file("MSCONS", "13003", point, s), file("IFTSTA", "21004", point, s)}
	}
	files := []wire.File{file("PRICAT", "27001", "", wire.Series{Amount: "84.12"})}
	var list struct {
		Series []mabis.Expected `json:"series"`
		Sums   []mabis.Sum      `json:"sums"`
	}
	for i, s := range []struct {
		gebiet, partner, asked string
		sent                   *wire.Series
	}{
		{"11YBEISPIEL-BG1K", nbSound, "", &wire.Series{Amount: "125"}},
		{"11YBEISPIEL-BG2I", nbContrl12, nbContrl12, &wire.Series{Amount: "125", Gaps: []int{400, 401, 402, 403}, Valueless: []int{1000}}},
		{"11YBEISPIEL-BG3G", nbZ10, biko, &wire.Series{Amount: "141.5"}},
		{"11YBEISPIEL-BG4E", nbZ29, nbZ29, nil},
	} {
		point := fmt.Sprintf("DE000000%025d", 101+i)
		list.Series = append(list.Series, mabis.Expected{Point: point, Gebiet: s.gebiet, Bilanzkreis: Bilanzkreis, Partner: s.partner, From: clock.Month, Until: clock.Month})
		list.Sums = append(list.Sums, mabis.Sum{Point: point, Month: clock.Month, KWh: decimal.New(125*int64(mabis.QuarterHours(clock.Month.First(), clock.Month.Last())), 0)})
		corrected := version(point, wire.Series{Version: d.now, Amount: "125"})
		if s.sent != nil {
			s.sent.Version = made
			files = append(files, version(point, *s.sent)...)
		} else {
			corrected = append(corrected, file("UTILMD", "55062", point, wire.Series{}))
		}
		if s.asked != "" {
			d.entry.Promised = append(d.entry.Promised, promise{Party: s.asked, Word: s.gebiet, Files: corrected})
		}
	}
	for _, f := range files {
		d.receive(f, made)
	}
	d.publish("series_expected", list)
	d.publish("own_sums", list)
}

// SeedAgents adds to [Market.Seed] what the day-ahead watch, partner onboarding and the settlement watch
// live on: events, mails and a month's series. All of it is queued. It does nothing the second time.
func (m *Market) SeedAgents(ctx context.Context) error {
	return m.update(ctx, func(t *turn) error {
		if t.state.seeded == "" {
			return errors.New("sandbox: the morning must be seeded first")
		}
		if len(t.state.promises) == 0 {
			day := morning{turn: t, self: t.state.seeded}
			day.settlement()
			day.schedules()
			day.newcomers()
			day.bounces()
		}
		return nil
	})
}
