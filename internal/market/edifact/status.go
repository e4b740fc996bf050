package edifact

import (
	"cmp"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

// A Status is the Datenstatus that an IFTSTA gives one version of a sum series.
type Status struct {
	Location string
	Month    calendar.Month
	Version  time.Time
	// Code is such as A01.
	Code string
}

// status reads an IFTSTA, in which each EQD begins what is said about one version.
type status struct {
	*business
	said Status
}

func (s *status) add(seg segment) (err error) {
	switch tag, qualifier := string(seg.tag()), string(seg.qualifier()); {
	case tag == "EQD", tag == "IDE":
		err = s.handOut()
	case tag == "RFF" && qualifier == "AUU":
		s.said.Version = momentOf(seg.value(1, 1, maxKey))
	case tag == "LOC" && qualifier == "172":
		s.said.Location = seg.value(2, 0, maxReference)
	case tag == "DTM" && qualifier == "492":
		s.said.Month = monthOf(seg.value(1, 1, maxKey))
	case tag == "STS" && qualifier == "Z04":
		s.said.Code = cmp.Or(seg.value(2, 0, maxCode), seg.value(3, 0, maxCode))
	}
	return cmp.Or(err, s.business.add(seg))
}

func (s *status) handOut() error {
	said := s.said
	if s.said = (Status{}); said.Code == "" {
		return nil
	}
	return s.reader.visit.Status(said)
}

func (s *status) close() error { return cmp.Or(s.handOut(), s.business.close()) }
