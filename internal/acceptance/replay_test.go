package acceptance

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"unicode"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/cli"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/table"
)

// command runs the command line as an account. It returns the output on one line, and wants no control character in it.
func (w *world) command(account string, code int, args ...string) string {
	w.Helper()
	var out strings.Builder
	api := w.API(account)
	if got := cli.Main(w.ctx, append(args, "--url", api.URL, "--token", api.Token), &out, &out); got != code {
		w.Fatalf("klaerfall %q ended with %d, want %d:\n%s", args, got, code, &out)
	}
	if strings.ContainsFunc(out.String(), func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
		w.Fatalf("a control character reaches the terminal: %q", &out)
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func (w *world) says(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		w.contains("the text", text, part)
	}
}

// tamper changes the first record of a run behind Klärfall's back, and returns the function that undoes that.
func (w *world) tamper(run string) (undo func()) {
	w.Helper()
	store := w.rig().runtime.table()
	replace := func(old, with string) {
		item, err := store.Get(w.ctx, table.Key{Partition: "journal#run/" + run, Sort: "0000000001"})
		w.check(err)
		item.Data = bytes.Replace(item.Data, []byte(old), []byte(with), 1)
		w.check(store.Commit(w.ctx, []table.Write{table.Put(item)}))
	}
	replace(`"payload_hash":"`, `"payload_hash":"x`)
	return func() { replace(`"payload_hash":"x`, `"payload_hash":"`) }
}

func TestAReplayTellsChangedFactsFromADivergence(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		sweep := w.sweep()
		w.says(w.command("auditor", 0, "replay", sweep.ID), "Repeated the checks on", "No divergence")

		w.Restart(func(c *app.Config) { c.WatchFrom = calendar.DateOf(start).AddDays(1) })
		w.says(w.command("auditor", 1, "replay", sweep.ID), "divergence", "the check rejected gave")
		w.says(w.command("auditor", 1, "replay", sweep.ID, "--json"), `"result": "diverged"`)

		w.Restart(func(c *app.Config) { c.WatchFrom = calendar.Date{} })
		w.approve(w.read(c.ID))
		w.want("rejected", fixed)
		w.says(w.command("auditor", 0, "replay", sweep.ID), "whose facts have changed")
	})
}

func TestOnlyAReplayQuarantinesATamperedRun(t *testing.T) {
	run(t, func(w *world) {
		w.rejection()
		id := w.sweep().ID
		undo := w.tamper(id)
		w.says(w.inboxPage("auditor", "/inbox/runs/"+id, nil, http.StatusOK), "The record does not verify", "the payload of record 1 was changed")
		w.says(w.command("auditor", 0, "runs", id), "does not verify")
		w.equal("the status after reading", w.ended(id).Status, "done")
		w.want("run_quarantined")

		w.command("producer", 2, "replay", id)
		w.says(w.command("auditor", 1, "replay", id), "is quarantined", "record 1")
		c := w.want("run_quarantined", "failed")
		w.says(w.inboxPage("operator-1", "/inbox/cases/"+c.ID, nil, http.StatusOK), "/inbox/runs/"+id)
		w.says(w.inboxPage("operator-1", "/inbox/runs", nil, http.StatusOK), "Quarantined")

		undo()
		w.says(w.command("auditor", 1, "replay", id, "--json"), `"result": "quarantined"`)
		w.says(w.inboxPage("auditor", "/inbox/runs/"+id, nil, http.StatusOK), "The run is quarantined")
		w.want("run_quarantined", "failed")
	})
}
