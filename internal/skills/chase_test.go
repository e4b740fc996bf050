package skills_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/mail"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

type mailbox struct {
	sent []mail.Message
	err  error
}

func (m *mailbox) Send(_ context.Context, message mail.Message) error {
	m.sent = append(m.sent, message)
	return m.err
}

func (m *mailbox) connect(c *mako.Site) { c.Mail = m }

func configureAddress(c *mako.Site) { c.Addresses = map[string]string{grid: "desk@grid.example"} }

// introduce ingests the grid operator's PARTIN, and our answer to it.
func (s *site) introduce(reference string, at time.Time, email string) {
	s.t.Helper()
	p := inbound(partin(reference, at))
	p.Email = email
	s.ingest(p.Bytes(), aperak(p, at))
}

func (s *site) preview(call *skill.Call) connector.Preview {
	s.t.Helper()
	preview, err := s.agent.Tool(call.Tool).Preview(s.t.Context(), call.Arguments)
	must(s.t, err)
	return preview
}

func TestTheAddressComesFromTheLatestPARTINOrTheConfiguration(t *testing.T) {
	for want, configure := range map[string]func(*mako.Site){"new@grid.example": func(*mako.Site) {}, "desk@grid.example": configureAddress} {
		s := newSite(t, configure)
		s.introduce("P2", minute(-10), "new@grid.example")
		s.introduce("P1", minute(-20), "old@grid.example")
		s.ingest(utilmd("U1", monday).Bytes())
		wantText(t, s.preview(s.want(minute(45), "unanswered U1: act chase").Remedy).Content, "\nTo: "+want+"\n")
	}
}

func TestWithoutAnAddressAPersonAsks(t *testing.T) {
	s, ours, test := newSite(t, new(mailbox).connect), partin("P1", monday), inbound(partin("P2", monday))
	ours.Email, test.Email, test.Test = "mako@bkv.example", "test@grid.example", true
	s.ingest(ours.Bytes(), test.Bytes())
	wantText(t, s.want(nextWeek, "unanswered P1: person").Advice, "No mail address is known")
}

func TestTheMailThatIsPreviewedIsTheMailThatIsSent(t *testing.T) {
	box := &mailbox{}
	s := newSite(t, box.connect, configureAddress)
	s.ingest(utilmd("U1", monday, malo1).Bytes())
	call := s.want(nextWeek, "unanswered U1: act chase").Remedy
	want := mail.Message{
		From: "mako@bkv.example", To: "desk@grid.example", ID: "key", Subject: "Fehlende APERAK zur Übertragungsdatei U1",
		Body: `Guten Tag,

am 14.12.2026 um 09:00 Uhr haben wir die Übertragungsdatei U1 (UTILMD) an Ihre MP-ID 9900000000029 gesendet.
Die APERAK dazu war am 14.12.2026 um 09:45 Uhr fällig und liegt uns nicht oder nicht für alle Vorgänge vor.

Bitte senden Sie die Antwort, oder teilen Sie uns mit, falls die Datei Sie nicht erreicht hat.

Freundliche Grüße
Marktkommunikation, MP-ID 9900000000011
`,
	}
	plan := s.preview(call)
	wantText(t, plan.Content, want.From, want.To, want.Subject, want.Body)

	stale := connector.Preview{Targets: plan.Targets, Content: plan.Content + "PS"}
	if _, err := s.mako.Chase.Execute(t.Context(), "key", connector.ExecuteRequest{Arguments: call.Arguments, Plan: stale}); !errors.Is(err, connector.ErrPlanChanged) {
		t.Errorf("another plan gave %v", err)
	}
	_, err := s.mako.Chase.Execute(t.Context(), "key", connector.ExecuteRequest{Arguments: call.Arguments, Plan: plan})
	must(t, err)
	if diff := cmp.Diff([]mail.Message{want}, box.sent); diff != "" {
		t.Error(diff)
	}

	effect, err := s.mako.Chase.Effect(call.Arguments, connector.Receipt{SentAt: berlin("2026-12-23 09:00")})
	must(t, err)
	wantTime(t, "the end of the partner's two Werktage", effect.AnswerDue, berlin("2026-12-30 00:00"))
}

func TestTheMailAfterCONTRL23AsksForRegistration(t *testing.T) {
	s := newSite(t, configureAddress)
	s.ingest(contrl(partin("P1", monday), minute(5), "23"))
	s.want(nextWeek, "rejected P1 23: wait resend", "not_registered P1 23: act chase")
	plan := s.preview(s.sweep(nextWeek)[1].Finding.Remedy)
	wantText(t, plan.Content, "Subject: Bitte richten Sie unsere MP-ID "+us+" ein", "Übertragungsdatei P1", "CONTRL-Code 23")
	if diff := cmp.Diff([]string{us + ":" + grid}, plan.Targets); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedMailSaysWhetherItMayHaveGoneOut(t *testing.T) {
	for cause, want := range map[error]error{mail.ErrNotSent: connector.ErrNotSent, mail.ErrRefused: connector.ErrRefused, io.ErrUnexpectedEOF: nil} {
		box := &mailbox{err: cause}
		s := newSite(t, box.connect, configureAddress)
		s.ingest(utilmd("U1", monday).Bytes())
		call := s.want(nextWeek, "unanswered U1: act chase").Remedy
		_, err := s.mako.Chase.Execute(t.Context(), "key", connector.ExecuteRequest{Arguments: call.Arguments, Plan: s.preview(call)})
		certain := errors.Is(err, connector.ErrNotSent) || errors.Is(err, connector.ErrRefused)
		if !errors.Is(err, cause) || certain != (want != nil) || certain && !errors.Is(err, want) || len(box.sent) != 1 {
			t.Errorf("%v gave %v after %d attempts", cause, err, len(box.sent))
		}
	}
}

func TestToolsHaveTheirPoliciesAndSayWhatTheyLack(t *testing.T) {
	byTerms := map[string][]string{}
	for _, s := range newSite(t).skills {
		for _, tool := range s.Tools {
			if terms := string(tool.Policy) + ", " + tool.Missing; !slices.Contains(byTerms[terms], tool.Name) {
				byTerms[terms] = append(byTerms[terms], tool.Name)
			}
		}
	}
	equal(t, "the tools", byTerms, map[string][]string{
		"four_eyes, connector":    {"resend", "resend_noted", "send_partin", "assign"},
		"one_person, connector":   {"acknowledge", "stop_service"},
		"one_person, mail server": {"chase", "notify_customer", "first_contact", "remind", "inform", "request_master_data", "chase_activation", "enquire_biko", "request_correction"},
		"one_person, ":            {"set_deferral", "set_exception", "set_follow_up", "set_contact_address", "log_note", "set_resend_note", "set_contract_state"},
	})
}
