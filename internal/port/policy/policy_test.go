package policy_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/port/policy"
)

var (
	operator = as("erika", "operator")
	agent    = as("agent:handler", "market-agent")
)

const permitAll = `permit (principal, action, resource);`

func as(id string, roles ...string) policy.Principal { return policy.Principal{ID: id, Roles: roles} }

func load(t *testing.T, site string) *policy.Set {
	t.Helper()
	set, err := policy.Load(policy.File{Name: "site.cedar", Text: []byte(site)})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func allowed(t *testing.T, err error) bool {
	t.Helper()
	if err != nil && !errors.Is(err, policy.ErrDenied) {
		t.Fatalf("neither allowed nor denied: %v", err)
	}
	return err == nil
}

func wantDenied(t *testing.T, err error, why string) {
	t.Helper()
	if allowed(t, err) || !strings.Contains(err.Error(), why) {
		t.Errorf("got %v, want a denial with %q", err, why)
	}
}

func TestWhatEachRoleMayCall(t *testing.T) {
	health := []policy.Action{policy.ReadService}
	person := []policy.Action{policy.ReadService, policy.ReadSelf}
	reads := slices.Concat(person, []policy.Action{
		policy.ReadEvent, policy.ReadCase, policy.ReadJournal, policy.ReadAgent, policy.ReadAnalytics, policy.ReadPartner, policy.ReadAbsence, policy.AskAgent,
	})
	works := slices.Concat(reads, []policy.Action{
		policy.PublishEvent, policy.WorkCase, policy.DecideCase, policy.RunAgent, policy.WriteAbsence, policy.StandIn,
		policy.RequestErasure, policy.DraftChange, policy.AdoptChange, policy.HaltAgent,
	})
	all := slices.Concat(works, []policy.Action{
		policy.ReadDeadline, policy.WritePartner, policy.ManageAbsence, policy.ConfirmErasure, policy.WriteHold, policy.Resume, policy.LiftStop, policy.GrantTier,
	})
	set := load(t, "")
	for _, c := range []struct {
		who  policy.Principal
		want []policy.Action
	}{
		{as(""), health},
		{as("", "producer", "auditor", "admin"), health},
		{as("guest"), person},
		{as("guest", "Operator", "market-agent"), person},
		{as("system", "producer"), slices.Concat(person, []policy.Action{policy.PublishEvent})},
		{as("dora", "deputy"), slices.Concat(person, []policy.Action{policy.StandIn})},
		{as("otto", "auditor"), slices.Concat(reads, []policy.Action{policy.ReadDeadline})},
		{operator, works},
		{as("anna", "admin"), all},
		{agent, health},
		{as("agent:handler", "operator", "admin"), health},
	} {
		got := slices.DeleteFunc(slices.Clone(all), func(a policy.Action) bool { return !allowed(t, set.AllowRoute(c.who, a, "route")) })
		if !slices.Equal(got, c.want) {
			t.Errorf("%q with %v may %v, want %v", c.who.ID, c.who.Roles, got, c.want)
		}
	}
	wantDenied(t, set.AllowRoute(operator, "case.delete", "route"), "nothing permits case.delete for the roles [operator]")
}

func TestWhoMayProposeApproveAndExecute(t *testing.T) {
	set := load(t, "")
	effect := policy.Effect{Tool: "resend", ToolPolicy: "four_eyes", Autonomy: "act", Approvals: 2}
	for _, c := range []struct {
		who  policy.Principal
		want []policy.Action
	}{
		{operator, []policy.Action{policy.Approve}},
		{as("anna", "admin", "market-agent"), []policy.Action{policy.Approve}},
		{as("otto", "auditor", "producer"), nil},
		{as(""), nil},
		{agent, []policy.Action{policy.Propose, policy.Execute}},
		{as("agent:other", "admin"), nil},
	} {
		got := slices.DeleteFunc([]policy.Action{policy.Propose, policy.Approve, policy.Execute},
			func(a policy.Action) bool { return !allowed(t, set.AllowEffect(c.who, a, effect)) })
		if !slices.Equal(got, c.want) {
			t.Errorf("%q with %v may %v, want %v", c.who.ID, c.who.Roles, got, c.want)
		}
	}
}

func TestExecutionNeedsItsApprovalsWhateverASitePermits(t *testing.T) {
	const never = 99
	for _, site := range []string{"", permitAll} {
		set := load(t, site)
		for _, c := range []struct {
			tool, autonomy string
			needs          int
		}{
			{"one_person", "propose", never}, {"one_person", "act_with_approval", 1}, {"one_person", "act", 0},
			{"four_eyes", "propose", never}, {"four_eyes", "act_with_approval", 2}, {"four_eyes", "act", 2},
			{"never", "act", never}, {"misspelt", "act", never},
		} {
			for approvals := range 4 {
				err := set.AllowEffect(agent, policy.Execute, policy.Effect{Tool: "t", ToolPolicy: c.tool, Autonomy: c.autonomy, Approvals: approvals})
				if allowed(t, err) != (approvals >= c.needs) {
					t.Errorf("site %q: %s at %s with %d approvals gave %v", site, c.tool, c.autonomy, approvals, err)
				}
			}
		}
	}
	wantDenied(t, load(t, "").AllowEffect(agent, policy.Propose, policy.Effect{ToolPolicy: "never"}), "tool.propose")
}

func TestNoSitePermitLetsAnAgentOrARequesterApprove(t *testing.T) {
	set := load(t, permitAll)
	effect := policy.Effect{Tool: "resend", ToolPolicy: "four_eyes", Requester: operator.ID}
	wantDenied(t, set.AllowEffect(agent, policy.Approve, effect), "no-agent-approves")
	wantDenied(t, set.AllowRoute(agent, policy.DecideCase, "decide"), "no-agent-approves")
	wantDenied(t, set.AllowEffect(operator, policy.Approve, effect), "no-requester-approves")
	if err := set.AllowEffect(as("max"), policy.Approve, effect); err != nil {
		t.Errorf("the site's permit does not apply: %v", err)
	}
}

func TestASiteCanForbid(t *testing.T) {
	set := load(t, `@id("small-plans") forbid (principal, action == Action::"tool.propose", resource == Tool::"resend")
		when { context.targets > 5 && context.partner == "99" && context.risk == "high" && context.kind == "rejected" && context.agent == "handler" };`)
	effect := policy.Effect{Tool: "resend", ToolPolicy: "four_eyes", Agent: "handler", Kind: "rejected", Risk: "high", Partner: "99", Targets: 5}
	if err := set.AllowEffect(agent, policy.Propose, effect); err != nil {
		t.Error(err)
	}
	effect.Targets++
	wantDenied(t, set.AllowEffect(agent, policy.Propose, effect), "small-plans forbids tool.propose")
}

// G12. Cedar itself would skip the policy that overflows, and allow.
func TestAnEvaluationErrorDenies(t *testing.T) {
	for _, effect := range []string{"forbid", "permit"} {
		set := load(t, "\n"+effect+` (principal, action == Action::"tool.propose", resource) when { context.targets * 9223372036854775807 < 0 };`)
		if err := set.AllowEffect(agent, policy.Propose, policy.Effect{ToolPolicy: "one_person", Targets: 1}); err != nil {
			t.Errorf("%s without an overflow: %v", effect, err)
		}
		wantDenied(t, set.AllowEffect(agent, policy.Propose, policy.Effect{ToolPolicy: "one_person", Targets: 2}), "site.cedar:2 could not be evaluated")
	}
}

func TestABadFileIsRefusedWithItsPosition(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"syntax":            {`permit (principal action, resource);`, "site.cedar:3:"},
		"open string":       {`permit (principal in Role::"x, action, resource);`, "site.cedar:3:"},
		"unknown action":    {`forbid (principal, action == Action::"tool.exceute", resource);`, "site.cedar:3 does not fit the schema"},
		"unknown attribute": {`forbid (principal, action == Action::"tool.execute", resource) when { context.amount > 1 };`, "site.cedar:3 does not fit the schema"},
		"wrong type":        {`forbid (principal, action == Action::"tool.execute", resource) when { context.risk > 1 };`, "site.cedar:3 does not fit the schema"},
		"a bundled name":    {`@id("no-agent-approves") ` + permitAll, `site.cedar:3 repeats the name "no-agent-approves"`},
	} {
		set, err := policy.Load(policy.File{Name: "site.cedar", Text: []byte("// ours\n\n" + c.text)})
		if set != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
