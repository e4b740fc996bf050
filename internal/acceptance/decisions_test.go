package acceptance

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

var asJSON = http.Header{"Content-Type": {"application/json"}}

func TestG3ChangedPlanVoidsItsApprovals(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		forged := last(c)
		forged.PlanHash = strings.Repeat("0", 64)
		w.equal("reason", w.refused(w.decide("operator-1", forged, true), http.StatusConflict).Reason, "stale")

		w.revise(7)
		w.approve(c)
		changed := w.want("rejected", "to_approve")
		w.equal("proposals", proposalStates(changed), []string{"superseded", "proposed"})
		w.equal("approvals", len(last(changed).Approvals), 0)
		w.contains("the difference", last(changed).Difference, "\n+UNB+")
		w.equal("reason", w.refused(w.decide("admin", last(c), true), http.StatusConflict).Reason, "stale")
		w.wantSent()

		w.approve(changed)
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}

func TestG3ClearedFindingSupersedesItsProposal(t *testing.T) {
	runAnywhere(t, func(w *world) {
		c, partin := w.rejection()
		w.check(w.decide("operator-1", last(c), true))
		w.ingest(w.accepting(partin))
		w.equal("proposals", proposalStates(w.want("rejected", "no_action_needed")), []string{"superseded"})
		w.refused(w.decide("operator-2", last(c), true), http.StatusConflict)
		w.wantSent()
	})
}

func TestG5PeopleApproveUnderTheirOwnName(t *testing.T) {
	runAnywhere(t, func(w *world) {
		c, _ := w.rejection()
		p := last(c)
		w.refused(w.decide("nobody", p, true), http.StatusUnauthorized)
		for _, account := range []string{"auditor", "producer"} {
			w.refused(w.decide(account, p, true), http.StatusForbidden)
		}
		w.check(w.decide("operator-1", p, true))

		// Neither a second call, a name in the body nor the bulk route makes one person two.
		body := fmt.Sprintf(`{"approve": true, "plan_hash": %q, "by": "operator-2", "sub": "operator-2"}`, p.PlanHash)
		_, err := w.post("operator-1", "/v1/proposals/"+p.ID+"/decisions", asJSON, body, nil)
		w.equal("reason", w.refused(err, http.StatusConflict).Reason, "already_decided")
		yes := client.Decision{Approve: true, PlanHash: p.PlanHash}
		results, err := w.API("operator-1").DecideAll(w.ctx, []client.BulkDecision{{Proposal: p.ID, Decision: yes}, {Proposal: "none-1", Decision: yes}})
		w.check(err)
		w.equal("statuses", []int{results[0].Status, results[1].Status}, []int{http.StatusConflict, http.StatusNotFound})

		w.equal("approvals", len(last(w.want("rejected", "to_approve")).Approvals), 1)
		w.wantSent()
	})
}

func TestG5NoPolicyLetsARequesterOrAnAgentApprove(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.refused(w.decide("agent:helper", last(c), true), http.StatusForbidden)
		w.check(w.decide("operator-1", last(c), false))
		w.work("admin", c, "propose-again")

		c = w.want("rejected", "to_approve")
		w.contains("the refusal", w.refused(w.decide("admin", last(c), true), http.StatusForbidden).Detail, "you asked for this")
		w.approve(c)
		w.want("rejected", fixed)
	}, policies(t, "permit (principal, action, resource);"))
}

func TestG5RacingApprovalsSendOnce(t *testing.T) {
	runAnywhere(t, func(w *world) {
		c, _ := w.rejection()
		var group sync.WaitGroup
		for _, account := range []string{"operator-1", "operator-1", "operator-2", "operator-2", "admin"} {
			group.Go(func() { _ = w.decide(account, last(c), true) })
		}
		group.Wait()
		approvals := last(w.want("rejected", fixed)).Approvals
		if len(approvals) != 2 || approvals[0].By == approvals[1].By {
			w.Fatalf("the approvals are %v, want those of two people", approvals)
		}
		w.wantSent("resend")
	})
}

func TestApprovalExpires(t *testing.T) {
	runAnywhere(t, func(w *world) {
		c, _ := w.rejection()
		w.check(w.decide("operator-1", last(c), true))
		w.Advance(last(c).ExpiresAt.Sub(w.Now()))
		w.equal("reason", w.refused(w.decide("operator-2", last(c), true), http.StatusConflict).Reason, "expired")
		w.equal("proposals", proposalStates(w.want("rejected", "for_person")), []string{"expired"})
		w.wantSent()

		w.work("operator-1", c, "propose-again")
		w.approve(w.want("rejected", "to_approve"))
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}

func TestApprovalInTheLastSecondCounts(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		// Two Werktage from a Tuesday end with Thursday, in Berlin.
		w.equal("expiry", last(c).ExpiresAt, time.Date(2026, 11, 12, 23, 0, 0, 0, time.UTC))
		w.Advance(last(c).ExpiresAt.Sub(w.Now()) - time.Second)
		w.approve(c)
		w.Advance(time.Minute)
		w.equal("proposals", proposalStates(w.want("rejected", fixed)), []string{"executed"})
	})
}

func TestProposeAndDryRunSendNothing(t *testing.T) {
	t.Parallel()
	for mode, definition := range map[string]string{"advise": "autonomy: propose", "dry_run": "autonomy: act\ndry_run: true"} {
		t.Run(mode, func(t *testing.T) {
			run(t, func(w *world) {
				c, _ := w.rejection()
				w.equal("mode", last(c).Mode, mode)
				w.approve(c)
				w.contains("the note", w.want("rejected", "for_person").Note, "nothing is sent")
				// Nor does that approval come to count when the agent is allowed more.
				w.Restart(agent())
				w.sweep()
				w.wantSent()
			}, agent(definition))
		})
	}
}

func TestARejectionDoesNotRepeatTheStepsOfTheAdvice(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.check(w.decide("operator-1", last(c), false))
		c = w.want("rejected", "for_person")
		headline, steps, _ := strings.Cut(c.Advice, "\n")
		w.contains("the steps", steps, "1. Find the PARTIN")
		w.equal("the note", c.Note, "Rejected by operator-1, so nothing is sent. "+headline)
	}, agent("autonomy: propose"))
}

func TestActRunsOnlyOnePersonToolsByItself(t *testing.T) {
	run(t, func(w *world) {
		w.rejection()
		w.ingest(w.theirs("UTILMD", "DE01").Bytes())
		w.Advance(30 * time.Minute)
		w.want("ack_due", "fixed_by_agent")
		w.want("rejected", "to_approve")
		w.wantSent("acknowledge")
	}, agent("autonomy: act"))
}

func TestNarrowedAutonomyAppliesToWaitingProposals(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.Restart(agent("autonomy: propose"))
		w.approve(c)
		w.equal("mode", last(w.want("rejected", "to_approve")).Mode, "advise")
		w.wantSent()
	})
}

func policies(tb testing.TB, text string) option {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "site.cedar")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return func(c *app.Config) { c.ExtraPolicies = []string{path} }
}

func TestG12EveryRouteNeedsAPermit(t *testing.T) {
	run(t, func(w *world) {
		document, err := client.Get[struct {
			Paths map[string]map[string]struct{} `json:"paths"`
		}](w.ctx, w.API("nobody"), "/openapi.json")
		w.check(err)
		guarded := 0
		for path, operations := range document.Paths {
			for method := range operations {
				if !strings.HasPrefix(path, "/v1/") || method == "get" && path == "/v1/sign-in" || path == "/v1/webhooks/{name}" { // that has a signature in place of a token
					continue
				}
				guarded++
				concrete := strings.NewReplacer("{id}", "x", "{slug}", handler).Replace(path)
				for account, status := range map[string]int{"nobody": http.StatusUnauthorized, "agent:helper": http.StatusForbidden} {
					_, err := w.API(account).Do(w.ctx, strings.ToUpper(method), concrete, nil, nil, nil)
					w.refused(err, status)
				}
			}
		}
		if guarded < 15 {
			w.Fatalf("the document lists only %d routes", guarded)
		}
	})
}

func TestSignInIsToldWithoutAToken(t *testing.T) {
	run(t, func(w *world) {
		got, err := client.Get[client.SignIn](w.ctx, w.API("nobody"), "/v1/sign-in")
		w.check(err)
		w.equal("the client", got.ClientID, "command-line")
		w.equal("the issuer", got.Issuer, w.rig().config.OIDC.Issuer)
	}, func(c *app.Config) { c.OIDC.LoginClient = "command-line" })
}

func TestG12PolicyDecidesWhenProposed(t *testing.T) {
	run(t, func(w *world) {
		partin := w.ours("PARTIN")
		w.ingest(w.answer(partin).CONTRL(partin.Reference, "12"))
		c := w.want("rejected", "for_person")
		w.contains("the note", c.Note, "no-resends forbids tool.propose")
		w.equal("proposals", len(c.Proposals), 0)
	}, policies(t, `@id("no-resends") forbid (principal, action == Action::"tool.propose", resource == Tool::"resend");`))
}

func TestG12ErrorInAPolicyDeniesWhenExecuted(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		// Cedar itself would skip this policy, whose sum overflows.
		w.Restart(policies(w, `forbid (principal, action == Action::"tool.execute", resource) when { context.targets + 9223372036854775807 < 0 };`))
		w.approve(c)
		w.contains("the note", w.want("rejected", "failed").Note, "could not be evaluated")
		w.wantSent()
	})
}
