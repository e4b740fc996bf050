package acceptance

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/cloud/cloudtest"
	"github.com/klaerfall/klaerfall/internal/report/german"
)

const heartbeatSecret = cloudtest.StackName + "/heartbeat"

// A deadManSwitch stands in for outside monitoring. It counts the beats that it is sent.
type deadManSwitch struct {
	*world
	url    string
	beats  atomic.Int64
	status atomic.Int64
}

func (w *world) newDeadManSwitch() *deadManSwitch {
	m := &deadManSwitch{world: w}
	m.status.Store(http.StatusOK)
	server := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/"+hookToken {
			return // such as a sign-in page, which answers 200 to anyone
		}
		m.beats.Add(1)
		answer.Header().Set("Location", "/sign-in")
		http.Error(answer, r.URL.String(), int(m.status.Load()))
	}))
	w.Cleanup(server.Close)
	m.url = server.URL + "/" + hookToken
	return m
}

func (m *deadManSwitch) every(d time.Duration) option {
	return func(c *app.Config) {
		c.Heartbeat = &app.Heartbeat{URL: app.Secret{Value: m.url}, Every: app.Interval(d)}
	}
}

// beating starts a heartbeat of five minutes, and takes its first beat.
func (w *world) beating() *deadManSwitch {
	w.Helper()
	m := w.newDeadManSwitch()
	w.Restart(m.every(5 * time.Minute))
	m.heard("at the start", 1)
	return m
}

// heard wants so many beats since it was last called.
func (m *deadManSwitch) heard(when string, n int64) {
	m.Helper()
	m.Settle()
	m.equal("beats "+when, m.beats.Swap(0), n)
}

// recovers wants one beat for all that were missed, and the next a full interval later.
func (m *deadManSwitch) recovers() {
	m.Helper()
	for waited := 0; m.beats.Load() == 0 && waited < 5; waited++ {
		m.minutes(1) // until the next attempt, or the sweep
	}
	m.heard("after the outage", 1)
	m.minutes(4)
	m.heard("before the next is due", 0)
	m.minutes(1)
	m.heard("once it is", 1)
}

func noHeartbeat(c *app.Config) { c.Heartbeat = nil }

func TestHeartbeatKeepsItsPaceThroughRestartsAndChanges(t *testing.T) {
	run(t, func(w *world) {
		m := w.beating()
		for range 10 {
			w.Restart()
			w.minutes(1)
		}
		m.heard("in ten minutes of restarts", 2)

		w.Advance(72 * time.Hour)
		m.recovers()

		w.Restart(m.every(2 * time.Minute))
		m.heard("at a change of pace", 1)
		w.minutes(6)
		m.heard("at the new pace", 3)

		w.Restart(noHeartbeat)
		w.minutes(6)
		m.heard("without a heartbeat", 0)
		w.equal("cases", len(w.cases()), 0)
	})
}

func TestHeartbeatStopsWhileTheTableTakesNoWrite(t *testing.T) {
	run(t, func(w *world) {
		m := w.beating()
		full := &fault{Commit: anyKey, Times: always}
		w.Fault(full)
		w.minutes(20)
		m.heard("during the outage", 0)
		full.remove()
		m.recovers()
	})
}

func TestHeartbeatIsNotSentUnlessItsLastCommitSucceeds(t *testing.T) {
	run(t, func(w *world) {
		m := w.beating()
		last := &fault{Commit: "heartbeat#", Skip: 2, Times: always}
		w.Fault(last)
		w.minutes(10)
		m.heard("during the outage", 0)
		last.remove()
		m.recovers()
	})
}

func TestG10HeartbeatOutlastsACrashOnEachLeg(t *testing.T) {
	run(t, func(w *world) {
		m := w.beating()
		for leg, beats := range []int64{1, 1, 0} {
			crash := &fault{Commit: "heartbeat#", Skip: leg, Lands: true, Kills: true}
			w.Fault(crash)
			w.minutes(5)
			w.equal("crashes", crash.struck.Load(), int64(1))
			m.heard("of a lap with a crash", beats)
			w.minutes(5)
			m.heard("of the next", 1)
		}
	})
}

func TestHeartbeatStopsWithAnyFunctionThatWorks(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		m := w.beating()
		for _, name := range []string{"deadline", "wake", "execute"} {
			resume := f.Stall(name)
			w.minutes(20) // in which the sweep hands the task over again and again
			m.heard("without "+name, 0)
			resume()
			w.Settle()
			m.recovers()
		}
	})
}

func TestG9HeartbeatThatIsNotTakenIsOneCaseWithoutItsURL(t *testing.T) {
	run(t, func(w *world) {
		m := w.beating()
		m.status.Store(http.StatusFound)
		w.minutes(10)
		w.want("heartbeat_failing")
		w.minutes(10)
		m.heard("that were refused", 4)
		c := w.want("heartbeat_failing", "failed")
		w.contains("the explanation", german.Text(c.Explanation), "leitet mit Status 302 weiter")
		told := c.Explanation
		if f, onAWS := w.rig().runtime.(*functions); onAWS {
			told += f.Logs()
		}
		w.equal("the URL is in the case or the log", strings.Contains(told, hookToken), false)

		m.status.Store(http.StatusOK)
		w.minutes(5)
		w.want("heartbeat_failing", "no_action_needed")
	})
}

func TestHeartbeatWithoutItsSecretIsACaseUntilItIsRemoved(t *testing.T) {
	runOnLambda(t, func(w *world, _ *functions) {
		w.Restart(func(c *app.Config) { c.Heartbeat = &app.Heartbeat{Every: app.Interval(time.Minute)} })
		w.minutes(2)
		w.contains("the explanation", w.want("heartbeat_failing", "failed").Explanation, heartbeatSecret)
		w.Restart(noHeartbeat)
		w.want("heartbeat_failing", "no_action_needed")
	})
}
