package api

import (
	"context"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *Server) memoryRoutes() {
	route(s, "GET /v1/memories", policy.ReadCase, operation("list-memories", "List the notes that models keep on subjects, the newest first"), s.listMemories)
	route(s, "POST /v1/memories/{id}/forget", policy.WorkCase, operation("forget", "Erase a model's note"), s.forget)
}

func (s *Server) listMemories(ctx context.Context, _ policy.Principal, in *Paging) (*body[client.Page[client.Memory]], error) {
	docs, next, err := counsel.Memories(ctx, s.DB, in.Cursor, in.Limit)
	page := client.Page[client.Memory]{Items: make([]client.Memory, len(docs)), Next: next}
	for i, doc := range docs {
		page.Items[i] = memoryView(&doc.Value)
	}
	return answer(page, err)
}

func (s *Server) forget(ctx context.Context, who policy.Principal, in *ByID) (*body[client.Memory], error) {
	var m *counsel.Memory
	err := s.acting(ctx, who, policy.WorkCase, "forget", func(as policy.Principal) (err error) {
		m, err = s.Desk.Forget(ctx, as, in.ID)
		return err
	})
	if err != nil {
		return nil, err
	}
	return answer(memoryView(m), nil)
}

// memoryOn spares the read for a case that no model has had to do with, of an agent without memory.
func (s *Server) memoryOn(ctx context.Context, c *cases.Case) (*client.Memory, error) {
	if a, err := s.Agents.Now().Catalog.Get(c.Agent); c.Counsel == nil && (err != nil || !a.Memory) {
		return nil, nil //nolint:nilerr // a case about Klärfall itself has no agent
	}
	m, err := counsel.Recall(ctx, s.DB, c.Agent, c.Subject)
	if m == nil {
		return nil, err
	}
	return new(memoryView(m)), nil
}

func memoryView(m *counsel.Memory) client.Memory {
	return client.Memory{ID: m.ID(), Agent: m.Agent, Subject: client.Subject(m.Subject), Text: m.Text, Case: m.Case, Run: m.Run, At: m.At}
}
