package acceptance

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/cfn"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/table"
)

func TestUpdateWithBadSettingsRollsBack(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		c, _ := w.rejection()
		for cause, change := range map[string]option{
			"belongs to": func(c *app.Config) { c.Self = []string{w.partner} },
			"autonomy":   agent("autonomy: reckless"),
		} {
			broken := f.rig.config
			broken.Agents = maps.Clone(broken.Agents)
			change(&broken)
			if err := f.deploy(broken); err == nil || !strings.Contains(err.Error(), cause) {
				w.Fatalf("the update ends with %v, want %q in it", err, cause)
			}
		}
		w.approve(c)
		w.want("rejected", fixed)
	})
}

func TestUpdateToAnEmptyTableIsRefused(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		move := cfn.Event{
			RequestType: cfn.RequestUpdate, OldResourceProperties: map[string]any{"Table": "old"}, ResourceProperties: map[string]any{"Table": "new", "MarketRole": "all"},
		}
		w.check(f.Provision("api", move)) // as to a restored one

		pin, err := f.Bypass().Get(w.ctx, table.Key{Partition: "definition#", Sort: "deployment"})
		w.check(err)
		w.check(f.Bypass().Commit(w.ctx, []table.Write{table.Delete(pin.Key)}))
		w.contains("the reason", fmt.Sprint(f.Provision("api", move)), "keep the parameter ExistingTableStreamArn")
		// Nor does a request put anything there before the rollback.
		_, err = w.API("operator-1").Cases(w.ctx, "open")
		w.refused(err, http.StatusServiceUnavailable)
		pin.Version = 0
		w.check(f.Bypass().Commit(w.ctx, []table.Write{table.Put(pin)}))
	})
}

func TestApprovalOutlivesItsStack(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		c, _ := w.rejection()
		w.check(f.Provision("sweep", cfn.Event{RequestType: cfn.RequestUpdate}))
		w.wantWorkflow(f, c, "RUNNING")
		w.check(f.Provision("sweep", cfn.Event{RequestType: cfn.RequestDelete}))
		w.wantWorkflow(f, c, "ABORTED")

		// The next stack has another name, and no right to the old one's tokens.
		w.forge(f, table.Key{Partition: "workflow#" + last(c).ID, Sort: "token"}, `"stack":"klaerfall"`, `"stack":"earlier"`)
		w.approve(c)
		w.want("rejected", fixed)
		w.wantSent("resend")
		w.equal("wakings", f.Usage().Requests["SendTaskSuccess"], 0)
	})
}
