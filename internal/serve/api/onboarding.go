package api

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/onboarding"
)

const exampleMail = "From: mako@partner.example\r\nSubject: AW: [MP-ID 9900000000029] Aufnahme der Marktkommunikation\r\n\r\nWir haben Sie angelegt.\r\n"

func (s *Server) onboardingRoutes() {
	route(s, "POST /v1/mail", policy.PublishEvent, admitting("ingest-mail", "Deliver one mail that a partner has sent"),
		func(ctx context.Context, who policy.Principal, in *mailInput) (*admitted, error) {
			return s.deliver(ctx, who, s.Door.OpenMail, in.request, admission.Delivery{Source: in.Source})
		})
	s.takesFile("/v1/mail", "message/rfc822", exampleMail)
	route(s, "GET /v1/onboarding", policy.ReadPartner, operation("list-onboarding", "List the grid operators that are being onboarded"), s.listOnboarding)
	route(s, "GET /v1/replies/{id}", policy.ReadCase, operation("get-reply", "Read a partner's reply and its verdict"),
		func(ctx context.Context, _ policy.Principal, in *ByID) (*body[client.Reply], error) {
			return answer(s.reply(ctx, in.ID))
		})
	route(s, "POST /v1/replies/{id}/verdict", policy.WorkCase, operation("sort-reply", "Give a reply its verdict"),
		func(ctx context.Context, who policy.Principal, in *onID[client.Ruling]) (*body[client.Reply], error) {
			if err := onboarding.Rule(ctx, s.DB, s.Site, who, in.ID, in.Body.Verdict, strings.TrimSpace(in.Body.Partner)); err != nil {
				return nil, err
			}
			return answer(s.reply(ctx, in.ID))
		})
}

type mailInput struct {
	Raw
	Source string `query:"source" default:"api" maxLength:"200" doc:"The source that has brought it."`
}

// onboardingEnv sees replies as the agent that sorts them does.
func (s *Server) onboardingEnv() *skill.Env {
	for _, a := range s.Agents.All() {
		if a.Covers(onboarding.SubjectReply) {
			return a.Env(facts.NewReader(s.DB), s.DB.Now())
		}
	}
	return skill.NewEnv(facts.NewReader(s.DB), s.DB.Now(), nil)
}

func (s *Server) reply(ctx context.Context, id string) (client.Reply, error) {
	r, err := onboarding.ReadReply(ctx, s.onboardingEnv(), id)
	if err != nil {
		return client.Reply{}, err
	}
	view := replyView(r)
	view.Text = r.Text
	return view, nil
}

func replyView(r *onboarding.Reply) client.Reply {
	view := client.Reply{
		ID: r.ID, Partner: r.Partner, From: r.From, Subject: r.Subject, Date: r.Date, Attachments: r.Attachments,
		Verdict: r.Verdict.Name, Confidence: r.Verdict.Confidence, Quotation: r.Verdict.Quotation, By: r.Verdict.By, Person: r.Ruler(),
		Sorted: r.Sorted(), Pattern: r.Pattern.Name, Disagreement: r.Disagreement(),
	}
	if r.Answer != nil {
		view.Run, view.Setback = r.Answer.Run, r.Answer.Setback
	}
	return view
}

func (s *Server) listOnboarding(ctx context.Context, _ policy.Principal, in *Paging) (*body[client.Page[client.Onboarding]], error) {
	listed, more, err := facts.List(ctx, s.DB, []string{onboarding.SubjectOnboarding}, in.Cursor, in.Limit)
	if err != nil {
		return nil, err
	}
	page := client.Page[client.Onboarding]{Items: make([]client.Onboarding, len(listed))}
	if more {
		page.Next = listed[len(listed)-1].Position
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(10)
	for i, l := range listed {
		group.Go(func() (err error) {
			page.Items[i], err = s.onboardingView(ctx, l.Subject.ID)
			return err
		})
	}
	err = group.Wait()
	return answer(page, err)
}

func (s *Server) onboardingView(ctx context.Context, mpid string) (client.Onboarding, error) {
	env := s.onboardingEnv()
	p, err := onboarding.ReadProgress(ctx, env, s.Site, mpid)
	if err != nil {
		return client.Onboarding{}, err
	}
	supply, _ := p.Supply.MarshalText()
	view := client.Onboarding{
		Partner: mpid, Name: p.Name(), Stage: p.Stage(), SupplyFrom: string(supply), Replies: []client.Reply{}, PARTIN: delivered(p.PARTIN), ZOE: delivered(p.ZOE),
	}
	if n := len(p.Sent); n > 0 {
		view.WrittenAt = p.Sent[n-1].At
	}
	for _, r := range p.Replies {
		view.Replies = append(view.Replies, replyView(r))
	}
	followUp, err := mako.ReadEntry(ctx, env.Facts, mpid, mako.FollowUps, "")
	if followUp.Stands() {
		view.FollowUp = followUp.Until.String()
	}
	return view, err
}

func delivered(d onboarding.Delivery) string {
	switch {
	case d.Accepted:
		return "accepted"
	case d.At.IsZero():
		return "none"
	}
	return "sent"
}
