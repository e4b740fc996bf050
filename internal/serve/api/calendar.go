package api

import (
	"context"
	"fmt"
	"slices"
	"time"

	ics "github.com/arran4/golang-ical"
	"github.com/danielgtaylor/huma/v2"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// These numbers are ours.
const (
	// maxCalendarCases is how many open cases are searched for deadlines.
	maxCalendarCases = 2000
	// The feed keeps a week of the past, so that a date does not vanish as it passes.
	feedPast, feedDays = 7, 120
)

type calendarInput struct {
	InLanguage
	Days int `query:"days" minimum:"1" maximum:"366" default:"42"`
}

type download struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (s *Server) calendarRoutes() {
	route(s, "GET /v1/calendar", policy.ReadCase, operation("list-deadlines", "List the coming deadlines, of the market and of open cases"), s.deadlines)
	// A calendar program cannot sign in. So the feed has the market's dates alone, and nothing about a case or a partner.
	route(s, "GET /calendar.ics", policy.ReadService, operation("calendar-feed", "Subscribe to the market's deadlines"), s.calendarFeed)
	s.api.OpenAPI().Paths["/calendar.ics"].Get.Responses["200"].Content = map[string]*huma.MediaType{"text/calendar": {Schema: &huma.Schema{Type: "string"}}}
}

func (s *Server) marketDates(ctx context.Context, in InLanguage, from, until time.Time) ([]client.Deadline, error) {
	all := []client.Deadline{}
	for _, a := range s.Agents.All() {
		dates, err := a.Dates(ctx, s.DB, from, until)
		if err != nil {
			return nil, err
		}
		for _, d := range dates {
			if !slices.ContainsFunc(all, func(o client.Deadline) bool { return o.Name == d.Name && o.At.Equal(d.At) }) {
				all = append(all, client.Deadline{At: d.At, Title: in.say(d.Title), Agent: a.Slug, Name: d.Name, Page: d.Page})
			}
		}
	}
	return all, nil
}

func (s *Server) deadlines(ctx context.Context, _ policy.Principal, in *calendarInput) (*body[client.Deadlines], error) {
	now := s.DB.Now()
	until := now.AddDate(0, 0, in.Days)
	all, err := s.marketDates(ctx, in.InLanguage, now, until)
	if err != nil {
		return nil, err
	}
	open, next, err := cases.List(ctx, s.DB, "open", "", maxCalendarCases)
	for _, doc := range open {
		if c := &doc.Value; c.Finding.Due.After(now) && !c.Finding.Due.After(until) {
			all = append(all, client.Deadline{At: c.Finding.Due, Title: in.say(c.Finding.Summary), Agent: c.Agent, Name: c.Kind, Case: c.ID})
		}
	}
	slices.SortStableFunc(all, func(a, b client.Deadline) int { return a.At.Compare(b.At) })
	return answer(client.Deadlines{Items: all, Partial: next != ""}, err)
}

func (s *Server) calendarFeed(ctx context.Context, _ policy.Principal, in *InLanguage) (*download, error) {
	now := s.DB.Now()
	dates, err := s.marketDates(ctx, *in, now.AddDate(0, 0, -feedPast), now.AddDate(0, 0, feedDays))
	cal := ics.NewCalendarFor("Klärfall")
	cal.SetName("Klärfall")
	cal.SetRefreshInterval("PT12H")
	for _, d := range dates {
		e := cal.AddEvent(fmt.Sprintf("%s-%d@klaerfall", d.Name, d.At.Unix()))
		e.SetDtStampTime(now)
		e.SetSummary(d.Title)
		e.SetTimeTransparency(ics.TransparencyTransparent)
		if day := d.LastDay(); d.WholeDay() {
			e.SetAllDayStartAt(day.At(0, 0))
			e.SetAllDayEndAt(day.At(24, 0))
		} else {
			e.SetStartAt(d.At)
			e.SetEndAt(d.At)
		}
	}
	return &download{"text/calendar; charset=utf-8", []byte(cal.Serialize(ics.WithNewLineWindows))}, err
}
