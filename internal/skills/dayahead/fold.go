package dayahead

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// The types of subject that checks are about.
const (
	// SubjectDay is a delivery day in all Regelzonen. Its id is such as 2026-12-15.
	SubjectDay = "delivery_day"
	// SubjectContract is the contract of a Bilanzkreis. Its id is the EIC.
	SubjectContract = "contract"
)

// source says since when events come: at all, for each Regelzone, and about the trader's file.
var source = facts.Subject{Type: "connection", ID: "day_ahead"}

const (
	submissionPrefix = "submission/" // submission, the latest of each Regelzone
	acceptedPrefix   = "accepted/"   // submission, the first that was accepted
	warningPrefix    = "warning/"    // warning, the first of each type
	changePrefix     = "change/"     // change
	traderKey        = "trader"      // time.Time in a day, connected in the source
	usePrefix        = "use/"        // use, the latest for each unit
	anyKey           = "any"         // connected
	zonePrefix       = "zone/"       // connected
)

type connected struct {
	Name  string    `json:"name"`
	Since time.Time `json:"since"`
}

type submission struct {
	Regelzone  string    `json:"regelzone"`
	At         time.Time `json:"at"`
	Accepted   bool      `json:"accepted"`
	Imbalances int       `json:"imbalances,omitzero"`
	Backup     bool      `json:"backup,omitzero"`
	Detail     string    `json:"detail,omitempty"`
}

func (s submission) final() bool { return s.Accepted && s.Imbalances == 0 }

type warning struct {
	Type   string    `json:"type"`
	At     time.Time `json:"at"`
	Detail string    `json:"detail,omitempty"`
}

type change struct {
	Regelzone    string          `json:"regelzone"`
	At           time.Time       `json:"at"`
	QuarterHours int             `json:"quarter_hours,omitzero"`
	MWh          decimal.Decimal `json:"mwh,omitzero"`
	Detail       string          `json:"detail,omitempty"`
}

type use struct {
	Day   calendar.Date   `json:"day"`
	Unit  string          `json:"unit"`
	Limit decimal.Decimal `json:"limit"`
	Used  decimal.Decimal `json:"used"`
}

var zones = [][2]string{
	{"50Hertz", "10YDE-VE-------2"}, {"Amprion", "10YDE-RWENET---I"}, {"TenneT", "10YDE-EON------1"}, {"TransnetBW", "10YDE-ENBW-----N"},
}

func regelzone(text string) (string, error) {
	for _, zone := range zones {
		if text := strings.TrimSpace(text); strings.EqualFold(text, zone[0]) || strings.EqualFold(text, zone[1]) {
			return zone[0], nil
		}
	}
	return "", fmt.Errorf("%.40q is no Regelzone; write TenneT, Amprion, 50Hertz or TransnetBW, or the EIC of one", text)
}

func dayOf(d calendar.Date) facts.Subject { return facts.Subject{Type: SubjectDay, ID: d.String()} }

func connects(e *event.Event, key, name string) facts.Entry {
	return facts.Entry{Subject: source, Auxiliary: true, Key: key, Rank: -e.Time.UnixMilli(), Value: connected{name, e.Time.UTC()}}
}

// fold makes one from a function that is given the data, with its common part checked and completed.
func fold[T any](eventType string, common func(*T) *event.DayData, entries func(*event.Event, T) ([]facts.Entry, error)) *skill.Fold {
	return &skill.Fold{Event: eventType, Run: func(e *event.Event, content io.Reader, emit func(facts.Entry) error) error {
		data, err := event.Decode[T](content)
		if err != nil {
			return err
		}
		day := common(&data)
		if day.DeliveryDay.IsZero() {
			return errors.New("delivery_day is missing; write it as 2026-12-24")
		}
		if err := facts.CheckTime("at", day.At, e.Time); err != nil {
			return err
		}
		day.At, day.Detail = e.TimeOr(day.At), fmt.Sprintf("%.300s", day.Detail)
		all, err := entries(e, data)
		for _, entry := range append(all, connects(e, anyKey, "")) {
			if err == nil {
				err = emit(entry)
			}
		}
		return err
	}}
}

func folds() []*skill.Fold {
	itself := func(d *event.DayData) *event.DayData { return d }
	all := []*skill.Fold{
		fold(event.TypeSchedulesSubmitted, func(d *event.SubmissionData) *event.DayData { return &d.DayData }, submitted),
		fold(event.TypeScheduleChanged, func(d *event.ChangeData) *event.DayData { return &d.DayData }, changed),
		fold(event.TypeContractLimit, func(d *event.LimitData) *event.DayData { return &d.DayData }, limited),
		fold(event.TypeTraderFile, itself, func(e *event.Event, d event.DayData) ([]facts.Entry, error) {
			return []facts.Entry{{Subject: dayOf(d.DeliveryDay), Key: traderKey, Rank: -d.At.UnixMilli(), Value: d.At}, connects(e, traderKey, "")}, nil
		}),
	}
	for _, eventType := range []string{event.TypeForecastSkipped, event.TypeForecastWithheld, event.TypeBackupFailed, event.TypeBackupUsed, event.TypeGateWarning} {
		all = append(all, fold(eventType, itself, func(_ *event.Event, d event.DayData) ([]facts.Entry, error) {
			return []facts.Entry{{Subject: dayOf(d.DeliveryDay), Key: warningPrefix + eventType, Rank: -d.At.UnixMilli(), Value: warning{eventType, d.At, d.Detail}}}, nil
		}))
	}
	return all
}

func submitted(e *event.Event, d event.SubmissionData) ([]facts.Entry, error) {
	zone, err := regelzone(d.Regelzone)
	switch {
	case err != nil:
		return nil, err
	case d.Accepted == nil:
		return nil, errors.New("accepted is missing; write true or false")
	case d.Imbalances < 0, !slices.Contains([]string{"", "customer", "backup"}, d.Forecast):
		return nil, errors.New("imbalances must be a count, and forecast must be customer or backup")
	}
	s, day := submission{zone, d.At, *d.Accepted, d.Imbalances, d.Forecast == "backup", d.Detail}, dayOf(d.DeliveryDay)
	entries := []facts.Entry{{Subject: day, Key: submissionPrefix + zone, Rank: d.At.UnixMilli(), Value: s}, connects(e, zonePrefix+zone, zone)}
	if s.final() {
		entries = append(entries, facts.Entry{Subject: day, Key: acceptedPrefix + zone, Rank: -d.At.UnixMilli(), Value: s})
	}
	return entries, nil
}

func changed(_ *event.Event, d event.ChangeData) ([]facts.Entry, error) {
	zone, err := regelzone(d.Regelzone)
	return []facts.Entry{{
		Subject: dayOf(d.DeliveryDay), Key: changePrefix + zone, Rank: d.At.UnixMilli(), Value: change{zone, d.At, d.QuarterHours, d.MWh, d.Detail},
	}}, cmp.Or(err, mabis.CheckAmount(d.MWh))
}

func limited(_ *event.Event, d event.LimitData) ([]facts.Entry, error) {
	switch err := cmp.Or(mabis.CheckAmount(d.Limit), mabis.CheckAmount(d.Used)); {
	case err != nil:
		return nil, err
	case ident.CheckEIC(d.Bilanzkreis) != nil:
		return nil, fmt.Errorf("%.40q is no EIC; check its 16 characters, of which the last is a check character", d.Bilanzkreis)
	case d.Unit != "MW" && d.Unit != "MWh", !d.Limit.IsPositive():
		return nil, errors.New("unit must be MW or MWh, and limit must be above 0")
	}
	return []facts.Entry{{
		Subject: facts.Subject{Type: SubjectContract, ID: d.Bilanzkreis}, Key: usePrefix + d.Unit, Rank: d.At.UnixMilli(),
		Value: use{d.DeliveryDay, d.Unit, d.Limit, d.Used.Abs()},
	}}, nil
}
