// Package a2a lets other agents find ours and run them. A task is a run, so nothing
// is kept here, and each step is a call of the API under the caller's own token.
package a2a

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A Server serves routes that have the wildcard {slug}, behind a check of the token.
type Server struct {
	// API returns it as whoever has sent the request, and Base the address at which they reach us.
	API  func(*http.Request) *client.Client
	Base func(*http.Request) string
}

// Card serves that of an active agent.
func (s Server) Card(w http.ResponseWriter, r *http.Request) {
	a, err := s.API(r).Agent(r.Context(), r.PathValue("slug"))
	if err == nil && !a.Active {
		err = &client.Problem{Title: "Not Found", Status: http.StatusNotFound, Detail: "that agent is not active; /v1/agents lists those that are"}
	}
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(card(a.Agent, s.Base(r))) // fails only if the caller has gone
		return
	}
	problem, ok := errors.AsType[*client.Problem](err)
	if !ok {
		problem = &client.Problem{Title: "Internal Server Error", Status: http.StatusInternalServerError, Detail: "the agent could not be read; try again"}
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.Status)
	_ = json.NewEncoder(w).Encode(problem)
}

func card(a client.Agent, base string) *sdk.AgentCard {
	name := cmp.Or(a.Name, a.Slug)
	return &sdk.AgentCard{
		Name: name, Description: cmp.Or(a.Goal, name), Version: fmt.Sprintf("%d+%.12s", a.Version, a.Digest),
		SupportedInterfaces:  []*sdk.AgentInterface{sdk.NewAgentInterface(base+"/a2a/"+url.PathEscape(a.Slug), sdk.TransportProtocolJSONRPC)},
		DefaultInputModes:    []string{"application/json", "text/plain"},
		DefaultOutputModes:   []string{"application/json"},
		SecuritySchemes:      sdk.NamedSecuritySchemes{"oidc": sdk.HTTPAuthSecurityScheme{Scheme: "Bearer", BearerFormat: "JWT"}},
		SecurityRequirements: sdk.SecurityRequirementsOptions{{"oidc": {}}},
		Skills:               skillsOf(a, name),
	}
}

// skillsOf has none for an agent that only people can ask.
func skillsOf(a client.Agent, name string) []sdk.AgentSkill {
	switch {
	case a.Slug == agents.Crew:
		return []sdk.AgentSkill{{ID: "run", Name: "Run " + name, Tags: []string{"improvements"}, Description: "Reads the recent cases, and proposes improvements to people. Text is not read."}}
	case len(a.Checks) == 0:
		return []sdk.AgentSkill{}
	}
	return []sdk.AgentSkill{{
		ID: "run", Name: "Run " + name, Tags: a.Checks,
		Description: fmt.Sprintf("Runs the checks %s on recent subjects, and opens a case for each finding. A data part may hold subjects or since. Text is not read.",
			strings.Join(a.Checks, ", ")),
		Examples: []string{`{"since": "2026-12-01"}`},
	}}
}
