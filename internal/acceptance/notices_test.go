package acceptance

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/report/notices"
)

func TestNoticesFollowACaseToItsDesk(t *testing.T) {
	run(t, func(w *world) {
		slack, teams, admins := w.newChat(), w.newChat(), w.newChat()
		wider := admins.channel("slack")
		wider.Desks = []string{"admin"}
		w.notify(app.Channels{
			"slack": slack.channel("slack"), "teams": teams.channel("teams"), "admins": wider,
			"mail": {Via: "mail", To: "desk@self.example", Desks: []string{"operator"}},
		}, agent("desk: {roles: [operator], escalate_to: [admin], escalate_after: 4h}"))

		c, _ := w.rejection()
		w.minutes(2)
		w.hears(slack, "To approve", c.Summary, linkTo(c), "rich_text")
		w.hears(teams, "To approve", c.Summary, linkTo(c), "AdaptiveCard")
		letters := w.mailTo("desk@self.example")
		w.equal("mails", len(letters), 1)
		w.contains("the subject", letters[0].Subject, "Klärfall: Freizugeben: ")
		w.contains("the mail", letters[0].Body, linkTo(c))

		w.check(w.decide("operator-1", last(c), true))
		w.minutes(2)
		w.hears(slack, "Needs a second approval", linkTo(c))

		w.check(w.decide("operator-2", last(c), false))
		w.minutes(2)
		w.hears(slack, "For a person", linkTo(c))
		w.hearsNothing(admins)

		w.Advance(4 * time.Hour)
		w.minutes(2)
		w.hears(admins, "Escalated", linkTo(c))
		w.hearsNothing(slack)
	})
}

func TestNoticeOfABurstLeavesOutWhatWasDealtWith(t *testing.T) {
	run(t, func(w *world) {
		slack := w.newChat()
		w.notify(app.Channels{"slack": slack.channel("slack")})
		for range 18 {
			w.rejectPartin()
		}
		w.Settle()
		dismissed := w.read(w.cases()[0].ID)
		w.work("operator-1", dismissed, "dismiss")
		w.minutes(2)
		if m := w.hears(slack, "17 cases are waiting", "And 2 more.", inboxURL+"/inbox/?view=to_approve"); strings.Contains(m, dismissed.ID) {
			w.Errorf("the dismissed case is in %s", m)
		}
	})
}

func TestNoticesWaitForTheirDigestAndForTheMorning(t *testing.T) {
	run(t, func(w *world) {
		digests, days := w.newChat(), w.newChat()
		digest, quiet := digests.channel("teams"), days.channel("slack")
		digest.Digest = []calendar.TimeOfDay{8 * 60, 14 * 60}
		quiet.QuietHours, quiet.WerktageOnly = notices.Hours{From: 18 * 60, Until: 7 * 60}, true
		w.notify(app.Channels{"digest": digest, "quiet": quiet}, agent("approval_window: 10WT", "triggers: [{event: mako.interchange}]"))

		friday := start.Add(3*24*time.Hour + 9*time.Hour) // 19:00 in Berlin
		w.advanceTo(friday)
		c, _ := w.rejection()
		w.advanceTo(friday.Add(13*time.Hour - time.Minute))
		w.hearsNothing(digests)
		w.minutes(1)
		w.hears(digests, linkTo(c))

		w.advanceTo(friday.Add(60*time.Hour - time.Minute))
		w.hearsNothing(days)
		w.minutes(1)
		w.hears(days, linkTo(c))
	})
}

// asleep is a channel on which nothing but a deadline is sent before the next morning.
func asleep(c *chat) app.Channels {
	ch := c.channel("slack")
	ch.Digest, ch.QuietHours = []calendar.TimeOfDay{8 * 60}, notices.Hours{From: 9 * 60, Until: 7 * 60}
	return app.Channels{"asleep": ch}
}

func TestNoticeOfANearDeadlineGoesAtOnce(t *testing.T) {
	run(t, func(w *world) {
		slack := w.newChat()
		w.notify(asleep(slack))
		w.ingest(w.theirs("UTILMD", "DE01").Bytes())
		w.Advance(25 * time.Minute)
		w.hears(slack, "Deadline near", linkTo(w.want("ack_due", "to_approve")))
	})
}

func TestNoticeThatIsHeldGoesWhenItsApprovalIsAboutToExpire(t *testing.T) {
	run(t, func(w *world) {
		slack := w.newChat()
		w.notify(asleep(slack), agent("approval_window: 3h"))
		c, _ := w.rejection()
		w.Advance(119 * time.Minute)
		w.hearsNothing(slack)
		w.minutes(1)
		w.hears(slack, "Deadline near", "approve by Tue 2026-11-10 13:00", linkTo(c))
		w.minutes(3)
		w.hearsNothing(slack)
	})
}

func TestNoticesLogEveryActionAndNobodysOwnWords(t *testing.T) {
	run(t, func(w *world) {
		slack := w.newChat()
		log := slack.channel("slack")
		log.Log, log.Desks = true, nil
		w.notify(app.Channels{"log": log})
		c, _ := w.rejection()
		_, err := w.API("operator-1").Work(w.ctx, c.ID, "dismiss", "my own words")
		w.check(err)
		w.minutes(2)

		m, timeline := w.hears(slack, "operator-1", "agent:"+handler), w.read(c.ID).Timeline
		w.equal("lines", strings.Count(m, linkTo(c)), len(timeline))
		w.equal("a reason is in the log", strings.Contains(m, "my own words"), false)
	})
}

func TestNoticesKeepAPartnersMarkupAsText(t *testing.T) {
	run(t, func(w *world) {
		slack := w.newChat()
		w.notify(app.Channels{"slack": slack.channel("slack"), "mail": {Via: "mail", To: "desk@self.example", Desks: []string{"operator"}}})
		partin := w.ours("PARTIN")
		w.ingest(w.answer(partin).CONTRL("<!here>*a*", "12"))
		w.minutes(2)
		var m struct{ Text string }
		w.check(json.Unmarshal([]byte(w.hears(slack)), &m))
		w.contains("the notification", m.Text, "&lt;!here&gt;*a*")
		w.contains("the subject", w.mailTo("desk@self.example")[0].Subject, "<!here>*a*")
	})
}

func TestG9NoticesThatKeepFailingAreOneCaseAndAreNotLost(t *testing.T) {
	run(t, func(w *world) {
		down, up := w.newChat(), w.newChat()
		down.answerWith(func() int { return http.StatusServiceUnavailable })
		w.notify(app.Channels{"down": down.channel("teams"), "up": up.channel("slack")})
		c, _ := w.rejection()
		w.minutes(2)
		w.hears(up, linkTo(c))
		w.want("channel_failing")

		w.minutes(10)
		trouble := w.want("channel_failing", "failed")
		w.hears(up, "Failed", linkTo(trouble))
		w.contains("the explanation", trouble.Explanation, "status 503")
		w.equal("the URL is in the case", strings.Contains(trouble.Explanation, hookToken), false)
		if f, onAWS := w.rig().runtime.(*functions); onAWS {
			w.equal("the URL is in the log", strings.Contains(f.Logs(), hookToken), false)
		}

		down.answerWith(nil)
		w.Advance(15 * time.Minute)
		w.equal("links", strings.Count(w.hears(down, linkTo(c)), "/inbox/"), 1)
		w.want("channel_failing", "no_action_needed")
	})
}

func TestNoticesWithoutTheirSecretHoldUpNoSend(t *testing.T) {
	runOnLambda(t, func(w *world, _ *functions) {
		w.notify(app.Channels{"chat": {Via: "slack", Desks: []string{"operator"}}})
		c, _ := w.rejection()
		w.minutes(6)
		w.contains("the explanation", w.want("channel_failing", "failed").Explanation, webhookSecret("chat"))
		w.approve(c)
		w.wantSent("resend")

		w.notify(nil)
		w.Advance(15 * time.Minute)
		w.want("channel_failing", "no_action_needed")
	})
}

func TestG10NoticesOutlastACrash(t *testing.T) {
	t.Parallel()
	for name, crash := range map[string]struct {
		commit string
		lands  bool
	}{
		"before the queue": {"notice#slack#", false},
		"after the queue":  {"notice#slack#", true},
		"with the lease":   {"notice#channels", true},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(w *world) {
				slack := w.newChat()
				w.notify(app.Channels{"slack": slack.channel("slack")})
				f := &fault{Commit: crash.commit, Lands: crash.lands, Kills: true}
				w.Fault(f)
				c, _ := w.rejection()
				w.minutes(12)
				w.equal("crashes", f.struck.Load(), int64(1))
				w.hears(slack, linkTo(c))
			})
		})
	}
}

func TestG10NoticeArrivesTwiceAfterACrashDuringItsSend(t *testing.T) {
	run(t, func(w *world) {
		slack := w.newChat()
		slack.answerWith(func() int {
			slack.answerWith(nil)
			w.rig().faults.dead.Store(true)
			return http.StatusOK
		})
		w.notify(app.Channels{"slack": slack.channel("slack")})
		c, _ := w.rejection()
		w.minutes(1)
		first := w.hears(slack, linkTo(c))
		w.minutes(10)
		w.equal("the repeat", w.hears(slack), first)
	})
}
