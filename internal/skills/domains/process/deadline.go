package process

import (
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// DeadlineAlert watches the window for a process's business answer, which is apart from that for its APERAK.
func DeadlineAlert() *sp.Specialist {
	s := sp.New(processes, sp.Profile{
		Slug: "deadline-alert", Name: "Process deadlines", Goal: "Warn before the answer window of a market process closes.",
		Arm: sp.Common, Desk: sp.Marktkommunikation, Window: "30m", Events: []string{"de.obs.deadline.approaching", failed, timedOut, completed}, Example: exampleProcess,
		Advice: sp.Text{English: "Have the process answered in the market system now.", German: "Lassen Sie den Prozess jetzt im Marktsystem beantworten."},
	})
	const basis = "BK6-24-174"
	var (
		warning  = s.Ours("warning_minutes", "120", "The time left from which it warns.")
		critical = s.Ours("critical_minutes", "30", "The time left from which it is critical.")
		gpkeHour = s.Claimed("gpke_anmeldung_hour", "11", basis, "The hour of the next Werktag by which a GPKE Anmeldung is answered.")
		werktage = map[string]*sp.Limit{
			"gas_anmeldung":     s.Claimed("gas_anmeldung_werktage", "4", basis, "For a Gas Anmeldung."),
			"wim_kuendigung":    s.Claimed("wim_kuendigung_werktage", "3", basis, "For a WiM Kündigung. Which WiM period is whose is our reading."),
			"wim_anmeldung":     s.Claimed("wim_anmeldung_werktage", "5", basis, "For a WiM Anmeldung."),
			"wim_ende":          s.Claimed("wim_ende_werktage", "7", basis, "For the end of a metering operation."),
			"wim_verpflichtung": s.Claimed("wim_verpflichtung_werktage", "1", basis, "For a Verpflichtungsanfrage."),
		}
	)
	// stage is a hit from one time before the deadline until another, or for good.
	stage := func(from, until *sp.Limit) func(*Process, sp.Clock) sp.Verdict {
		return func(p *Process, now sp.Clock) sp.Verdict {
			due, begun := p.DueAt, calendar.DateOf(p.BegunAt)
			switch {
			case !p.open():
				return sp.Verdict{}
			case !due.IsZero():
			case p.Family == "":
				return sp.Lacks("due_at")
			case p.Family == "gpke_anmeldung":
				due = now.Add(begun, 1).At(gpkeHour.N(), 0)
			default:
				due = sp.End(now.Add(begun, werktage[p.Family].N()))
			}
			reached := func(lead *sp.Limit) bool { return now.Passed(due.Add(-lead.Of(time.Minute))) }
			return sp.When(reached(from) && (until == nil || !reached(until)), "due", due).By(due)
		}
	}
	none := &sp.Limit{}
	s.Check("BREACH", 95, "The answer window has closed", "Die Antwortfrist ist abgelaufen", stage(none, nil))
	s.Check("CRITICAL", 85, "The answer window is about to close", "Die Antwortfrist läuft gleich ab", stage(critical, none))
	s.Check("WARNING", 50, "The answer window closes soon", "Die Antwortfrist läuft bald ab", stage(warning, critical))
	return s.Specialist
}
