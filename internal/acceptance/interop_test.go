//go:build browser

package acceptance

import (
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/klaerfall/klaerfall/internal/skills"
)

func TestInteropThePythonMCPClientProposesOverHTTP(t *testing.T) { runAnywhere(t, pythonProposes("")) }

func TestInteropThePythonMCPClientProposesOverStdio(t *testing.T) {
	run(t, pythonProposes("../../bin/klaerfall"))
}

func pythonProposes(command string) func(*world) {
	return func(w *world) {
		python := exec.CommandContext(w.ctx, "../../.tools/interop/bin/python", "../../infra/interop/test_mcp.py", w.declined().ID, command)
		python.Env = append(os.Environ(), "KLAERFALL_URL="+w.API("").URL, "KLAERFALL_TOKEN="+w.API(outsider).Token)
		if out, err := python.CombinedOutput(); err != nil {
			w.Fatalf("%v\n%s", err, out)
		}
		c := w.want("rejected", "to_approve")
		w.says(w.inboxPage("operator-1", "/inbox/cases/"+c.ID, nil, http.StatusOK), "Written in Python.", "(agent) asked for log_note")
	}
}

func TestBrowserShowsTheSpecialistsAndOneOfTheirCases(t *testing.T) {
	inBrowser(t, func(w *world) {
		w.Restart(onTheStack)
		anomaly := declared("billing-anomaly")
		w.named(anomaly, "R-4711", anomaly.Example)
		p := w.arrives(desktop, "/inbox/agents", "admin")
		p.uses("link", "Specialists")
		for _, s := range skills.Specialists() {
			p.reads(s.Goal)
		}
		p.audits(phone.dark(), desktop)
		p.opens(w.API("").URL + "/inbox/cases/" + w.want("billing_regulatory_guard", "for_person").ID)
		p.reads("The price rose within its guarantee")
		p.audits(phone.dark(), desktop)
	})
}
