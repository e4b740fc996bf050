package inbox

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

const partnersPath = "/inbox/partners"

func (s *server) partnerRoutes() {
	s.handle("GET "+partnersPath, showPartners)
	s.handle("GET "+partnersPath+"/{id}", fresh(showPartner))
	s.handle("POST "+partnersPath+"/{id}/ledgers", enterLedger)
	s.handle("POST "+partnersPath+"/{id}", changeDeferral)
	s.handle("GET "+importPath, fresh(showImports))
	s.handle("POST "+importPath, importList)
}

func partnerPageLink(id string) string { return partnersPath + "/" + url.PathEscape(id) }

func showPartners(v *visit) error {
	page, err := client.Get[client.Partners](v.ctx(), v.api, link("/v1/partners", v.pick("q", "cursor")))
	if err != nil {
		return err
	}
	return v.show(frame{Title: v.t("nav.partners"), Section: "partners"}, partnersPage(v, page, v.r.URL.Query().Get("q")))
}

// A dossier is all that a partner's page shows.
type dossier struct {
	client.PartnerDetail
	Exchanges  client.Page[client.PartnerExchange]
	Standing   client.StandingRejections
	Entries    []client.LedgerEntry
	Open, Done client.Page[client.Case]
	// Refused says why a deferral or an entry was not set or lifted.
	Refused *failure
}

func (d *dossier) title() string { return visible(cmp.Or(d.Name, d.ID)) }

func (d *dossier) casesLink(view string) string {
	return link(home, url.Values{"view": {view}, "partner": {d.ID}})
}

func showPartner(v *visit, refused *failure) (err error) {
	id, d := v.r.PathValue("id"), &dossier{Refused: refused}
	if d.PartnerDetail, err = v.api.Partner(v.ctx(), id); err != nil {
		return err
	}
	if d.Exchanges, err = v.api.PartnerExchanges(v.ctx(), id, v.r.URL.Query().Get("cursor")); err != nil {
		return err
	}
	if d.Standing, err = v.api.Rejections(v.ctx(), id); err != nil {
		return err
	}
	if mako.IsPartner(id) {
		if d.Entries, err = v.api.Ledgers(v.ctx(), id); err != nil {
			return err
		}
	}
	cases := func(view, limit string) (client.Page[client.Case], error) {
		return client.Get[client.Page[client.Case]](v.ctx(), v.api, link("/v1/cases", url.Values{"view": {view}, "partner": {id}, "limit": {limit}}))
	}
	if d.Open, err = cases("open", "10"); err != nil {
		return err
	}
	if d.Done, err = cases("done", "5"); err != nil {
		return err
	}
	return v.show(frameOf(d.title(), "partners", refused), partnerPage(v, d))
}

func changeDeferral(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	id, action := v.r.PathValue("id"), v.typed("do")
	var p client.PartnerDetail
	var err error
	switch action {
	case "defer":
		p, err = v.api.Defer(v.ctx(), id, client.DeferralRequest{Until: v.typed("until"), Reason: v.typed("reason")})
	case "lift":
		p, err = v.api.Lift(v.ctx(), id, v.typed("reason"))
	default:
		return errBadForm
	}
	if err == nil {
		return v.redirect(partnerPageLink(id), notice{Key: "deferral.done_" + action, Name: cmp.Or(p.Name, id), Draft: id + "/" + action})
	}
	f, meant := v.explain(err)
	if !meant {
		return err
	}
	if f.Status == http.StatusConflict {
		f.Title = v.t("deferral.gone")
	}
	return showPartner(v, &f)
}

func (v *visit) today() string { return calendar.DateOf(v.now).String() }

// valuesByField keeps the API's order, in which the value that counts comes first.
func (d *dossier) valuesByField() (fields [][]client.PartnerValue) {
	for _, value := range d.Values {
		if !value.Overruled {
			fields = append(fields, nil)
		}
		fields[len(fields)-1] = append(fields[len(fields)-1], value)
	}
	return fields
}

func (d *dossier) cases() []client.Case { return slices.Concat(d.Open.Items, d.Done.Items) }

var verdictTones = map[string]string{"accepted": "good", "rejected": "bad", "partly_rejected": "bad", "overdue": "warn"}

// origin says where a value comes from.
func (v *visit) origin(value client.PartnerValue) string {
	if value.Reference == "" {
		return v.word("partners.source", value.Source)
	}
	return v.t("partners.from_"+value.Source, "Name", cmp.Or(value.By, value.Reference), "Date", v.date(value.At))
}

// reopens reports whether the form for a deferral is shown again, for the reader to correct it.
func (d *dossier) reopens(v *visit) bool {
	return d.Refused != nil && v.typed("do") == "defer" && v.can("case.work")
}

// typed is what that form starts with.
func (d *dossier) typed(v *visit) client.Deferral {
	if d.reopens(v) {
		return client.Deferral{Until: v.typed("until"), Reason: v.typed("reason")}
	}
	return *cmp.Or(d.Deferral, &client.Deferral{})
}
