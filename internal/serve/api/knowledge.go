package api

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/knowledge"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/report/german"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// InLanguage chooses the language of an answer.
type InLanguage struct {
	Language string `query:"language" pattern:"^(en|de)?$" example:"de" doc:"en, which is the default, or de."`
}

// say translates what Klärfall has written in English.
func (l InLanguage) say(english string) string {
	if l.Language == "de" {
		return german.Text(english)
	}
	return english
}

type pageInput struct {
	InLanguage
	Slug string `path:"slug" maxLength:"64" example:"aperak-z29"`
}

func (s *Server) knowledgeRoutes() {
	route(s, "GET /v1/knowledge", policy.ReadCase, operation("list-knowledge", "List the pages on processes and codes"),
		func(_ context.Context, _ policy.Principal, in *InLanguage) (*body[client.Page[client.KnowledgePage]], error) {
			var page client.Page[client.KnowledgePage]
			for _, p := range knowledge.Open().Pages {
				page.Items = append(page.Items, pageView(&p, *in))
			}
			for _, p := range s.prompts() {
				page.Items = append(page.Items, p.page())
			}
			return answer(page, nil)
		})
	route(s, "GET /v1/knowledge/{slug}", policy.ReadCase, operation("get-knowledge", "Read one of them"),
		func(ctx context.Context, _ policy.Principal, in *pageInput) (*body[client.KnowledgePage], error) {
			for _, p := range s.prompts() {
				if p.page().Slug == in.Slug {
					return s.readPrompt(ctx, p)
				}
			}
			p := knowledge.Open().Find(func(p knowledge.Page) bool { return p.Slug == in.Slug })
			if p == nil {
				return nil, fmt.Errorf("page %q: %w", in.Slug, store.ErrNotFound)
			}
			return answer(pageView(p, in.InLanguage), nil)
		})
}

func pageView(p *knowledge.Page, in InLanguage) client.KnowledgePage {
	view := client.KnowledgePage{Slug: p.Slug, Code: p.Code, Kinds: p.Kinds, Title: p.English.Title}
	if in.Language == "de" && p.German.Title != "" {
		view.Title, view.Text = p.German.Title, p.German.Text
	} else {
		for _, paragraph := range p.English.Text {
			view.Text = append(view.Text, in.say(paragraph))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Checked)) {
		view.Sources = append(view.Sources, client.KnowledgeSource(knowledge.Open().Sources[name]))
	}
	return view
}

// meanings has none for a specialist's own codes, which its explanation spells out.
func meanings(f *skill.Finding) []client.Meaning {
	codes := f.Codes
	if f.Category == specialist.Category {
		codes = nil
	}
	all := make([]client.Meaning, len(codes))
	for i, code := range codes {
		all[i].Code = code
		if p := knowledge.Open().OfCode(code); p != nil {
			all[i].Meaning, all[i].Page = p.English.Text[0], p.Slug
		}
	}
	return all
}

// pageOn returns the slug of the page that explains a kind of case, or "".
func pageOn(kind string) string {
	if p := knowledge.Open().Find(func(p knowledge.Page) bool { return slices.Contains(p.Kinds, kind) }); p != nil {
		return p.Slug
	}
	return ""
}
