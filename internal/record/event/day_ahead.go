package event

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

// The types of event about tomorrow's schedules.
const (
	TypeSchedulesSubmitted = "schedules_submitted"
	TypeScheduleChanged    = "fahrplan_vom_uenb_geaendert"
	TypeTraderFile         = "trader_file_published"
	TypeContractLimit      = "vertragsgrenze_nahe"

	TypeForecastSkipped  = "forecast_generation_skipped"
	TypeForecastWithheld = "forecast_null_zurueckgehalten"
	TypeBackupFailed     = "backup_publish_failed"
	TypeBackupUsed       = "forecast_backup_at_trader_deadline"
	TypeGateWarning      = "gate_closure_warning"
)

// DayData is what every event about a delivery day has.
type DayData struct {
	DeliveryDay calendar.Date `json:"delivery_day" jsonschema:"The day on which the energy flows."`
	At          time.Time     `json:"at,omitzero" jsonschema:"When it happened. Of two like events the later counts. By default when the event is admitted."`
	Detail      string        `json:"detail,omitempty" jsonschema:"The producer's own words, of which 300 characters are shown."`
}

// SubmissionData is the data of a [TypeSchedulesSubmitted] event.
type SubmissionData struct {
	DayData
	Regelzone  string `json:"regelzone" jsonschema:"TenneT, Amprion, 50Hertz or TransnetBW, or the EIC of one."`
	Accepted   *bool  `json:"accepted" jsonschema:"Whether the ÜNB has accepted the schedule."`
	Imbalances int    `json:"imbalances,omitzero" jsonschema:"How many quarter-hours the ÜNB has found out of balance."`
	Forecast   string `json:"forecast,omitempty" jsonschema:"What it rests on: customer, which is the default, or backup."`
}

// ChangeData is the data of a [TypeScheduleChanged] event.
type ChangeData struct {
	DayData
	Regelzone    string          `json:"regelzone" jsonschema:"As in schedules_submitted."`
	QuarterHours int             `json:"quarter_hours,omitzero" jsonschema:"How many were changed."`
	MWh          decimal.Decimal `json:"mwh,omitzero" jsonschema:"By how much in all."`
}

// LimitData is the data of a [TypeContractLimit] event.
type LimitData struct {
	DayData
	Bilanzkreis string          `json:"bilanzkreis" jsonschema:"The EIC of the Bilanzkreis whose contract has the limit."`
	Unit        string          `json:"unit" jsonschema:"MW for the limit on power, or MWh for that on a day's energy."`
	Limit       decimal.Decimal `json:"limit" jsonschema:"What the contract allows."`
	Used        decimal.Decimal `json:"used" jsonschema:"What the day's schedule takes."`
}

func dayAhead() []Entry {
	day := DayData{DeliveryDay: calendar.Date{Year: 2026, Month: time.December, Day: 15}, At: time.Date(2026, time.December, 14, 8, 5, 0, 0, time.UTC)}
	saying := func(detail string) DayData { return DayData{day.DeliveryDay, day.At, detail} }
	return []Entry{
		{TypeSchedulesSubmitted, "The ÜNB has answered the schedule of a day in one Regelzone.",
			SubmissionData{DayData: day, Regelzone: "TenneT", Accepted: new(true), Forecast: "customer"}},
		{TypeTraderFile, "The trader's file for a day is where the trader fetches it.", day},
		{TypeForecastSkipped, "No forecast could be made for a day, since the customer's data is missing.", saying("No file from the customer.")},
		{TypeForecastWithheld, "The customer's forecast for a day is all zeros, and was held back.", day},
		{TypeBackupUsed, "The trader's deadline has come, and the backup stands in for the customer's forecast.", day},
		{TypeBackupFailed, "The backup forecast for a day could not be published.", saying("The upload timed out.")},
		{TypeGateWarning, "The market system warns that the gate is near and a day is not final.", day},
		{TypeScheduleChanged, "The ÜNB has changed a schedule.",
			ChangeData{DayData: day, Regelzone: "Amprion", QuarterHours: 8, MWh: decimal.New(-125, -1)}},
		{TypeContractLimit, "How much of a limit in the Bilanzkreisvertrag a day takes. Publish it again when the use has fallen or the limit has risen.",
			LimitData{DayData: day, Bilanzkreis: "11XBEISPIEL-BK-Q", Unit: "MW", Limit: decimal.New(50, 0), Used: decimal.New(475, -1)}},
	}
}
