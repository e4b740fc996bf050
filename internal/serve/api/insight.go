package api

import (
	"context"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// factsPage is ours.
const factsPage = 50

type factsInput struct {
	ByID
	Cursor string `query:"cursor" maxLength:"512"`
}

// insightRoutes show what lies behind a case, and what would follow from it.
func (s *Server) insightRoutes() {
	route(s, "GET /v1/cases/{id}/facts", policy.ReadCase, operation("list-facts", "List what events have said about a case's subject"), s.listFacts)
	route(s, "POST /v1/cases/{id}/preview", policy.WorkCase, operation("preview", "See the plan of a case's remedy or of an offer, and propose nothing"),
		func(ctx context.Context, who policy.Principal, in *onID[client.PreviewRequest]) (*body[client.Preview], error) {
			view := client.Preview{At: s.DB.Now()}
			err := s.acting(ctx, who, policy.WorkCase, "preview", func(as policy.Principal) error {
				plan, err := s.Desk.Preview(ctx, as, in.ID, in.Body.Tool, in.Body.Arguments)
				if err == nil {
					view.Plan, view.PlanHash = client.Plan(*plan), plan.Hash()
				}
				return err
			})
			return answer(view, err)
		})
}

func (s *Server) listFacts(ctx context.Context, _ policy.Principal, in *factsInput) (*body[client.Page[client.Fact]], error) {
	c, err := cases.Read(ctx, s.DB, in.ID)
	page := client.Page[client.Fact]{Items: []client.Fact{}}
	if err != nil || c.Erased {
		return answer(page, err)
	}
	for fact, err := range facts.NewReader(s.DB).Raw(ctx, facts.Range{Subject: c.Subject, After: in.Cursor}) {
		if err != nil {
			return nil, err
		}
		if len(page.Items) == factsPage {
			page.Next = page.Items[factsPage-1].Key
			break
		}
		page.Items = append(page.Items, client.Fact(fact))
	}
	return answer(page, nil)
}
