// Package acknowledgements is the skill that keeps every exchange acknowledged:
// it finds what was rejected, what was never answered, and what we still owe
// an answer to. All scores are ours.
package acknowledgements

import (
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// The deadlines that an agent can have triggers for.
const (
	// ClockAnswer is the partner's deadline for answering us.
	ClockAnswer = "answer_due"
	// ClockAck is ours for answering the partner.
	ClockAck = "ack_due"
)

type checks struct{ *mako.Mako }

// New returns the skill.
func New(m *mako.Mako) skill.Skill {
	c := checks{m}
	return skill.Skill{
		Name:  "acknowledgements",
		Folds: []*skill.Fold{m.Fold},
		Checks: []skill.Check{
			awaiting(feed.Received, m.Check("rejected", "", c.rejected)),
			mako.Exceptable(awaiting(feed.Received, m.Check("unanswered", ClockAnswer, c.unanswered))),
			awaiting(feed.Sent, m.Check("ack_due", ClockAck, c.ackDue)),
			m.Check("reference_reused", "", c.referenceReused),
			m.Check("unclear_answer", "", c.unclearAnswer),
			{Name: "unknown_version", Subject: mako.SubjectFormat, Run: c.unknownVersion},
		},
		Tools:  []*skill.Tool{acknowledge(m), resend(m, connector.ToolResend), resend(m, resendNoted), m.Chase},
		Fields: mako.Fields,
		Reads:  m.Reads,
		Guard:  m.Guard,
		Gauge:  skill.Gauge{Subject: mako.SubjectExchange, Run: c.gauge},
		Dates:  formatChanges,
	}
}

func awaiting(files feed.Direction, check skill.Check) skill.Check {
	check.Awaits = files
	return check
}
