package balancing

import (
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// GasDay is one balancing group's, from 06:00 to 06:00.
type GasDay struct {
	Day         calendar.Date    `json:"gas_day" jsonschema:"The day on which it begins."`
	Bilanzkreis string           `json:"bilanzkreis" jsonschema:"The group's code."`
	Sender      string           `json:"sender_mp_id" jsonschema:"Who owes us its allocations."`
	Allocations []Allocation     `json:"allocations" jsonschema:"Each ALOCAT that has come."`
	NominatedAt time.Time        `json:"nominated_at,omitzero" jsonschema:"When it was last nominated."`
	ConfirmedAt time.Time        `json:"confirmed_at,omitzero" jsonschema:"When the last NOMRES came."`
	Nominated   *decimal.Decimal `json:"nominated_kwh,omitempty" jsonschema:"The quantity, in kWh by gross calorific value."`
	Billed      string           `json:"billed_version,omitzero" enum:"preliminary corrected final" jsonschema:"The allocation that has been billed."`
}

// An Allocation is one version.
type Allocation struct {
	Version string          `json:"version" enum:"preliminary corrected final" jsonschema:"Which."`
	KWh     decimal.Decimal `json:"kwh" jsonschema:"The quantity, by gross calorific value."`
}

var gasDays = sp.Describe[GasDay](sp.Kind{Name: "gas_day", Key: "gas_day_id", About: "A balancing group's gas day."})

func (g *GasDay) final() int {
	return slices.IndexFunc(g.Allocations, func(a Allocation) bool { return a.Version == "final" })
}

// GabiGas watches a gas day until its final allocation, and can have a missing one asked for.
func GabiGas() *sp.Specialist {
	s := sp.New(gasDays, sp.Profile{
		Slug: "gabi-gas", Name: "Gas balancing", Goal: "Have each gas day allocated, and bill only the final allocation.",
		Arm: sp.NB, Desk: sp.GasOperations, Window: "1WT", Events: []string{"de.gabi.alocat.missing", "de.gabi.alocat.received", "de.gabi.imbalance.detected", "de.gabi.nomination.sent"},
		Advice:  sp.Text{English: "Clear the gas day with its sender, or with the market area manager.", German: "Klären Sie den Gastag mit dem Absender oder dem Marktgebietsverantwortlichen."},
		Example: `{"gas_day": "2026-09-01", "bilanzkreis": "THE0BFH000000001", "sender_mp_id": "9800000001102", "allocations": [{"version": "preliminary", "kwh": "52000"}]}`,
	})
	s.Dispatch = sp.Sends[connector.Allocation](connector.ToolRequestAllocation, "4h")
	const basis = "KoV, and doubtful"
	var (
		first     = s.Claimed("alocat_hours", "3", basis, "The time after the gas day for its first allocation.")
		final     = s.Claimed("final_werktage", "31", basis, "The time after it for the final one.")
		answer    = s.Claimed("nomres_minutes", "30", basis, "The time for the answer to a nomination.")
		imbalance = s.Ours("imbalance_percent", "10", "The share of the nomination above which the final allocation is queried.")
	)
	ask := func(g *GasDay, v sp.Verdict) sp.Verdict {
		if ident.CheckMPID(g.Sender) != nil || len(g.Bilanzkreis) != 16 || strings.Trim(g.Bilanzkreis, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-") != "" {
			return v // a person must find out whom to ask, and about what (G6)
		}
		return v.Send(connector.Allocation{Partner: g.Sender, Bilanzkreis: g.Bilanzkreis, GasDay: g.Day.String()})
	}
	s.Check("ESCALATE_MISSING_ALOCAT", 60, "The gas day has no allocation", "Zum Gastag fehlt jede Allokation",
		func(g *GasDay, now sp.Clock) sp.Verdict {
			due := g.Day.AddDays(1).At(6, 0).Add(first.Of(time.Hour))
			return ask(g, sp.When(len(g.Allocations) == 0 && now.Passed(due), "gas_day", g.Day))
		})
	s.Check("MISSING_FINAL_ALLOCATION", 70, "The gas day has no final allocation", "Zum Gastag fehlt die finale Allokation",
		func(g *GasDay, now sp.Clock) sp.Verdict {
			return ask(g, sp.When(g.final() < 0 && now.Over(now.Add(g.Day, final.N())), "gas_day", g.Day))
		})
	s.Check("CONTACT_MGV", 65, "A nomination has had no answer", "Eine Nominierung blieb ohne Antwort",
		func(g *GasDay, now sp.Clock) sp.Verdict {
			return sp.When(g.ConfirmedAt.Before(g.NominatedAt) && now.Passed(g.NominatedAt.Add(answer.Of(time.Minute))), "nominated_at", g.NominatedAt)
		})
	s.Check("REQUEST_CORRECTION", 45, "The final allocation is far from the nomination", "Die finale Allokation weicht stark von der Nominierung ab",
		func(g *GasDay, _ sp.Clock) sp.Verdict {
			if g.Nominated == nil || g.final() < 0 {
				return sp.Verdict{}
			}
			off := g.Allocations[g.final()].KWh.Sub(*g.Nominated)
			return sp.When(off.Abs().GreaterThan(imbalance.PercentOf(g.Nominated.Abs())), "imbalance_kwh", off)
		})
	s.Check("BILLED_TOO_EARLY", 70, "An allocation other than the final one has been billed", "Eine andere als die finale Allokation wurde abgerechnet",
		func(g *GasDay, _ sp.Clock) sp.Verdict {
			return sp.When(g.Billed != "" && g.Billed != "final", "billed_version", g.Billed)
		})
	return s.Specialist
}
