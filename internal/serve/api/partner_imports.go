package api

import (
	"context"
	"io"
	"net/http"

	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/market/sheet"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills/mako/directory"
)

const exampleList = "MP-ID;Name;Marktrolle;E-Mail\r\n9900000000029;Stadtwerke Musterstadt GmbH;NB;mako@musterstadt.example\r\n"

func (s *Server) importRoutes() {
	route(s, "POST /v1/partner-imports/preview", policy.WritePartner, operation("preview-import", "Say what importing a list of partners would do"), s.previewImport)
	route(s, "POST /v1/partner-imports", policy.WritePartner, operation("import-partners", "Import a list of partners as it was previewed"), s.importPartners)
	route(s, "GET /v1/partner-imports", policy.ReadPartner, operation("list-imports", "List the imports, the newest first"), s.listImports)
	route(s, "GET /v1/partner-imports/{id}/journal", policy.ReadJournal, operation("get-import-journal", "Read and verify an import's chain"),
		func(ctx context.Context, _ policy.Principal, in *ByID) (*body[client.Journal], error) {
			i, err := s.directory().ReadImport(ctx, in.ID)
			if err != nil {
				return nil, err
			}
			return s.journal(ctx, directory.ImportChain(i.ID), i.Chain)
		})

	for _, path := range []string{"/v1/partner-imports", "/v1/partner-imports/preview"} {
		s.takesFile(path, "text/csv", exampleList)
	}
}

// readList reads one byte more than a list may have, for the directory to refuse.
func readList(r *http.Request) ([]byte, error) {
	list, err := io.ReadAll(io.LimitReader(r.Body, sheet.MaxBytes+1))
	if err != nil {
		return nil, problemf(http.StatusBadRequest, "the upload broke off, and nothing was stored; send the file again")
	}
	return list, nil
}

func (s *Server) previewImport(ctx context.Context, _ policy.Principal, in *Raw) (*body[client.ImportPreview], error) {
	list, err := readList(in.request)
	if err != nil {
		return nil, err
	}
	plan, err := s.directory().Preview(ctx, list)
	if err != nil {
		return nil, directoryProblem(err)
	}
	view := client.ImportPreview{
		PlanHash: plan.Hash(), Counts: importCounts(plan.Counts()), Fields: []string{},
		Ignored: append([]string{}, plan.Ignored...), Rows: make([]client.ImportRow, len(plan.Steps)),
	}
	for _, field := range plan.Fields {
		view.Fields = append(view.Fields, string(field))
	}
	for i, step := range plan.Steps {
		row := client.ImportRow{Row: step.Number, Status: string(step.Status), Partner: step.ID, Name: step.Card[partner.Name]}
		for _, c := range step.Changes {
			row.Changes = append(row.Changes, client.ImportChange{
				Field: string(c.Field), Imported: c.Imported, Before: c.Before.Text, After: c.After.Text, Source: string(c.After.Source),
			})
		}
		if f := step.Fault; f != nil {
			row.Fault = &client.ImportFault{Reason: f.Reason, Detail: f.Text}
		}
		view.Rows[i] = row
	}
	return answer(view, nil)
}

type importInput struct {
	Raw
	PlanHash string `query:"plan_hash" required:"true" maxLength:"128" doc:"That of the preview."`
	File     string `query:"file" maxLength:"255" doc:"The file's name, for the record."`
}

func (s *Server) importPartners(ctx context.Context, who policy.Principal, in *importInput) (*body[client.Import], error) {
	list, err := readList(in.request)
	if err != nil {
		return nil, err
	}
	done, err := s.directory().Import(ctx, who, in.File, list, in.PlanHash)
	if err != nil {
		return nil, directoryProblem(err)
	}
	return answer(importView(done), nil)
}

func (s *Server) listImports(ctx context.Context, _ policy.Principal, in *Paging) (*body[client.Page[client.Import]], error) {
	docs, next, err := s.directory().Imports(ctx, in.Cursor, in.Limit)
	page := client.Page[client.Import]{Items: make([]client.Import, len(docs)), Next: next}
	for i, doc := range docs {
		page.Items[i] = importView(&doc.Value)
	}
	return answer(page, err)
}

func importView(i *directory.Import) client.Import {
	return client.Import{
		ID: i.ID, By: i.By.String(), At: i.At, File: i.File, PlanHash: i.PlanHash,
		Counts: importCounts(i.Counts), Written: i.Written, Complete: i.Complete(),
	}
}

func importCounts(n map[directory.Status]int) client.ImportCounts {
	return client.ImportCounts{New: n[directory.New], Changed: n[directory.Changed], Unchanged: n[directory.Unchanged], Faulty: n[directory.Faulty]}
}
