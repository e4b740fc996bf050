package settlement

import (
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// The types of subject that checks are about.
const (
	// SubjectSeries is a sum series over all its months. Its id is the MaBiS-Zählpunkt, which is nobody's personal data.
	SubjectSeries = "series"
	// SubjectSeriesMonth is a series in one delivery month. Its id is the Zählpunkt, a colon and the month.
	SubjectSeriesMonth = "series_month"
	// SubjectPrices is the reBAP of a month, which is its id.
	SubjectPrices = "prices"
)

var (
	// source holds the time of the first list of expected series.
	source = facts.Subject{Type: "connection", ID: "settlement"}
	// intake is incomplete while a long list or a large file is being folded. Either can be about any series.
	intake = facts.Subject{Type: "source", ID: "settlement"}
)

const (
	sinceKey      = "since"      // time.Time
	expectedKey   = "expected"   // mabis.Expected, from the latest list
	activationKey = "activation" // activation, the one that takes effect last
	sightingKey   = "seen"       // sighting, the latest
	versionPrefix = "version/"   // Version, in their order
	dayPrefix     = "day/"       // Version, the latest of each day
	statusPrefix  = "status/"    // status
	ownKey        = "own"        // decimal.Decimal, from the latest list
	pricePrefix   = "list/"      // priceList, by the digest of its file
)

func seriesOf(point string) facts.Subject { return facts.Subject{Type: SubjectSeries, ID: point} }

func monthOf(point string, m calendar.Month) facts.Subject {
	return facts.Subject{Type: SubjectSeriesMonth, ID: point + ":" + m.String()}
}

func pricesOf(m calendar.Month) facts.Subject {
	return facts.Subject{Type: SubjectPrices, ID: m.String()}
}

// A File is the one in which something came.
type File struct {
	Sender    string    `json:"sender"`
	Reference string    `json:"reference"`
	At        time.Time `json:"at"`
}

// A Version is one delivery of a series, without its values.
type Version struct {
	File
	Version time.Time `json:"version"`
	// Day is set in a daily series.
	Day calendar.Date `json:"day,omitzero"`
	mabis.Coverage
}

type status struct {
	Version time.Time `json:"version"`
	Code    string    `json:"code"`
	At      time.Time `json:"at"`
}

type activation struct {
	File
	Effective time.Time `json:"effective"`
	Off       bool      `json:"off,omitzero"`
}

type sighting struct {
	File
	Month calendar.Month `json:"month"`
}

type priceList struct {
	File
	Filled []byte `json:"filled"`
	// Faults counts the prices that overlap or cannot be read.
	Faults int `json:"faults,omitzero"`
}
