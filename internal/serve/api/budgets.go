package api

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

type budgetsInput struct {
	Month string `query:"month" pattern:"^([0-9]{4}-(0[1-9]|1[0-2]))?$" patternDescription:"a month such as 2027-01" doc:"By default the current one, in UTC."`
}

func (s *Server) budgets(ctx context.Context, _ policy.Principal, in *budgetsInput) (*body[client.Budgets], error) {
	month := cmp.Or(budgets.Month(in.Month), budgets.MonthOf(s.DB.Now()))
	ledger, err := budgets.Read(ctx, s.DB, month)
	view := client.Budgets{
		Month: string(month), Agents: []client.Budget{},
		Deployment: client.Budget{Spent: costView(ledger.Total()), Limit: limitView(s.Counsel.Budget)},
	}
	limits := map[string]*client.Limit{}
	for slug := range ledger.Agents {
		limits[slug] = nil
	}
	for _, a := range s.Agents.All() {
		if _, spent := limits[a.Slug]; spent || s.Counsel.Model(a, inquiry.Planning) != nil {
			limits[a.Slug] = limitView(a.Budget.Month)
		}
	}
	for _, slug := range slices.Sorted(maps.Keys(limits)) {
		view.Agents = append(view.Agents, client.Budget{Agent: slug, Spent: costView(ledger.Agents[slug]), Limit: limits[slug]})
	}
	return answer(view, err)
}

func costView(a budgets.Amount) client.Cost {
	return client.Cost{Tokens: a.Tokens, USD: a.USD.Dollars()}
}

func limitView(l budgets.Limit) *client.Limit {
	view := &client.Limit{Tokens: l.Tokens}
	if l.USD != nil {
		view.USD = new(l.USD.Dollars())
	}
	return view
}
