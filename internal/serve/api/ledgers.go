package api

import (
	"context"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

// ByAbout names what ledger entries are about.
type ByAbout struct {
	About string `path:"about" maxLength:"64" pattern:"^[0-9A-Za-z:-]+$" example:"9900000001035" doc:"An MP-ID, the EIC of a Bilanzkreis, a day or a month."`
}

type enterInput struct {
	ByAbout
	Body client.LedgerChange
}

func (s *Server) ledgerRoutes() {
	route(s, "GET /v1/cases/{id}/offers", policy.ReadCase, operation("list-offers", "List the other actions that can be asked for on a case"), s.listOffers)
	workRoute(s, "request", "Have one of a case's offers proposed", func(ctx context.Context, who policy.Principal, id string, r client.OfferRequest) error {
		return s.Desk.Request(ctx, who, id, r.Tool, r.Arguments, r.Reason)
	})
	route(s, "GET /v1/ledgers/{about}", policy.ReadPartner, operation("list-ledger-entries", "List the entries that stand, the newest first"),
		func(ctx context.Context, _ policy.Principal, in *ByAbout) (*body[client.Page[client.LedgerEntry]], error) {
			return answer(s.entries(ctx, in.About))
		})
	route(s, "POST /v1/ledgers/{about}", policy.WorkCase, operation("enter", "Set or lift a ledger entry in your own name"), s.enter)
	route(s, "GET /v1/partners/{id}/rejections", policy.ReadPartner, operation("list-standing-rejections", "List a partner's standing rejections, by stream"), s.standingRejections)
}

func (s *Server) listOffers(ctx context.Context, _ policy.Principal, in *ByID) (*body[client.Page[client.Offer]], error) {
	c, err := cases.Read(ctx, s.DB, in.ID)
	if err != nil {
		return nil, err
	}
	offers, err := s.Desk.Offers(ctx, c)
	page := client.Page[client.Offer]{Items: make([]client.Offer, len(offers))}
	for i, o := range offers {
		page.Items[i] = client.Offer{
			Tool: o.Tool.Name, Policy: string(o.Tool.Policy), Arguments: o.Arguments, Editable: append([]string{}, o.Tool.Editable...), Choices: o.Tool.Choices,
		}
	}
	return answer(page, err)
}

func (s *Server) entries(ctx context.Context, about string) (client.Page[client.LedgerEntry], error) {
	entries, err := mako.ReadEntries(ctx, facts.NewReader(s.DB), about)
	page := client.Page[client.LedgerEntry]{Items: make([]client.LedgerEntry, len(entries))}
	for i, e := range entries {
		until, _ := e.Until.MarshalText()
		if e.Ledger == mako.LogNotes {
			e.Key = "" // it only keeps notes apart
		}
		page.Items[i] = client.LedgerEntry{
			LedgerChange: client.LedgerChange{Ledger: string(e.Ledger), Key: e.Key, Value: e.Value, Until: string(until), Text: e.Text}, By: e.By, At: e.At,
		}
	}
	return page, err
}

func (s *Server) enter(ctx context.Context, who policy.Principal, in *enterInput) (*body[client.Page[client.LedgerEntry]], error) {
	c, ledger := in.Body, mako.Ledger(in.Body.Ledger)
	if ledger == mako.ContactAddresses {
		// Like an import, it decides where mail goes.
		if err := s.Policy.AllowRoute(who, policy.WritePartner, "enter"); err != nil {
			return nil, err
		}
	}
	change := ledgers.Change{About: in.About, Key: c.Key, Value: c.Value, Until: c.Until, Text: c.Text, Lift: c.Lift}
	if err := s.directory().Enter(ctx, who, ledger, change); err != nil {
		return nil, directoryProblem(err)
	}
	return answer(s.entries(ctx, in.About))
}

func (s *Server) standingRejections(ctx context.Context, _ policy.Principal, in *ByPartner) (*body[client.StandingRejections], error) {
	streams, partial, err := s.directory().Standing(ctx, in.ID)
	view := client.StandingRejections{Items: make([]client.RejectedStream, len(streams)), Partial: partial}
	for i, stream := range streams {
		view.Items[i] = client.RejectedStream(*stream)
	}
	return answer(view, err)
}
