// Package contracts holds the specialists for a supplier's contracts, its products, and what it tells its customers.
package contracts

import (
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Contract is one with a customer.
type Contract struct {
	Components      []Component   `json:"components" jsonschema:"One for each commodity."`
	Until           calendar.Date `json:"ends_on,omitzero" jsonschema:"Its last day, if it has one."`
	Renews          bool          `json:"auto_renewal" jsonschema:"Whether it goes on by itself."`
	GuaranteedUntil calendar.Date `json:"guaranteed_until,omitzero" jsonschema:"The last day of a price guarantee."`
	ChangeOn        calendar.Date `json:"tariff_change_on,omitzero" jsonschema:"The day of a change of tariff that we have planned."`
	EndAsked        calendar.Date `json:"end_asked,omitzero" jsonschema:"The last day that a termination names."`
	EndEarliest     calendar.Date `json:"end_earliest,omitzero" jsonschema:"The earliest that the contract allows, as the contract system works it out."`
}

// A Component is the supply of one commodity.
type Component struct {
	Sparte  string        `json:"sparte" enum:"strom gas" jsonschema:"The commodity."`
	State   string        `json:"state" enum:"angemeldet active refused ended" jsonschema:"Where its registration stands."`
	Since   calendar.Date `json:"since" jsonschema:"Since when."`
	Refusal string        `json:"refusal,omitzero" jsonschema:"The grid operator's code."`
}

var contracts = sp.Describe[Contract](sp.Kind{Name: "supply_contract", Key: "vertrag_id", About: "A contract with a customer.", Personal: true, Lasting: true})

// Vertragd watches a contract from its registration to its end.
func Vertragd() *sp.Specialist {
	s := sp.New(contracts, sp.Profile{
		Slug: "vertragd", Name: "Contracts", Goal: "Let no contract stick in its registration, run out unseen or change against its terms.",
		Arm: sp.LF, Desk: sp.CustomerService, Window: "2WT",
		Events:  []string{"de.vertrag.updated", "de.vertrag.ablauf.ankuendigung", "de.vertrag.preisaenderung.ankuendigung", "de.mako.aperak.rejected", "de.mako.process.failed"},
		Advice:  sp.Text{English: "Correct the contract or its registration, and tell the customer.", German: "Korrigieren Sie den Vertrag oder seine Anmeldung und informieren Sie den Kunden."},
		Example: `{"components": [{"sparte": "strom", "state": "angemeldet", "since": "2026-10-13"}], "auto_renewal": true}`,
	})
	var (
		patience = map[string]*sp.Limit{
			"strom": s.Ours("strom_werktage", "5", "How long a registration for Strom may take."),
			"gas":   s.Ours("gas_werktage", "10", "The same for Gas."),
		}
		expiry = s.Ours("expiry_days", "30", "How long before its end a contract that does not renew is raised.")
	)
	refused := func(is func(code string) bool) func(*Contract, sp.Clock) sp.Verdict {
		return func(c *Contract, _ sp.Clock) sp.Verdict {
			return sp.Among("components", c.Components, func(p Component) bool { return p.State == "refused" && is(strings.ToUpper(p.Refusal)) })
		}
	}
	s.Check("REGISTRATION_STUCK", 55, "A registration has had no answer for too long", "Eine Anmeldung blieb zu lange ohne Antwort",
		func(c *Contract, now sp.Clock) sp.Verdict {
			return sp.Among("components", c.Components, func(p Component) bool {
				return p.State == "angemeldet" && now.Over(now.Add(p.Since, patience[p.Sparte].N()))
			})
		})
	s.Check("WRONG_GRID", 60, "The location is not in that operator's grid", "Die Lokation liegt nicht im Netz dieses Betreibers",
		refused(func(code string) bool { return code == "A02" }))
	s.Check("SUPPLIER_UNKNOWN", 70, "The grid operator does not know us as a supplier", "Der Netzbetreiber kennt uns nicht als Lieferanten",
		refused(func(code string) bool { return code == "A05" }))
	s.Check("REFUSED", 55, "A registration was refused for another reason", "Eine Anmeldung wurde aus anderem Grund abgelehnt",
		refused(func(code string) bool { return code != "A02" && code != "A05" }))
	s.Check("EXPIRING", 40, "The contract ends and does not renew", "Der Vertrag endet und verlängert sich nicht",
		func(c *Contract, now sp.Clock) sp.Verdict {
			supplied := slices.ContainsFunc(c.Components, func(p Component) bool { return p.State == "active" })
			return sp.When(supplied && !c.Renews && !c.Until.IsZero() && c.EndAsked.IsZero() && now.Begun(c.Until.AddDays(-expiry.N())), "ends_on", c.Until).By(sp.End(c.Until))
		})
	s.Check("CHANGE_IN_GUARANTEE", 80, "A change of tariff falls within the price guarantee", "Ein Tarifwechsel fällt in die Preisgarantie",
		func(c *Contract, _ sp.Clock) sp.Verdict {
			return sp.When(!c.ChangeOn.IsZero() && !c.GuaranteedUntil.Before(c.ChangeOn), "tariff_change_on", c.ChangeOn, "guaranteed_until", c.GuaranteedUntil)
		})
	s.Check("END_TOO_EARLY", 45, "A termination names a day before the earliest one", "Eine Kündigung nennt einen Tag vor dem frühestmöglichen",
		func(c *Contract, _ sp.Clock) sp.Verdict {
			if !c.EndAsked.IsZero() && c.EndEarliest.IsZero() {
				return sp.Lacks("end_earliest")
			}
			return sp.When(!c.EndAsked.IsZero() && c.EndAsked.Before(c.EndEarliest), "end_asked", c.EndAsked, "end_earliest", c.EndEarliest)
		})
	return s.Specialist
}
