// Package metering holds the specialists of a metering operator.
package metering

import (
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// History is who has run the meter at one Messlokation.
type History struct {
	Master     string          `json:"master_msb" jsonschema:"The operator's MP-ID in the master data."`
	Devices    []Device        `json:"devices" jsonschema:"Those that it has had."`
	Warnings   []calendar.Date `json:"quality_warnings" jsonschema:"The days of the warnings that nobody has dealt with."`
	PushedAt   time.Time       `json:"pushed_at,omitzero" jsonschema:"When a gateway last pushed values."`
	SessionEnd time.Time       `json:"session_ended_at,omitzero" jsonschema:"When the gateway's session ended, if it has."`
	Orders     []calendar.Date `json:"open_reading_orders" jsonschema:"The day for which each was ordered."`
}

// A Device is one meter.
type Device struct {
	Operator string        `json:"msb" jsonschema:"Its operator's MP-ID."`
	From     calendar.Date `json:"from" jsonschema:"When it was installed."`
}

var histories = sp.Describe[History](sp.Kind{Name: "meter_history", Key: "melo_id", About: "The devices of a Messlokation.", Personal: true})

const (
	warned    = "de.messwert.reading.quality.warning"
	stored    = "de.messwert.reading.direct.stored"
	completed = "de.mako.process.completed"
)

func (h *History) inOrder() []Device {
	return slices.SortedStableFunc(slices.Values(h.Devices), func(a, b Device) int { return strings.Compare(a.From.String(), b.From.String()) })
}

// MSBHistory compares a location's devices with its master data.
func MSBHistory() *sp.Specialist {
	s := sp.New(histories, sp.Profile{
		Slug: "msb-history", Name: "Metering history", Goal: "Keep the device history and the master data in agreement.",
		Arm: sp.MSB, Desk: sp.Metering, Window: "2WT", Events: []string{warned, stored, completed, "de.messwert.reading.order.failed", "de.messwert.reading.delivery.overdue"},
		Advice: sp.Text{English: "Find out who runs the meter, and correct the history or the master data.", German: "Klären Sie, wer den Zähler betreibt, und korrigieren Sie Historie oder Stammdaten."},
		Example: `{"master_msb": "9900000000011", "devices": [{"msb": "9900000000011", "from": "2020-01-01"}, {"msb": "9900000000029", "from": "2026-10-01"}],
			"quality_warnings": [], "open_reading_orders": []}`,
	})
	var (
		near  = s.Ours("transition_days", "14", "How near to a change of operator a warning is put down to it.")
		stuck = s.Ours("order_werktage", "10", "How long after its day a reading order is stuck.")
	)
	s.Check("CONFLICT", 65, "The device history and the master data name different operators", "Gerätehistorie und Stammdaten nennen verschiedene Betreiber",
		func(h *History, _ sp.Clock) sp.Verdict {
			if len(h.Devices) == 0 {
				return sp.Lacks("devices")
			}
			latest := h.inOrder()[len(h.Devices)-1]
			return sp.When(latest.Operator != h.Master, "msb", latest.Operator, "master_msb", h.Master)
		})
	s.Check("TRANSITION", 35, "Values are doubtful around a change of operator", "Rund um einen Betreiberwechsel gibt es zweifelhafte Werte",
		func(h *History, _ sp.Clock) sp.Verdict {
			devices := h.inOrder()
			return sp.Among("quality_warnings", h.Warnings, func(day calendar.Date) bool {
				for i := 1; i < len(devices); i++ {
					if d := devices[i]; d.Operator != devices[i-1].Operator && sp.Covers(d.From.AddDays(-near.N()), d.From.AddDays(near.N()), day) {
						return true
					}
				}
				return false
			})
		})
	s.Check("PUSH_WITHOUT_SESSION", 55, "A gateway has pushed values after its session ended", "Ein Gateway hat nach dem Ende seiner Sitzung Werte gesendet",
		func(h *History, _ sp.Clock) sp.Verdict {
			return sp.When(!h.SessionEnd.IsZero() && h.PushedAt.After(h.SessionEnd), "session_ended_at", h.SessionEnd)
		})
	s.Check("ORDER_STUCK", 40, "A reading order is stuck", "Ein Ableseauftrag hängt",
		func(h *History, now sp.Clock) sp.Verdict {
			return sp.Among("open_reading_orders", h.Orders, func(day calendar.Date) bool { return now.Over(now.Add(day, stuck.N())) })
		})
	return s.Specialist
}
