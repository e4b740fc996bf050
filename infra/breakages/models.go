package main

const counsel = "engine/counsel"

// withAModel break what keeps a model from being talked into anything, and from costing too much.
var withAModel = []breakage{
	{
		name: "G6 a model's draft goes out unasked", file: "engine/proposals/gate.go",
		sound: " && !c.Finding.Steered", broken: "", test: "G6OnlyWhatCodeMade", pkg: counsel,
	},
	{
		name: "G6 a value reaches the planning model unvalidated", file: "engine/agents/models.go",
		sound: " || !f.Valid(v.Text)", broken: "", test: "G6HostileTexts", pkg: counsel,
	},
	{
		name: "G6 a partner's words are passed on to an investigation", file: "engine/inquiry/investigate.go",
		sound: "line = d.Meanings[i].About", broken: "line = sense.Quotation", test: "G6HostileTexts", pkg: counsel,
	},
	{
		name: "G6 a draft may name an identifier", file: "engine/inquiry/plan.go",
		sound: "return ground(rest, g.shared())", broken: "return nil", test: "G6AHostileModel", pkg: counsel,
	},
	{
		name: "G6 a quotation need not occur", file: "engine/inquiry/read.go",
		sound: " || !strings.Contains(text, answer.Quotation)", broken: "", test: "AReadingIs", pkg: counsel,
	},
	{
		name: "G9 a case waits for a model for ever", file: "engine/rounds/consult.go",
		sound: "case !now.Before(k.Until):", broken: "case false:", test: "ALateAnswer", pkg: counsel,
	},
	{
		name: "G9 a stalled case is left in the queue", file: "engine/counsel/queue.go",
		sound: "if found {", broken: "if found && false {", test: "G9ACaseWhoseCommitStalls", pkg: counsel,
	},
	{
		name: "G9 a budget is not asked", file: "engine/counsel/ask.go",
		sound: "case !q.agent.Budget.Month.Allows(agent):", broken: "case agent.Tokens < 0:", test: "G9AnExhaustedBudget", pkg: counsel,
	},
	{
		name: "G12 a class leaves without a permit", file: "port/policy/bundled.cedar",
		sound: `context.class == "market"`, broken: "true", test: "G12AClassLeaves", pkg: counsel,
	},
	{
		name: "a lost answer is paid for again", file: "engine/counsel/ask.go",
		sound: "case last.Kind == Asking:", broken: "case false:", test: "ACrashAtAnyCommit", pkg: counsel,
	},
	{
		name: "a forged answer is used again", file: "engine/counsel/quarantine.go",
		sound: "journal.Verify(runs.Chain(run.ID), records, run.Chain)", broken: "error(nil)", test: "IsQuarantined", pkg: counsel,
	},
}
