package api

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// inWords returns a record of a case's chain.
func inWords(r *journal.Record) (client.Activity, error) {
	e, err := cases.EntryOf(r)
	return client.Activity{Case: strings.TrimPrefix(r.Header.Chain, cases.Chain("")), Actor: e.By.ID, Moment: client.Moment{
		At: r.Header.Time, Kind: r.Header.Kind, By: e.By.String(), For: absentView(e.By), Text: e.Text, Reason: e.Reason,
		Status: string(e.Status), Proposal: e.Proposal, Run: e.Run,
	}}, err
}

func (s *Server) timeline(ctx context.Context, c *cases.Case) ([]client.Moment, error) {
	records, err := journal.Read(ctx, s.DB, cases.Chain(c.ID), c.Chain)
	if err != nil {
		return nil, err
	}
	moments := make([]client.Moment, len(records))
	for i := range records {
		line, err := inWords(&records[i])
		if err != nil {
			return nil, err
		}
		moments[i] = line.Moment
	}
	return moments, nil
}

type activityInput struct {
	Actor string `query:"actor" maxLength:"255" doc:"A person's id or name, or agent:SLUG. A request then examines at most 1,000 records."`
	Paging
}

func (s *Server) activity(ctx context.Context, _ policy.Principal, in *activityInput) (*body[client.Page[client.Activity]], error) {
	var keep func(*journal.Record) bool
	if in.Actor != "" {
		keep = func(r *journal.Record) bool {
			line, err := inWords(r)
			return err != nil || line.Actor == in.Actor || strings.EqualFold(line.By, in.Actor)
		}
	}
	feed := store.Listing{Index: table.Index1, Partitions: journal.CaseFeed.Partitions(), After: in.Cursor, Descending: true, Limit: in.Limit}
	docs, next, err := store.Sift(ctx, s.DB, feed, keep)
	page := client.Page[client.Activity]{Items: make([]client.Activity, len(docs)), Next: next}
	for i := 0; i < len(docs) && err == nil; i++ {
		page.Items[i], err = inWords(&docs[i].Value)
	}
	if err == nil {
		err = s.summarise(ctx, page.Items)
	}
	return answer(page, err)
}

// summarise reads each case once.
func (s *Server) summarise(ctx context.Context, lines []client.Activity) error {
	byCase := map[string][]*client.Activity{}
	for i, line := range lines {
		byCase[line.Case] = append(byCase[line.Case], &lines[i])
	}
	var group errgroup.Group
	group.SetLimit(16)
	for id, own := range byCase {
		group.Go(func() error {
			c, err := cases.Read(ctx, s.DB, id)
			for i := 0; i < len(own) && err == nil; i++ {
				own[i].Summary = c.Finding.Summary
			}
			return err
		})
	}
	return group.Wait()
}
