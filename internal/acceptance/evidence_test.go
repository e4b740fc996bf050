package acceptance

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/attest"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// repaired is a case that has been approved, sent and closed.
func (w *world) repaired() client.CaseDetail {
	c, _ := w.rejection()
	w.approve(c)
	return w.want("rejected", "fixed_by_human_with_agent")
}

func TestACaseIsExportedVerifiedErasedAndVerifiedAgain(t *testing.T) {
	scenario := func(w *world) {
		c := w.repaired()
		dir, key := w.export(0, "--case", c.ID), w.publicKeys()
		w.says(w.verify(0, dir, key), "Verified: "+strconv.Itoa(len(c.Timeline))+" records")
		w.says(w.file(dir, "report.html"), "What was found", "What was shown", "Who approved", last(c).PlanHash, "What was sent", last(c).References[0], "What came back")

		w.erase("--case", c.ID)
		dir = w.export(0, "--case", c.ID)
		w.says(w.verify(0, dir, key), "a recorded erasure has destroyed: "+strconv.Itoa(len(c.Timeline)))
		w.equal("the plan in the bundle", strings.Contains(w.file(dir, "records.jsonl"), "UNB"), false)
		w.equal("the case", []any{w.read(c.ID).Erased, w.read(c.ID).Outcome}, []any{true, c.Outcome})
	}
	run(t, scenario, attested, ownSealingKey)
	onSharedStack(t, func(w *world, _ deployed) { scenario(w) })
}

func TestARemovedChainAndACutTailShowInABundle(t *testing.T) {
	run(t, func(w *world) {
		c := w.repaired()
		w.Advance(time.Hour) // the timer has logged it
		w.equal("the log has every record of the case", w.log().Size > uint64(len(c.Timeline)), true)
		key, period := w.publicKeys(), []string{"--from", "2026-11-10"}
		w.verify(0, w.export(0, period...), key)

		for seq := len(c.Timeline); seq > 0; seq-- {
			w.check(w.rig().runtime.table().Commit(w.ctx, []table.Write{table.Delete(journal.Place("case/"+c.ID, seq))}))
			if seq == len(c.Timeline) || seq == 1 {
				for _, scope := range [][]string{period, {"--case", c.ID}} {
					w.says(w.verify(1, w.export(1, scope...), key), "record "+strconv.Itoa(seq)+` of "case/`+c.ID+`" is in the log, and is missing`)
				}
			}
		}
		w.says(w.command("auditor", 2, "export", "--case", "nothing", "--out", w.TempDir()), "no such case")
		w.driver = unverified{w.rig()}
	}, attested)
}

// unverified is a rig whose chains a scenario has broken on purpose, or has too many of.
type unverified struct{ *rig }

func TestEveryWorkloadSignsAndAKeyCanBeReplaced(t *testing.T) {
	run(t, func(w *world) {
		w.introduce()
		w.ingest(w.ours("ORDERS", "DE01").Bytes())
		w.Advance(2 * time.Hour) // a timer opens the case
		c, first := w.want("unanswered", "to_approve"), w.publicKeys()
		w.Restart(attested)
		w.approve(c)
		w.want("unanswered", "open")

		dir, both := w.export(0, "--case", c.ID), w.publicKeys()
		w.equal("keys", strings.Count(w.log().PublicKeys, "BEGIN"), 2)
		w.verify(0, dir, both)
		w.says(w.verify(1, dir, first), "none of the given keys has signed it")
		if _, onAWS := w.rig().runtime.(*functions); onAWS {
			w.says(w.file(dir, "certificates.jsonl"), `"deadline"`, `"api"`, `"execute"`)
		}
	}, attested, ownSealingKey)
}

func TestTheSweepSignsTheCaseOfStuckWork(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		f.Stall("wake")
		w.ingest(w.ours("ORDERS", "DE01").Bytes())
		for range 5 {
			w.Advance(5 * time.Minute)
		}
		dir := w.export(0, "--case", w.want("work_stuck", "failed").ID)
		w.verify(0, dir, w.publicKeys())
		w.says(w.file(dir, "certificates.jsonl"), `"sweep"`)
	}, attested)
}

func TestAnUnattestedDeploymentSaysSo(t *testing.T) {
	run(t, func(w *world) {
		c := w.repaired()
		w.says(w.inboxPage("operator-1", "/inbox/", nil, http.StatusOK), "not attested")
		w.says(w.command("auditor", 1, "export", "--case", c.ID, "--out", w.TempDir()), "not attested")
		required := w.rig().config
		required.Attestation.Required = true
		if f, onAWS := w.rig().runtime.(*functions); onAWS {
			w.says(f.Logs(), "not attested")
			w.says(f.deploy(required).Error(), "attestation.required")
		} else {
			_, err := app.New(required, app.Backends{})
			w.says(err.Error(), "attestation.required")
		}

		// What was written before there was a key is in the log, and stays unsigned.
		w.Restart(attested, ownSealingKey)
		w.equal("a warning", strings.Contains(w.inboxPage("operator-1", "/inbox/", nil, http.StatusOK), "not attested"), false)
		dir, key := w.export(0, "--case", c.ID), w.publicKeys()
		w.says(w.verify(1, dir, key), "record 1 of", "it is not signed")
		w.verify(0, dir, key, "--allow-unsigned")
		w.equal("the plan under the new sealing key", last(w.read(c.ID)).Plan, last(c).Plan)
	})
}

func TestTheConnectorCanVerifyWhoCalls(t *testing.T) {
	run(t, func(w *world) {
		roots, err := keys.ParsePublic([]byte(w.checkpoint().PublicKeys))
		w.check(err)
		market, _ := url.Parse(w.rig().marketURL)
		var sender atomic.Value
		guard := w.rig().serve(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			certificate, _ := base64.StdEncoding.DecodeString(r.Header.Get(connector.WorkloadHeader))
			signature, _ := base64.StdEncoding.DecodeString(r.Header.Get(connector.SignatureHeader))
			seconds, _ := strconv.ParseInt(r.Header.Get(connector.TimeHeader), 10, 64)
			var c attest.Certificate
			_ = json.Unmarshal(certificate, &c)
			statement := connector.Statement(r.Method, r.URL.Path, r.Header.Get(connector.KeyHeader), r.Header.Get(connector.TimeHeader), body)
			if err := c.Verify(c.Writer, time.Unix(seconds, 0), statement, signature); err != nil || !c.IssuedBy(roots) {
				w.Errorf("%s is not vouched for: %v", r.URL.Path, err)
			}
			if strings.HasSuffix(r.URL.Path, "/execute") {
				sender.Store(c.Writer)
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			httputil.NewSingleHostReverseProxy(market).ServeHTTP(answer, r)
		}))
		w.Restart(func(c *app.Config) { c.Connector.URL = guard })
		w.repaired()
		want := "local"
		if _, onAWS := w.rig().runtime.(*functions); onAWS {
			want = "execute"
		}
		w.equal("who has sent", sender.Load(), want)
	}, attested)
}
