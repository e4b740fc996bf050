package api

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/market/sheet"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/directory"
)

// ByPartner names a partner. Its MP-ID may be malformed, as one in a received file may be.
type ByPartner struct {
	ID string `path:"id" maxLength:"35" pattern:"^[ -~]*$" example:"9900000001035" doc:"An MP-ID."`
}

func (s *Server) directory() directory.Directory { return directory.Directory{DB: s.DB, Site: s.Site} }

func (s *Server) partnerRoutes() {
	route(s, "GET /v1/partners", policy.ReadPartner, operation("list-partners", "List or search the directory, or look up MP-IDs"), s.listPartners)
	route(s, "GET /v1/partners/{id}", policy.ReadPartner, operation("get-partner", "Read a partner, with the source of each value"),
		func(ctx context.Context, _ policy.Principal, in *ByPartner) (*body[client.PartnerDetail], error) {
			return answer(s.partnerDetail(ctx, in.ID))
		})
	route(s, "GET /v1/partners/{id}/exchanges", policy.ReadPartner, operation("list-partner-exchanges", "List the files between us and a partner, the newest first"), s.partnerExchanges)
	route(s, "GET /v1/partners/{id}/journal", policy.ReadJournal, operation("get-partner-journal", "Read and verify the chain of a partner's deferrals"),
		func(ctx context.Context, _ policy.Principal, in *ByPartner) (*body[client.Journal], error) {
			head, err := s.directory().Head(ctx, in.ID)
			if err != nil {
				return nil, err
			}
			return s.journal(ctx, directory.Chain(in.ID), head)
		})
	// A deferral does less than dismissing the partner's cases would, so it takes no further right.
	route(s, "POST /v1/partners/{id}/defer", policy.WorkCase, operation("defer-partner", "Keep a partner from being written to"), s.deferPartner)
	route(s, "POST /v1/partners/{id}/lift", policy.WorkCase, operation("lift-deferral", "End a partner's deferral"), s.liftDeferral)
	s.importRoutes()
}

type listPartnersInput struct {
	IDs    string `query:"id" maxLength:"7200" doc:"Up to 200 MP-IDs with commas between them. The answer has those that are known, in one page."`
	Q      string `query:"q" maxLength:"100" doc:"Words that are each part of the MP-ID or of a value, in any letter case."`
	Cursor string `query:"cursor" pattern:"^[0-9]{0,9}$"`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"50"`
}

func (s *Server) listPartners(ctx context.Context, _ policy.Principal, in *listPartnersInput) (*body[client.Partners], error) {
	if in.IDs != "" {
		return answer(s.lookUpPartners(ctx, in))
	}
	found, partial, err := s.directory().Search(ctx, in.Q)
	offset, _ := strconv.Atoi(in.Cursor)
	end := min(offset+in.Limit, len(found))
	page := client.Partners{Items: s.partnerViews(found[min(offset, end):end]), Total: len(found), Partial: partial}
	if end < len(found) {
		page.Next = strconv.Itoa(end)
	}
	return answer(page, err)
}

func (s *Server) lookUpPartners(ctx context.Context, in *listPartnersInput) (client.Partners, error) {
	ids := strings.FieldsFunc(strings.ToValidUTF8(in.IDs, ""), func(r rune) bool { return r == ',' || r == ' ' })
	switch {
	case in.Q != "":
		return client.Partners{}, problemf(http.StatusUnprocessableEntity, "give id or q, not both")
	case len(ids) > client.MaxPartnerIDs:
		return client.Partners{}, problemf(http.StatusUnprocessableEntity, "id has %d MP-IDs, and the limit is %d; ask in several requests", len(ids), client.MaxPartnerIDs)
	}
	slices.Sort(ids)
	found, err := s.directory().Profiles(ctx, slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return len(id) > 35 }))
	if err != nil {
		return client.Partners{}, err
	}
	found = slices.DeleteFunc(found, func(p *mako.Profile) bool { return !p.Known() })
	return client.Partners{Items: s.partnerViews(found), Total: len(found)}, nil
}

func (s *Server) partnerViews(profiles []*mako.Profile) []client.Partner {
	views := make([]client.Partner, len(profiles))
	for i, p := range profiles {
		views[i] = s.partnerView(p)
	}
	return views
}

func (s *Server) partnerView(p *mako.Profile) client.Partner {
	view := client.Partner{ID: p.ID, Sources: []string{}}
	for field, text := range map[partner.Field]*string{
		partner.Name: &view.Name, partner.Role: &view.Role, partner.Email: &view.Email, partner.Contact: &view.Contact, partner.Phone: &view.Phone,
	} {
		value := p.Value(field)
		if *text = value.Text; value.Text != "" && !slices.Contains(view.Sources, string(value.Source)) {
			view.Sources = append(view.Sources, string(value.Source))
		}
	}
	slices.Sort(view.Sources)
	if d := p.Deferral; directory.Deferred(p, s.DB.Now()) {
		view.Deferral = &client.Deferral{Until: d.Until.String(), Reason: d.Reason, By: d.By, At: d.At}
	}
	return view
}

// knownPartner takes every valid MP-ID, since a case may be all that names it, and a malformed one that has been seen.
func (s *Server) knownPartner(ctx context.Context, r *facts.Reader, id string) (*mako.Profile, error) {
	p, err := s.Site.Profile(ctx, r, id)
	if err != nil || p.Known() || ident.CheckMPID(id) == nil {
		return p, err
	}
	met, err := s.directory().Met(ctx, id)
	if err == nil && !met {
		err = problemf(http.StatusNotFound, "%q is no valid MP-ID, and no file names it; check its 13 digits", id)
	}
	return p, err
}

func (s *Server) partnerDetail(ctx context.Context, id string) (detail client.PartnerDetail, err error) {
	r := facts.NewReader(s.DB)
	p, err := s.knownPartner(ctx, r, id)
	if err != nil {
		return detail, err
	}
	detail = client.PartnerDetail{Partner: s.partnerView(p), Values: partnerValues(p), Contacts: []client.PartnerContact{}, Deferrals: []client.Deferral{}}
	contacts, err := p.Contacts(ctx, r)
	if err != nil {
		return detail, err
	}
	for _, c := range contacts {
		detail.Contacts = append(detail.Contacts, client.PartnerContact(c))
	}
	notes, err := s.directory().Notes(ctx, id)
	for _, n := range notes {
		until, _ := n.Until.MarshalText()
		detail.Deferrals = append(detail.Deferrals, client.Deferral{Until: string(until), Reason: n.Reason, By: n.By.String(), At: n.At})
	}
	return detail, err
}

func partnerValues(p *mako.Profile) []client.PartnerValue {
	views := []client.PartnerValue{}
	for _, field := range partner.Fields {
		for i, value := range p.Values(field) {
			view := client.PartnerValue{Field: string(field), Value: value.Text, Source: string(value.Source), Overruled: i > 0}
			switch value.Source {
			case mako.FromImport:
				view.Reference, view.By, view.At = p.Imported.Import, p.Imported.By, p.Imported.At
			case mako.FromLedger:
				view.By, view.At = p.Entered.By, p.Entered.At
			case mako.FromPARTIN:
				view.Reference, view.At = p.PARTIN.Reference, p.PARTIN.Prepared
			}
			views = append(views, view)
		}
	}
	return views
}

type partnerExchangesInput struct {
	ByPartner
	Cursor string `query:"cursor" maxLength:"200" pattern:"^[ -~]*$"`
	Limit  int    `query:"limit" minimum:"1" maximum:"50" default:"20"`
}

func (s *Server) partnerExchanges(ctx context.Context, _ policy.Principal, in *partnerExchangesInput) (*body[client.Page[client.PartnerExchange]], error) {
	exchanges, next, err := s.directory().Exchanges(ctx, in.ID, in.Cursor, in.Limit)
	page := client.Page[client.PartnerExchange]{Items: make([]client.PartnerExchange, len(exchanges)), Next: next}
	for i, x := range exchanges {
		ic, o := &x.Event.Interchange, x.Outcome
		page.Items[i] = client.PartnerExchange{
			ID: x.String(), Direction: "sent", Reference: x.Reference, Type: ic.Type, PIDs: ic.PIDs, At: x.Event.Time,
			Verdict: string(o.Result), Transactions: ic.Transactions, Accepted: o.Accepted, Rejected: o.Rejected,
			Codes: o.Codes, Due: o.Due, Replaces: x.Replaces, ResentAs: x.ResentAs,
		}
		if x.Sender == in.ID {
			page.Items[i].Direction = "received"
		}
	}
	return answer(page, err)
}

type deferInput struct {
	ByPartner
	Body client.DeferralRequest
}

func (s *Server) deferPartner(ctx context.Context, who policy.Principal, in *deferInput) (*body[client.PartnerDetail], error) {
	if _, err := s.knownPartner(ctx, facts.NewReader(s.DB), in.ID); err != nil {
		return nil, err
	}
	until, _ := calendar.ParseDate(in.Body.Until) // the schema has checked it
	if err := s.directory().Defer(ctx, who, in.ID, until, in.Body.Reason); err != nil {
		return nil, directoryProblem(err)
	}
	return answer(s.partnerDetail(ctx, in.ID))
}

type liftInput struct {
	ByPartner
	Body *client.Lifting
}

func (s *Server) liftDeferral(ctx context.Context, who policy.Principal, in *liftInput) (*body[client.PartnerDetail], error) {
	var reason string
	if in.Body != nil {
		reason = in.Body.Reason
	}
	if err := s.directory().Lift(ctx, who, in.ID, reason); err != nil {
		return nil, directoryProblem(err)
	}
	return answer(s.partnerDetail(ctx, in.ID))
}

// directoryProblem gives the directory's errors their status and reason.
func directoryProblem(err error) error {
	p := problemf(http.StatusUnprocessableEntity, "%v", err)
	fault, faulty := errors.AsType[*sheet.Fault](err)
	switch {
	case errors.Is(err, sheet.ErrTooLarge):
		p = problemf(http.StatusRequestEntityTooLarge, "%v", err)
		p.Reason = fault.Reason
	case faulty:
		p.Reason = fault.Reason
	case errors.Is(err, directory.ErrStale):
		p = problemf(http.StatusConflict, "%v", err)
		p.Reason = "stale"
	case errors.Is(err, directory.ErrNotDeferred):
		p = problemf(http.StatusConflict, "%v", err)
		p.Reason = "wrong_state"
	case !errors.Is(err, directory.ErrInvalid):
		return err
	}
	return p
}
