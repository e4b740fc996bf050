package api

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A prompt is one of another system's, granted as knowledge. People and outside agents read it, and no model of ours does.
type prompt struct{ server, name string }

func (s *Server) prompts() (all []prompt) {
	for _, server := range slices.Sorted(maps.Keys(s.Servers)) {
		for _, name := range s.Servers[server].Prompts {
			all = append(all, prompt{server, name})
		}
	}
	return all
}

// page has no text, so that a listing asks no server.
func (p prompt) page() client.KnowledgePage {
	return client.KnowledgePage{
		Slug: "mcp-" + p.server + "-" + canon.ID(8, p.name), Title: p.server + ": " + p.name, Server: p.server, Text: []string{}, Sources: []client.KnowledgeSource{},
	}
}

func (s *Server) readPrompt(ctx context.Context, p prompt) (*body[client.KnowledgePage], error) {
	text, err := s.Servers[p.server].Prompt(ctx, p.name)
	if err != nil {
		return nil, problemf(http.StatusBadGateway, "the server %s gives no usable answer: %v", p.server, err)
	}
	page := p.page()
	page.Text = append(page.Text, text...)
	return answer(page, nil)
}
