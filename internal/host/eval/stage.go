package eval

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/mail/smtp"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// The deployment's own policies have no say, since none of its data is sent.
const permit = `@id("evaluation") permit (principal, action == Action::"model.send", resource) when { context.class == "partner_text" };`

// A stage is the site at which the stories happen. Each has partners of its own.
type stage struct {
	door                  *admission.Door
	office                *counsel.Office
	planner, investigator *agents.Agent
	addresses             map[string]string
}

func newStage(t table.Table, m Models) (*stage, error) {
	s := &stage{addresses: map[string]string{}}
	// A remedy is an option only at a site that has a way to carry it out. No remedy is ever previewed or sent here.
	all := skills.All(mako.New(mako.Site{
		Self: []string{self}, Calendar: calendar.New(), ObjectKey: []byte("evaluation"),
		Market: &connector.Client{}, Mail: &smtp.Client{}, Addresses: s.addresses,
	}), skills.Settings{})
	bundled, err := skills.Definitions(nil)
	if err != nil {
		return nil, err
	}
	d, err := agents.Parse(bundled["mako-exception-handler"], []byte("{mode: planned, data_class: partner_text}"))
	if err != nil {
		return nil, err
	}
	if s.planner, err = agents.New(d, all); err != nil {
		return nil, err
	}
	d.Mode = agents.Investigating
	if s.investigator, err = agents.New(d, all); err != nil {
		return nil, err
	}
	policies, err := policy.Load(policy.File{Name: "evaluation", Text: []byte(permit)})
	db, names := &store.DB{Table: t, Clock: func() time.Time { return now }}, d.Models.OrDefault()
	s.door = &admission.Door{DB: db, Skills: all, Agents: &agents.Live{DB: db}}
	s.office = &counsel.Office{DB: db, Policy: policies, Models: map[string]*counsel.Model{names.Planning: m.Planning, names.Reading: m.Reading}}
	return s, err
}

// play takes a story's files in, and has the checks make a question of them.
func (s *stage) play(ctx context.Context, st story) (Scenario, error) {
	a := s.planner
	if st.task == inquiry.Investigate {
		a = s.investigator
	}
	r := s.office.Rehearse(a)
	for range max(st.partners, 1) {
		partner := mpid(len(s.addresses))
		s.addresses[partner] = "mako@partner.example"
		subjects, err := s.admit(ctx, st.with(partner))
		if err != nil {
			return Scenario{}, err
		}
		for _, subject := range append(subjects, mako.Link{Sender: self, Receiver: partner}.Partner()) {
			look, err := a.Look(ctx, s.office.DB, subject, now)
			if err != nil {
				return Scenario{}, err
			}
			for _, v := range look.Verdicts {
				if v.Unknown != nil {
					return Scenario{}, v.Unknown
				}
				if v.Finding != nil && v.Finding.Brief != nil {
					r.Add(subject, v)
				}
			}
		}
	}
	dossiers := slices.DeleteFunc(r.Dossiers(), func(d inquiry.Dossier) bool { return d.Task != st.task || len(d.Openings()) != 1 })
	if len(dossiers) != 1 {
		return Scenario{}, fmt.Errorf("the checks make %d questions of it, and not one", len(dossiers))
	}
	return Scenario{Name: st.name, Right: st.right, Dossier: &dossiers[0], rehearsal: r}, nil
}

// admit returns each file as the subject of an exchange. That of an answer has no findings.
func (s *stage) admit(ctx context.Context, files [][]byte) (subjects []facts.Subject, _ error) {
	for _, file := range files {
		ic, err := edifact.Read(bytes.NewReader(file), edifact.Visitor{})
		if err != nil {
			return nil, err
		}
		parcel, err := s.door.OpenFile(bytes.NewReader(file), admission.Delivery{Producer: "evaluation", ReceivedAt: ic.Prepared})
		if err != nil {
			return nil, err
		}
		if _, err := s.door.Admit(ctx, parcel); err != nil {
			return nil, err
		}
		subjects = append(subjects, mako.Ref{Link: mako.Link{Sender: ic.Sender.ID, Receiver: ic.Receiver.ID}, Reference: ic.Reference}.Subject())
	}
	return subjects, nil
}
