package edifact

import (
	"cmp"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

// A Series heads the values of one location in an MSCONS, or the prices of a PRICAT.
type Series struct {
	// Daily marks a sum series of one day (BGM+Z39).
	Daily bool
	PID   string
	// Location is the MaBiS-Zählpunkt of a sum series.
	Location string
	// Month is the Bilanzierungsmonat (DTM+492), and Version the moment that names
	// this version of the series (DTM+293). Each is zero if it cannot be read.
	Month   calendar.Month
	Version time.Time
}

// A Value is a quantity or a price, and the interval that it is for.
type Value struct {
	// Amount is as the file has it, with either decimal mark.
	Amount, Unit string
	// Missing says that the sender has no value (QTY+Z30).
	Missing bool
	// From and Until are zero if they cannot be read.
	From, Until time.Time
}

// series reads the values in an MSCONS or a PRICAT.
type series struct {
	*business
	head  Series
	value *Value
	// begun says that head has a location or values, and has yet to be handed out.
	begun bool
}

func (s *series) add(seg segment) (err error) {
	switch qualifier := string(seg.qualifier()); string(seg.tag()) {
	case "BGM":
		s.head.Daily = qualifier == "Z39"
	case "LOC":
		if qualifier == "172" {
			err = s.endSeries()
			s.head.Location, s.begun = seg.value(2, 0, maxReference), true
		}
	case "LIN":
		err = s.endValue()
	case "QTY":
		err = s.endValue()
		s.value = &Value{Amount: seg.value(1, 1, maxKey), Unit: seg.value(1, 2, maxCode), Missing: qualifier == "Z30"}
	case "PRI":
		err = s.endValue()
		s.value = &Value{Amount: seg.value(1, 1, maxKey)}
	case "DTM":
		s.date(qualifier, seg.value(1, 1, maxKey))
	}
	return cmp.Or(err, s.business.add(seg))
}

func (s *series) date(qualifier, text string) {
	switch {
	case qualifier == "492":
		s.head.Month = monthOf(text)
	case qualifier == "293":
		s.head.Version = momentOf(text)
	case qualifier == "163" && s.value != nil:
		s.value.From = momentOf(text)
	case qualifier == "164" && s.value != nil:
		s.value.Until = momentOf(text)
	}
}

func (s *series) endValue() error {
	value := s.value
	if s.value = nil; value == nil {
		return nil
	}
	s.head.PID, s.begun = s.current.pid, true
	return s.reader.visit.Value(s.head, *value)
}

func (s *series) endSeries() error {
	if err := s.endValue(); err != nil || !s.begun {
		return err
	}
	head := s.head
	head.PID = s.current.pid
	s.head, s.begun = Series{Daily: head.Daily}, false
	return s.reader.visit.Series(head)
}

func (s *series) close() error { return cmp.Or(s.endSeries(), s.business.close()) }

// momentOf reads the formats 303 and 304. A time without its offset could be either of two in October.
func momentOf(text string) time.Time {
	layout := "200601021504-07"
	if len(text) > len(layout) {
		layout = "20060102150405-07"
	}
	t, err := time.Parse(layout, text)
	if err != nil || !plausible(t) {
		return time.Time{}
	}
	return t.UTC()
}

func monthOf(text string) calendar.Month {
	t, err := time.Parse("200601", text)
	if err != nil || !plausible(t) {
		return calendar.Month{}
	}
	return calendar.Month{Year: t.Year(), Month: t.Month()}
}
