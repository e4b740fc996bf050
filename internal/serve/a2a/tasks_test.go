package a2a

import (
	"encoding/json"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func TestAMessageWaitsForItsRunAndReportsHowItEnded(t *testing.T) {
	for want, c := range map[sdk.TaskState]struct {
		takes time.Duration
		end   client.Run
	}{
		sdk.TaskStateCompleted: {3 * time.Second, client.Run{Status: "done"}},
		sdk.TaskStateFailed:    {0, client.Run{Status: "done", Unknown: 1}},
		sdk.TaskStateCanceled:  {0, client.Run{Status: "cancelled"}},
		sdk.TaskStateRejected:  {0, client.Run{Status: "skipped"}},
		sdk.TaskStateWorking:   {time.Hour, client.Run{Status: "done"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			api := client.InProcess(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				run := c.end
				if run.Agent, run.ID = "watch", "r1"; time.Since(began) < c.takes {
					run.Status = "running"
				}
				_ = json.NewEncoder(w).Encode(run)
			}), "")
			got, err := tasks{api: api, agent: "watch"}.SendMessage(t.Context(), &sdk.SendMessageRequest{Message: sdk.NewMessage(sdk.MessageRoleUser)})
			if err != nil || got.(*sdk.Task).Status.State != want || time.Since(began) != min(c.takes, patience) {
				t.Errorf("got %+v, %v after %s; want %s", got, err, time.Since(began), want)
			}
		})
	}
}
