package api

import (
	"context"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/report/crew"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

type displayPage = body[client.Page[client.Setting]]

type settingInput struct {
	Name string `path:"name" enum:"start_view,page_size"`
}

func (s *Server) crewRoutes() {
	route(s, "GET /v1/crew", policy.ReadAgent, operation("get-crew", "Read what people have made of the improvement crew's proposals, and its tiers"), s.crew)
	route(s, "GET /v1/display", policy.ReadCase, operation("list-display", "List the inbox's display settings"),
		func(ctx context.Context, _ policy.Principal, _ *struct{}) (*displayPage, error) {
			return s.display(ctx)
		})
	route(s, "POST /v1/display/{name}/undo", policy.HaltAgent, operation("undo-display", "Take back what the crew has applied to a setting"),
		func(ctx context.Context, who policy.Principal, in *settingInput) (*displayPage, error) {
			if err := crew.Undo(ctx, s.DB, who, in.Name); err != nil {
				return nil, err
			}
			return s.display(ctx)
		})
	route(s, "GET /v1/display/journal", policy.ReadJournal, operation("get-display-journal", "Read the chain of the display settings"),
		func(ctx context.Context, _ policy.Principal, _ *struct{}) (*body[client.Journal], error) {
			_, head, err := crew.Display(ctx, s.DB, agents.Off)
			if err != nil {
				return nil, err
			}
			return s.journal(ctx, crew.DisplayChain, head)
		})
	improving(s, "POST /v1/improvements/{id}/pull-request", policy.DraftChange, operation("link-pull-request", "Put a pull request on an improvement's timeline"),
		func(ctx context.Context, who policy.Principal, in *onID[client.PullRequest]) (string, error) {
			return in.ID, s.Workshop.Link(ctx, who, in.ID, in.Body.URL)
		})
}

func (s *Server) tiers() agents.Tiers { return s.Agents.Now().Find(agents.Crew).Line() }

func (s *Server) display(ctx context.Context) (*displayPage, error) {
	all, _, err := crew.Display(ctx, s.DB, s.tiers().Display)
	page := client.Page[client.Setting]{Items: make([]client.Setting, len(all))}
	for i, set := range all {
		page.Items[i] = client.Setting{Name: set.Name, Value: set.Value}
		if a := set.Last; a.Step != "" {
			page.Items[i].Last = &client.Adjustment{Step: string(a.Step), Value: a.Value, Why: a.Why, By: client.Person{ID: a.By.ID, Name: a.By.Name}, At: a.At}
		}
	}
	return answer(page, err)
}

func (s *Server) crew(ctx context.Context, _ policy.Principal, _ *struct{}) (*body[client.Crew], error) {
	fates, whole, err := crew.Fates(ctx, s.DB)
	if err != nil {
		return nil, err
	}
	tiers := s.tiers()
	view := client.Crew{
		Whole: whole, People: []client.Signatory{}, Proposals: []client.Fate{},
		Tiers: client.Tiers{Display: string(tiers.Display), Files: append([]string{}, tiers.Files...)},
	}
	counts := map[string]*int{"signed": &view.Signed, "declined": &view.Declined, "ignored": &view.Ignored, "waiting": &view.Waiting}
	for _, f := range fates {
		*counts[f.State]++
		by := peoplePage(f.By).Items
		view.Proposals = append(view.Proposals, client.Fate{
			Case: f.Case.ID, Summary: f.Case.Finding.Summary, Pattern: string(f.Pattern), State: f.State, By: by, OpenedAt: f.Case.OpenedAt, Seconds: int(f.Took.Seconds()),
		})
		for _, person := range by {
			i := slices.IndexFunc(view.People, func(p client.Signatory) bool { return p.ID == person.ID })
			if i < 0 {
				i, view.People = len(view.People), append(view.People, client.Signatory{Person: person})
			}
			if f.State == "signed" {
				view.People[i].Signed++
			} else {
				view.People[i].Declined++
			}
		}
	}
	return answer(view, nil)
}
