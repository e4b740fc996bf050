package acceptance

import (
	"net/http"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/policy"
)

// This is the guard that CI keeps over the build itself.
func TestTheBundledAgentsRoutesAndPoliciesFitTogether(t *testing.T) {
	runAnywhere(t, func(w *world) { w.equal("policy lint", w.command("auditor", 0, "policy", "lint"), "0 faults.") })
}

func TestOwnPoliciesReplaceTheBundledOnes(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		own := strings.NewReplacer(`Action::"agent.adopt", `, "", `Role::"producer"`, `Role::"gateway"`).Replace(string(policy.Bundled().Text))
		own, _, _ = strings.Cut(own, "// The rest are forbids")
		own += `@id("ours") forbid (principal == Person::"admin", action == Action::"tool.approve", resource == Tool::"resent");`
		w.Restart(func(c *app.Config) { c.Policies = []string{w.saved(own)} })

		w.refused(w.deliver("producer", w.ours("PARTIN").Bytes()), http.StatusForbidden)
		w.says(w.command("auditor", 1, "policy", "explain", "event.publish", "--role", "producer"), "do not apply", `Role::"gateway"`)
		w.says(w.command("auditor", 1, "policy", "lint"), "the route adopt-change is granted to no role", `Tool::"resent", which nothing here uses`)

		// The guarantees do not rest on a policy that a deployment can leave out.
		w.refused(w.decide("agent:helper", last(c), true), http.StatusForbidden)
		w.check(w.decide("operator-1", last(c), true))
		w.wantSent()
	})
}

func TestPolicyExplainQuotesWhatHasDecided(t *testing.T) {
	runAnywhere(t, func(w *world) {
		w.says(w.command("operator-1", 0, "policy", "explain", "agent.halt"), "That is allowed", "operators-work")
		w.says(w.command("operator-1", 1, "policy", "explain", "agent.start"), "do not apply", "admins-lift-the-stop")
		w.says(w.command("auditor", 1, "policy", "explain", "tool.execute", "resend", "--as", "agent:"+handler, "--approvals", "1"), "no-execution-without-approval")
		w.says(w.command("auditor", 1, "policy", "explain", "case.fly"), "the actions are")
	})
}
