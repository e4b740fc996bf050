package acceptance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A world is a scenario's view of a driver. It has a partner of its own, and
// sees only what concerns that partner, so scenarios can share a deployment.
type world struct {
	testing.TB
	driver
	ctx     context.Context //nolint:containedctx // it outlives the test's own, for the last checks
	partner string
	files   int
}

func newWorld(tb testing.TB, d driver) *world {
	tb.Helper()
	tb = forgetful{tb}
	w := &world{TB: tb, driver: d, ctx: context.WithoutCancel(tb.Context()), partner: partnerFor(tb.Name())}
	tb.Cleanup(w.verifyChains)
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (w *world) contains(what, text, part string) {
	w.Helper()
	if !strings.Contains(text, part) {
		w.Fatalf("%s is %q, which lacks %q", what, text, part)
	}
}

// refused wants err to be a problem with that status, and returns it.
func (w *world) refused(err error, status int) client.Problem {
	w.Helper()
	p, ok := errors.AsType[*client.Problem](err)
	if !ok || p.Status != status {
		w.Fatalf("got %#v, want a problem with the status %d", err, status)
	}
	return *p
}

// cases lists the cases about the partner or about Klärfall itself, open or not.
func (w *world) cases() []client.Case {
	w.Helper()
	var all []client.Case
	for _, view := range []string{"open", "done"} {
		listed, err := w.API("auditor").Cases(w.ctx, view)
		w.check(err)
		all = append(all, listed...)
	}
	return slices.DeleteFunc(all, func(c client.Case) bool { return c.Partner != "" && c.Partner != w.partner })
}

// state is a case's outcome or, if it has none, its status.
func state(c client.Case) string {
	if c.Outcome != "" {
		return c.Outcome
	}
	return c.Status
}

// want waits until the cases of a kind are exactly in these states, and returns the one in the last.
func (w *world) want(kind string, states ...string) client.CaseDetail {
	w.Helper()
	var found client.CaseDetail
	w.Await(func() error {
		var got, notes []string
		for _, c := range w.cases() {
			notes = append(notes, fmt.Sprintf("%s %s: %s", c.Kind, state(c), c.Note))
			if c.Kind != kind {
				continue
			}
			if got = append(got, state(c)); len(states) > 0 && state(c) == states[len(states)-1] {
				found = w.read(c.ID)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(states))) {
			return fmt.Errorf("the %s cases are %v, want %v; all cases:\n%s", kind, got, states, strings.Join(notes, "\n"))
		}
		return nil
	})
	return found
}

func (w *world) read(id string) client.CaseDetail {
	w.Helper()
	c, err := w.API("operator-1").Case(w.ctx, id)
	w.check(err)
	return c
}

func last(c client.CaseDetail) client.Proposal { return c.Proposals[len(c.Proposals)-1] }

func proposalStates(c client.CaseDetail) (states []string) {
	for _, p := range c.Proposals {
		states = append(states, p.State)
	}
	return states
}

func steps(c client.CaseDetail) (kinds []string) {
	for _, m := range c.Timeline {
		kinds = append(kinds, m.Kind)
	}
	return kinds
}

func (w *world) decide(account string, p client.Proposal, approve bool) error {
	_, err := w.API(account).Decide(w.ctx, p.ID, client.Decision{Approve: approve, PlanHash: p.PlanHash})
	return err
}

// approve has as many operators approve the case's last proposal as it needs.
func (w *world) approve(c client.CaseDetail) {
	w.Helper()
	for _, account := range []string{"operator-1", "operator-2"}[:last(c).ApprovalsNeeded] {
		w.check(w.decide(account, last(c), true))
	}
}

func (w *world) work(account string, c client.CaseDetail, action string) {
	w.Helper()
	w.check(w.do(account, c, action, ""))
}

// sweep runs the agent over all recent subjects.
func (w *world) sweep() client.Run {
	w.Helper()
	run, err := w.API("operator-1").RunNow(w.ctx, handler, "", client.Parameters{})
	w.check(err)
	return w.ended(run.ID)
}

func (w *world) ended(id string) (run client.Run) {
	w.Helper()
	w.Await(func() (err error) {
		if run, err = client.Get[client.Run](w.ctx, w.API("auditor"), "/v1/runs/"+id); err == nil && run.Status == "running" {
			err = fmt.Errorf("run %s has not ended", id)
		}
		return err
	})
	return run
}

// post sends a body as it is, and returns the answer's header.
func (w *world) post(account, path string, header http.Header, body string, out any) (http.Header, error) {
	return w.API(account).Do(w.ctx, http.MethodPost, path, header, strings.NewReader(body), out)
}

// verifyChains checks the chain of each case and of each run that touched one,
// as an auditor would: from the records, whatever the server says of them.
func (w *world) verifyChains() {
	if _, broken := w.driver.(unverified); broken || w.Failed() {
		return
	}
	paths := map[string]bool{"/v1/agents/" + handler: true}
	for _, c := range w.cases() {
		paths["/v1/cases/"+c.ID] = true
		for _, m := range w.read(c.ID).Timeline {
			if m.Run != "" {
				paths["/v1/runs/"+m.Run] = true
			}
		}
	}
	for path := range paths {
		j, err := client.Get[client.Journal](w.ctx, w.API("auditor"), path+"/journal")
		w.check(err)
		records := make([]journal.Record, len(j.Records))
		for i, text := range j.Records {
			w.check(json.Unmarshal(text, &records[i]))
		}
		w.check(journal.Verify(j.Chain, records, journal.Head{Seq: max(len(records), 1), Hash: j.Head}))
	}
}
