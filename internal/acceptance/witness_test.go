package acceptance

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/notary"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// compiling keeps the scenarios from all compiling the witness at once.
var compiling sync.Mutex

// witness starts transparency-dev's, and tells it of the log.
func (w *world) witness(name string) app.Witness {
	compiling.Lock()
	defer compiling.Unlock()
	cmd := exec.CommandContext(w.ctx, "go", "run", "-C", "../../infra/witness", ".", name)
	cmd.Stderr = os.Stderr
	input, err := cmd.StdinPipe()
	w.check(err)
	output, err := cmd.StdoutPipe()
	w.check(err)
	w.check(cmd.Start())
	w.Cleanup(func() { _, _ = input.Close(), cmd.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	w.check(err)
	fields := strings.Fields(line)
	witness := app.Witness{URL: fields[0], Key: fields[1]}
	w.enrol(witness)
	return witness
}

func (w *world) enrol(witness app.Witness) {
	_, err := (&client.Client{URL: witness.URL}).Do(w.ctx, http.MethodPut, "/log", nil, strings.NewReader(w.checkpoint().VerifierKey), nil)
	w.check(err)
}

func witnesses(quorum int, all ...app.Witness) option {
	return func(c *app.Config) { c.Attestation.Witnesses, c.Attestation.Quorum = all, quorum }
}

func TestWitnessesCosignAndAShortfallIsACase(t *testing.T) {
	run(t, func(w *world) {
		a, b := w.witness("a.example"), w.witness("b.example")
		away := app.Witness{URL: w.rig().serve(http.NotFoundHandler()), Key: b.Key}
		w.Restart(witnesses(1, a, away))
		c := w.repaired()
		w.Advance(time.Hour)
		dir, key := w.export(0, "--case", c.ID), w.publicKeys()
		w.says(w.verify(0, dir, key, "--witness", a.Key, "--witness", b.Key, "--quorum", "1"), "cosigned by a.example")
		w.says(w.verify(1, dir, key, "--witness", a.Key, "--witness", b.Key), "1 of the given witnesses have cosigned it, and it takes 2")

		w.Restart(witnesses(2, a, away))
		for range 2 {
			w.Advance(notary.Every + time.Minute)
			w.want("witness_shortfall")
		}
		w.Advance(2 * notary.Every)
		w.contains("the cause", w.want("witness_shortfall", "failed").Explanation, "b.example: it does not know this log")
		w.Restart(witnesses(2, a, b))
		w.Advance(notary.Every + time.Minute)
		w.want("witness_shortfall", "no_action_needed")
		w.equal("cosigners of the tree that has grown", w.log().Cosigners, 2)
	}, attested)
}

func TestAWitnessRefusesAForkedLog(t *testing.T) {
	run(t, func(w *world) {
		witness := w.witness("a.example")
		w.Restart(witnesses(1, witness))
		restore := w.backup()
		w.rejection()
		w.Advance(notary.Every + time.Minute)
		seen := w.log()
		w.equal("cosigners", seen.Cosigners, 1)

		// Whoever takes the table back also removes the register, so only the witness can tell.
		w.rig().runtime.forgetRegister()
		restore()
		w.partner = partnerFor("another history")
		c, _ := w.rejection()
		w.approve(c)
		w.Advance(notary.Every + time.Minute)
		w.equal("the fork is the longer one", w.log().Size > seen.Size, true)
		w.equal("cosigners", w.log().Cosigners, 0)
		w.contains("the case", w.want("witness_disputes", "failed").Explanation, "a.example")

		w.says(w.command("admin", 0, "resume"), "The log goes on as")
		w.enrol(witness)
		w.Advance(notary.Every + time.Minute) // the first checkpoint may have come before the witness knew the log
		w.want("witness_disputes", "no_action_needed")
		w.equal("cosigners of the new log", []any{w.log().Cosigners, w.log().Origin != seen.Origin}, []any{1, true})
	}, attested)
}

func TestAWitnessThatDoesNotAnswerDelaysNoCase(t *testing.T) {
	t.Parallel()
	w := newWorld(t, newRig(t, onPebble, attested))
	asked, released := make(chan struct{}, 100), make(chan struct{})
	silent := app.Witness{Key: w.witness("a.example").Key, URL: w.rig().serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		asked <- struct{}{}
		<-released
	}))}
	defer close(released)
	w.Restart(witnesses(1, silent))
	w.command("auditor", 0, "log")
	<-asked
	w.rejectPartin()
	for !slices.ContainsFunc(w.cases(), func(c client.Case) bool { return c.Status == "to_approve" }) {
		w.equal("what has become of asking the witness", w.log().Witnesses[0].Failure, "")
	}
}
