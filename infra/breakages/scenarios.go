package main

// inScenarios are each caught by a test that was written for that very fault.
var inScenarios = []breakage{
	{
		name: "G1 an event is acknowledged though its commit failed", file: "engine/admission/admission.go",
		sound: "return t, err", broken: "return t, nil", test: "G1AcceptedMeansStored/local",
	},
	{
		name: "G1 a repeat with other content is a new event", file: "record/event/event.go",
		sound: `canon.ID(26, "event", e.Source, e.ID)`, broken: `canon.ID(26, "event", e.Source, e.ID, e.Interchange.Digest)`, test: "G1RepeatGetsTheFirstAnswer/local",
	},
	{
		name: "G2 a failing check counts as clean", file: "engine/agents/look.go",
		sound: "Verdict{check.Name, result, err}", broken: "Verdict{check.Name, result, nil}", test: "G2CheckThatCannotRun/local",
	},
	{
		name: "G2 a half-read source counts as complete", file: "record/facts/source.go",
		sound: "len(h.Value.Reading) > 0", broken: "len(h.Value.Reading) > 99", test: "G2NothingIsConcluded/local",
	},
	{
		name: "G3 a decision's hash is ignored", file: "engine/decisions/decide.go",
		sound: "case planHash != p.Plan.Hash():", broken: "case false:", test: "G3ChangedPlan/local",
	},
	{
		name: "G3 the second preview is not compared", file: "engine/decisions/begin.go",
		sound: "case plan.Hash() != x.p.Plan.Hash():", broken: "case false:", test: "G3ChangedPlan/local",
	},
	{
		name: "G4 an unclear answer counts as not sent", file: "engine/decisions/execute.go",
		sound: "case errors.Is(callErr, connector.ErrNotSent):", broken: "case true:", test: "G4CallThatLanded/local",
	},
	{
		name: "G4 not_done binds before not_after", file: "engine/decisions/doubt.go",
		sound: "case x.tx.Now.Before(doc.Value.settled()):", broken: "case false:", test: "G4CallThatDidNotHappen/local",
	},
	{
		name: "G4 a person's request does not change the key", file: "engine/decisions/work.go",
		sound: "c.Repeat++", broken: "", test: "G4PersonHasAMailRepeated/local",
	},
	{
		name: "G4 a restart waits out the dead process", file: "host/local/local.go",
		sound: `"local", true`, broken: `"local", false`, test: "MainJobSurvivesAKill//local",
	},
	{
		name: "G5 one person counts twice", file: "engine/decisions/decide.go",
		sound: "return v.By.ID == vote.By.ID", broken: "return false", test: "G5PeopleApprove/local",
	},
	{
		name: "G5 the requester may approve", file: "engine/decisions/decide.go",
		sound: "vote.By, p.Requester, len", broken: `vote.By, "", len`, test: "G5NoPolicyLets/local",
	},
	{
		name: "G7 a dismissed case comes back", file: "engine/cases/standing.go",
		sound: "case h == nil && before.Fingerprint == fingerprint:", broken: "case false:", test: "G7OneProblemOneCase/local",
	},
	{
		name: "G7 a claim holds nobody back", file: "engine/decisions/intent.go",
		sound: "&& awaitsAnswer(other)", broken: "&& false", test: "G7OneWriteAtATime/local",
	},
	{
		name: "G8 nobody looks when the answer is due", file: "engine/rounds/respond.go",
		sound: "v.wakeAt(due)", broken: "", test: "G8WaitingCaseComesBack/local",
	},
	{
		name: "G8 a rejected resend is taken for pending", file: "skills/mako/attempt.go",
		sound: "a.Result = edifact.Rejected", broken: "a.Result = Pending", test: "G8RejectedAgain/local",
	},
	{
		name: "G9 a capped round ends as if it were done", file: "engine/rounds/rounds.go",
		sound: "err = r.stopShort(ctx, tx, a, run, todo, runs.Capped)", broken: `end(tx, run, runs.Done, "")`, test: "G9CapEndsInACase/local",
	},
	{
		name: "G9 work that keeps failing opens no case", file: "engine/cases/stuck.go",
		sound: "return trouble.Report(ctx,", broken: "return func(context.Context, *store.Tx, Author, skill.Finding) error { return nil }(ctx,",
		test: "G9WorkThatKeepsFailing/local",
	},
	{
		name: "a timer that comes again begins a series", file: "engine/rounds/look.go",
		sound: "err == nil && s.Timer.After(task.Due) &&", broken: "false &&", test: "TimerThatComesAgain", pkg: "engine",
	},
	{
		name: "looks keep their pace while a file is being read", file: "engine/rounds/hold.go",
		sound: "v.backOff(s.Reading,", broken: "v.backOff(v.tx.Now,", test: "LooksThinOut", pkg: "engine",
	},
	{
		name: "G7 a dismissal meets a send that is being recorded", file: "engine/decisions/work.go",
		sound: "action != nil && !action.AnswerDue", broken: "!action.AnswerDue", test: "DismissedAsItsSend", pkg: "engine",
	},
	{
		name: "G9 a resumed sweep makes up for any cap", file: "engine/rounds/sweep.go",
		sound: "doc.Value.Missed = true", broken: "", test: "ResumedSweep", pkg: "engine",
	},
	{
		name: "G10 a round commits on outdated facts", file: "engine/rounds/visit.go",
		sound: "v.look.Read.Require(tx)", broken: "", test: "G10RoundOnOutdated/local",
	},
	{
		name: "G10 an intent commits on outdated facts", file: "engine/decisions/begin.go",
		sound: "look.Read.Require(x.tx)", broken: "", test: "G10IntentOnOutdated/local",
	},
	{
		name: "G5 a desk keeps nobody out", file: "engine/decisions/people.go",
		sound: "!desk.Seats(who.Holder().Roles, c.Escalated)", broken: "false", test: "ACaseGoesToItsDesk/local",
	},
	{
		name: "G6 an edit may change any argument", file: "skill/edit.go",
		sound: "case !slices.Contains(editable, name):", broken: "case t.Schema().Schema().Properties[name] == nil:", test: "G6EditCannot/local",
	},
	{
		name: "G11 the last fact to arrive wins", file: "record/facts/join.go",
		sound: "bytes.Compare(s.Value, old.Value)) > 0", broken: "bytes.Compare(s.Value, old.Value)) != 0", test: "Order", pkg: "skills",
	},
	{
		name: "G12 an error in a policy is skipped", file: "port/policy/policy.go",
		sound: "case len(diagnostic.Errors) > 0:", broken: "case false:", test: "G12ErrorInAPolicy/local",
	},
	{
		name: "G12 a send asks no policy", file: "engine/decisions/begin.go",
		sound: "return x.Gate.Policy.AllowEffect(x.agent.Principal(), policy.Execute, effect)", broken: "_ = policy.Execute; return nil",
		test: "G12ErrorInAPolicy/local",
	},
	{
		name: "G12 routes ask no policy", file: "serve/api/deputy.go",
		sound: "s.Policy.AllowRoute(as, right, operation)", broken: "error(nil)", test: "G12EveryRoute/local",
	},
}
