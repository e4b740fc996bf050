package inbox

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const (
	rosterPath   = "/inbox/agents"
	catalogRoute = "/v1/agents/catalog"
)

func agentLink(slug string) string { return rosterPath + "/" + url.PathEscape(slug) }

// citing leads to the cases of a view on which a rule has acted.
func citing(view, agent string, r client.Rule) string {
	if r.Shared && agent == agents.Shared {
		agent = ""
	}
	return listing{View: view, Filter: client.Filter{Agent: agent, Rule: r.ID}}.link()
}

func (s *server) rosterRoutes() {
	s.handle("GET "+rosterPath, fresh(showRoster))
	s.handle("POST "+rosterPath, steer(showRoster))
	s.handle("GET "+rosterPath+"/catalog", func(v *visit) error {
		page, err := client.Get[client.Page[client.Agent]](v.ctx(), v.api, catalogRoute)
		if err != nil {
			return err
		}
		return v.show(frameOf(v.t("catalog.title"), "agents", nil), catalogPage(v, page.Items))
	})
	s.handle("GET "+rosterPath+"/{slug}", fresh(showAgent))
	s.handle("POST "+rosterPath+"/{slug}", steer(showAgent))
}

func showRoster(v *visit, refused *failure) error {
	all, err := v.catalog()
	if err != nil {
		return err
	}
	return v.show(frameOf(v.t("nav.agents"), "agents", refused), rosterPage(v, all, refused))
}

// catalog leaves out the specialists that only the configuration can switch on.
func (v *visit) catalog() ([]client.Agent, error) {
	page, err := client.Get[client.Page[client.Agent]](v.ctx(), v.api, catalogRoute)
	return slices.DeleteFunc(page.Items, func(a client.Agent) bool { return a.Specialist != nil && a.Specialist.Dormant }), err
}

func showAgent(v *visit, refused *failure) error {
	a, err := v.api.Agent(v.ctx(), v.r.PathValue("slug"))
	if err != nil {
		return err
	}
	return v.show(frameOf(v.agentName(a.Agent), "agents", refused), agentPage(v, &a, refused))
}

func (v *visit) agentName(a client.Agent) string {
	if a.Slug == agents.Shared {
		return v.t("rules.shared")
	}
	return visible(cmp.Or(a.Name, a.Slug))
}

// steer takes the forms of the roster and of an agent's page.
func steer(show func(*visit, *failure) error) func(*visit) error {
	return func(v *visit) error {
		if err := v.readForm(); err != nil {
			return err
		}
		next, n, err := v.steer(v.typed("do"), v.typed("agent"))
		if err != nil {
			return v.again(err, show)
		}
		return v.redirect(next, n)
	}
}

func (v *visit) steer(action, slug string) (next string, n notice, err error) {
	next, n = v.r.URL.Path, notice{Key: "roster.done_" + action, Name: slug}
	remark := client.Remark{Reason: v.typed("reason")}
	var change client.Improvement
	switch {
	case action == "stop", action == "unstop":
		_, err = v.api.Halt(v.ctx(), "", action == "stop", remark.Reason)
	case slug == "":
		err = errBadForm
	case action == "pause", action == "unpause":
		_, err = v.api.Halt(v.ctx(), slug, action == "pause", remark.Reason)
	case action == "run":
		_, err = v.api.RunNow(v.ctx(), slug, v.typed("key"), client.Parameters{})
		n.Link = "/inbox/runs"
	case action == "restore":
		change, err = v.api.Restore(v.ctx(), slug, client.Restoration{Tool: v.typed("tool"), Remark: remark})
	case action == "revert":
		version, bad := strconv.Atoi(v.typed("version"))
		if bad != nil {
			return "", n, errBadForm
		}
		change, err = v.api.Revert(v.ctx(), slug, client.Reversal{Version: version, Remark: remark})
	default:
		err = errBadForm
	}
	if change.ID != "" {
		n = adopted(change)
		n.Link = caseLink(change.ID)
	}
	return next, n, err
}

// standing returns the key and the tone of an agent's badge.
func standing(a client.Agent) (key, tone string) {
	switch {
	case a.Fault != "":
		return "roster.faulty", "bad"
	case !a.Active:
		return "roster.off", "plain"
	case a.Halt != nil && a.Halt.All:
		return "roster.stopped", "bad"
	case a.Halt != nil:
		return "roster.paused", "warn"
	case !a.Connected && converses(a):
		return "roster.needs_model", "plain"
	case !a.Connected:
		return "roster.unconnected", "plain"
	}
	return "roster.working", "good"
}

func converses(a client.Agent) bool { return (&agents.Definition{Slug: a.Slug}).Converses() }

// roundedDown spells a share so that a bound never seems to have reached a threshold that it has not.
func roundedDown(share float64) string { return strconv.Itoa(int(100*share+1e-9)) + " %" }
