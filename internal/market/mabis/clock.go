// Package mabis knows the settlement of balancing groups: its calendar, the
// quarter-hours that a series must cover, and the lists that a BKV keeps.
//
// The calendar follows other implementations of the MaBiS ruling. It has not
// been compared with the ruling itself.
package mabis

import (
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

// A Kind is what a sum series adds up.
type Kind string

// The kinds.
const (
	BKSZR Kind = "BK-SZR" // for a Bilanzkreis
	BGSZR Kind = "BG-SZR" // for a Bilanzierungsgebiet
)

// A Clock holds the deadlines of one delivery month. Each is the end of its day.
type Clock struct {
	Calendar *calendar.Calendar
	Month    calendar.Month
}

// Werktag returns the end of the n-th Werktag after the month.
func (c Clock) Werktag(n int) time.Time { return c.Calendar.Add(c.Month.Last(), n).At(24, 0).UTC() }

// Erstaufschlag ends the time in which a version counts without anyone's say.
func (c Clock) Erstaufschlag(k Kind) time.Time {
	if k == BGSZR {
		return c.Werktag(10)
	}
	return c.Werktag(12)
}

// Preliminary is when the preliminary result is due.
func (c Clock) Preliminary() time.Time { return c.Werktag(18) }

// Prices is when the reBAP is due.
func (c Clock) Prices() time.Time { return c.Werktag(20) }

// Clearing ends the time in which a series can be changed for the settlement.
func (c Clock) Clearing() time.Time { return c.Werktag(30) }

// Final is when the settlement is due.
func (c Clock) Final() time.Time { return c.Werktag(42) }

// CorrectionMonths is how long after the month its clearing for the correction (KBKA) lasts.
const CorrectionMonths = 7

// Correction ends that clearing. Nothing can be changed afterwards.
func (c Clock) Correction() time.Time { return c.Month.Add(CorrectionMonths).Last().At(24, 0).UTC() }

// Settles reports whether a Datenstatus makes a version the one that is settled.
func Settles(status string) bool {
	return slices.Contains([]string{"A01", "A03", "A04", "A06"}, status)
}
