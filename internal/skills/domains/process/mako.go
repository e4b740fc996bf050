package process

import (
	"cmp"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/deadline"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Mako says why a process has failed or stands still.
func Mako() *sp.Specialist {
	s := sp.New(processes, sp.Profile{
		Slug: "mako", Name: "Failed processes", Goal: "Say why a market process has failed, and look at our own side before blaming the partner.",
		Arm: sp.Common, Desk: sp.Marktkommunikation, Window: "1WT", Events: []string{failed, timedOut, rejected, completed}, Example: exampleProcess,
		Advice: sp.Text{English: "Remove the cause in the market system, and start the process again.", German: "Beheben Sie die Ursache im Marktsystem und starten Sie den Prozess neu."},
	})
	// silent also returns the end of the APERAK's period.
	silent := func(p *Process, now sp.Clock) (bool, time.Time) {
		r := deadline.Receipt{Sparte: deadline.Strom, Type: strings.ToUpper(p.Type), PIDs: []string{p.PID}, At: p.BegunAt}
		if p.Sparte == "gas" {
			r.Sparte = deadline.Gas
		}
		duty, owed := deadline.Rejection(now.Calendar, r)
		return owed && p.open() && p.APERAK == "none" && now.Passed(duty.Due), duty.Due
	}

	s.Check("NEGATIVE_APERAK", 60, "The partner has rejected the message", "Der Partner hat die Nachricht abgelehnt",
		func(p *Process, _ sp.Clock) sp.Verdict {
			return sp.When(p.open() && p.APERAK == "negative", "reason", cmp.Or(p.Reason, "-"))
		})
	s.Check("NEVER_SENT", 75, "The message has not left our own outbox", "Die Nachricht hat unseren Postausgang nicht verlassen",
		func(p *Process, now sp.Clock) sp.Verdict {
			late, _ := silent(p, now)
			return sp.When(p.open() && p.Outbox == "dead_letter" || p.Outbox == "queued" && late, "outbox", p.Outbox)
		})
	s.Check("PARTNER_SILENT", 45, "The partner's APERAK is overdue", "Die APERAK des Partners ist überfällig",
		func(p *Process, now sp.Clock) sp.Verdict {
			late, due := silent(p, now)
			return sp.When(late && p.Outbox == "delivered" && p.Sparte == "strom", "due", due) // in Gas, silence is consent
		})
	s.Check("PID_UNSUPPORTED", 70, "The format version in force lacks the PID", "Die geltende Formatversion kennt den Prüfidentifikator nicht",
		func(p *Process, _ sp.Clock) sp.Verdict { return sp.When(p.open() && !p.Supported, "pid", p.PID) })
	s.Check("MASTER_DATA_MISSING", 55, "Master data or the grid contract is missing", "Stammdaten oder der Netznutzungsvertrag fehlen",
		func(p *Process, _ sp.Clock) sp.Verdict {
			return sp.When(p.open() && (!p.MasterData || !p.Contract), "master_data", p.MasterData, "nb_contract", p.Contract)
		})
	s.Check("CAUSE_UNKNOWN", 50, "The process has failed for none of the known causes", "Der Prozess ist aus keinem bekannten Grund gescheitert",
		func(p *Process, now sp.Clock) sp.Verdict {
			late, _ := silent(p, now)
			explained := p.APERAK == "negative" || p.Outbox == "dead_letter" || late && (p.Sparte == "strom" || p.Outbox == "queued")
			return sp.When(p.State == "failed" && !explained && p.Supported && p.MasterData && p.Contract)
		})
	return s.Specialist
}

func (p *Process) open() bool { return p.State != "completed" }
