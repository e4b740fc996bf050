package inbox

import (
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// An action is something that a person does to a case, under the API's name for it.
type action struct {
	// key opens the action's form. If it has none, the key only moves to its button.
	key    string
	reason reason
	// leaves says that the case needs no more of the reader afterwards.
	leaves bool
	// do returns the key of the notice. It is nil for an action that needs no more than a reason.
	do func(*visit, *sheet) (string, error)
}

// A reason says whether an action asks for the person's words. One that does not has no form.
type reason int

const (
	unasked reason = iota
	optional
	required
)

// maxReason is the API's limit on the words for an action.
func maxReason(action string) int {
	if action == "instruct" {
		return 500
	}
	return 2000
}

var actions = map[string]action{
	"approve":       {key: "a", leaves: true, do: approve},
	"reject":        {key: "r", reason: required, leaves: true, do: reject},
	"edit":          {key: "e", reason: optional, do: edit},
	"settle":        {reason: optional, do: settle},
	"did":           {key: "d", reason: optional, leaves: true},
	"propose-again": {reason: optional},
	"retry":         {reason: optional},
	"claim":         {key: "m"},
	"release":       {key: "m"},
	"assign":        {key: "i", reason: optional, do: assign},
	"comment":       {key: "c", reason: required},
	"snooze":        {key: "s", reason: optional, leaves: true, do: snooze},
	"wake":          {},
	"instruct":      {key: "t", reason: required, do: instruct},
	"dismiss":       {reason: optional, leaves: true},
	"close":         {reason: optional, leaves: true, do: closeCase},
}

func actOnCase(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	name := v.typed("do")
	a, ok := actions[name]
	if !ok {
		return errBadForm
	}
	s, err := v.sheet()
	if err != nil {
		return err
	}
	// The case's place in the list is known only until it is acted on.
	next, n := s.link(), notice{Name: s.name(), Draft: s.ID + "/" + name}
	if a.leaves {
		next, n.Link = v.onward(s.From, s.ID), s.link()
	}

	switch {
	case a.reason == required && v.typed("reason") == "":
		err = refused("error.no_text")
	case a.do != nil:
		n.Key, err = a.do(v, s)
	default:
		n.Key = "done." + name
		_, err = v.api.Work(v.ctx(), s.ID, name, v.typed("reason"))
	}
	if err != nil {
		return v.showAttempt(name, err)
	}
	if s.Change.ID != "" {
		next = caseLink(s.Change.ID)
	}
	return v.redirect(next, n)
}

// showAttempt shows the case as it is now, with the cause and with what was typed.
func (v *visit) showAttempt(action string, cause error) error {
	f, meant := v.explain(cause)
	s, err := v.sheet()
	if !meant || err != nil {
		return cause
	}
	if p, ok := errors.AsType[*client.Problem](cause); ok && overtaken(p.Reason) {
		f.Detail = v.t("conflict.now", "Note", v.prose(s.Note))
	}
	same := f.Status != http.StatusConflict && v.typed("proposal") == s.Proposal.ID
	s.Failed = &attempt{f, action, same && s.offers(action) && actions[action].reason != unasked}
	return v.showSheet(s, f.Status)
}

// decide binds the decision to the plan that was on the page, not to the one that the case has now.
func (v *visit) decide(s *sheet, yes bool) (client.Proposal, error) {
	shown, err := v.shownProposal(s)
	if err != nil {
		return shown, err
	}
	return v.api.Decide(v.ctx(), shown.ID, client.Decision{Approve: yes, PlanHash: v.typed("plan_hash"), Reason: v.typed("reason")})
}

func (v *visit) shownProposal(s *sheet) (client.Proposal, error) {
	i := slices.IndexFunc(s.Proposals, func(p client.Proposal) bool { return p.ID == v.typed("proposal") })
	if i < 0 {
		return client.Proposal{}, errBadForm
	}
	return s.Proposals[i], nil
}

func approve(v *visit, s *sheet) (string, error) {
	p, err := v.decide(s, true)
	if len(p.Approvals) < p.ApprovalsNeeded {
		return "done.approve_first", err
	}
	return "done.approve_" + p.Mode, err
}

func reject(v *visit, s *sheet) (string, error) {
	_, err := v.decide(s, false)
	return "done.reject", err
}

func settle(v *visit, s *sheet) (string, error) {
	shown, err := v.shownProposal(s)
	if err != nil {
		return "", err
	}
	settlement := client.DoubtSettlement{Reason: v.typed("reason")}
	switch v.typed("sent") {
	case "no":
	case "yes":
		settlement.Sent, settlement.Reference = true, v.typed("reference")
		if at := v.typed("sent_at"); at != "" {
			if settlement.SentAt, err = fromField(at); err != nil {
				return "", err
			}
		}
	default:
		return "", refused("error.no_choice")
	}
	_, err = v.api.Settle(v.ctx(), shown.ID, settlement)
	return "done.settle", err
}

func assign(v *visit, s *sheet) (string, error) {
	if v.typed("to") == "" {
		return "", refused("error.no_choice")
	}
	_, err := v.api.Assign(v.ctx(), s.ID, client.Assignment{To: client.Person{ID: v.typed("to")}, Remark: client.Remark{Reason: v.typed("reason")}})
	return "done.assign", err
}

var outcomes = []string{"fixed_by_human_with_agent", "resolved_by_counterpart", "no_action_needed", "dismissed"}

func closeCase(v *visit, s *sheet) (string, error) {
	if !slices.Contains(outcomes, v.typed("outcome")) {
		return "", refused("error.no_choice")
	}
	_, err := v.api.Close(v.ctx(), s.ID, client.Closing{Outcome: v.typed("outcome"), Remark: client.Remark{Reason: v.typed("reason")}})
	return "done.close", err
}

func snooze(v *visit, s *sheet) (string, error) {
	until, err := fromField(v.typed("until"))
	if err != nil {
		return "", err
	}
	_, err = v.api.Snooze(v.ctx(), s.ID, client.Snooze{Until: until, Remark: client.Remark{Reason: v.typed("reason")}})
	return "done.snooze", err
}

// A pause is a time that the form for snoozing suggests.
type pause struct {
	Key   string
	Until time.Time
}

// pauses returns those that end before the case's deadline and its proposal's expiry, and the earlier of these.
func (s *sheet) pauses(now time.Time) (_ []pause, limit time.Time) {
	if s.Due.After(now) {
		limit = s.Due
	}
	if p := s.Proposal; p.State == "proposed" && (limit.IsZero() || p.ExpiresAt.Before(limit)) {
		limit = p.ExpiresAt
	}
	today := calendar.DateOf(now)
	return slices.DeleteFunc([]pause{
		{"snooze.hour", now.Add(time.Hour)},
		{"snooze.hours", now.Add(4 * time.Hour)},
		{"snooze.tomorrow", today.AddDays(1).At(8, 0)},
		{"snooze.week", today.AddDays(7).At(8, 0)},
	}, func(p pause) bool { return !limit.IsZero() && !p.Until.Before(limit) }), limit
}

// bar sorts the actions on offer into those of the bar, the likeliest first, and those of its menu.
func (s *sheet) bar() (main, more []string) {
	main, more = []string{"approve", "reject", "edit", "settle", "retry", "did", "propose-again", "wake", "instruct"}, []string{"snooze", "close", "dismiss"}
	if s.Status != "for_person" {
		main, more = slices.DeleteFunc(main, func(name string) bool { return name == "did" }), append([]string{"did"}, more...)
	}
	absent := func(name string) bool { return !s.offers(name) }
	return slices.DeleteFunc(main, absent), slices.DeleteFunc(more, absent)
}
