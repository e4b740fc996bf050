package api

import (
	"context"

	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/serve/figures"
)

type analyticsInput struct {
	Agent string `query:"agent" maxLength:"64" doc:"A slug. By default all agents, with the cases about Klärfall itself."`
	Weeks int    `query:"weeks" minimum:"1" maximum:"106" default:"12"`
}

type rankingInput struct {
	By    string `query:"by" enum:"partner,kind,code,agent" default:"partner"`
	Month string `query:"month" pattern:"^(20[0-9]{2}-(0[1-9]|1[0-2]))?$" patternDescription:"a month such as 2027-01" doc:"By default the current one, in Berlin."`
}

func (s *Server) analyticsRoutes() {
	reader := figures.Reader{DB: s.DB, Agents: s.Agents}
	route(s, "GET /v1/analytics", policy.ReadAnalytics, operation("get-analytics", "Read the figures of the last weeks"),
		func(ctx context.Context, _ policy.Principal, in *analyticsInput) (*body[client.Analytics], error) {
			return answer(reader.Weekly(ctx, in.Agent, in.Weeks))
		})
	route(s, "GET /v1/analytics/ranking", policy.ReadAnalytics, operation("get-ranking", "Rank by how long the cases of a month were open"),
		func(ctx context.Context, _ policy.Principal, in *rankingInput) (*body[client.Chart], error) {
			return answer(reader.Ranking(ctx, in.By, in.Month))
		})
}
