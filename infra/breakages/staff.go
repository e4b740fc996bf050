package main

// ofTheStaff break the analyst, a person's own agent, the crew and its tiers.
var ofTheStaff = []breakage{
	{
		name: "the analyst can be given a tool", file: "engine/agents/staff.go",
		sound: "!slices.Equal(d.Skills, []string{d.Slug})", broken: "false", test: "TheAnalystHoldsNoWriteTool/local",
	},
	{
		name: "an answer needs no figure", file: "engine/inquiry/analyse.go",
		sound: "!v.Unknown && !figures", broken: "false && !figures", test: "AQuestionThatTheDataCannotAnswer/local",
	},
	{
		name: "each question has the whole budget", file: "engine/counsel/ask.go",
		sound: "q.spent.Plus(run.Cost).Plus(most)", broken: "run.Cost.Plus(most)", test: "AConversationHasItsOwnBudget/local",
	},
	{
		name: "G5 a remedy from one's agent has no requester", file: "engine/decisions/relay.go",
		sound: "c.Request.By, c.Request.Steered = who.ID, true", broken: "c.Request.Steered = true", test: "G5ARemedyThatOnesAgentRenews/local",
	},
	{
		name: "one's agent has more rights than oneself", file: "engine/talks/matters.go",
		sound: `if may("request") {`, broken: "if true {", test: "G5WhoeverAsksTheirAgent/local",
	},
	{
		name: "G5 an agent signs a definition", file: "engine/changes/change.go",
		sound: `who.ID == "" || who.IsAgent()`, broken: `who.ID == ""`, test: "G5NoAgentApprovesRaises/local",
	},
	{
		name: "two operators move the tier line", file: "engine/changes/adopt.go",
		sound: `slices.Contains(j.Widenings, "tiers") &&`, broken: "false &&", test: "TheTierLineTakesTwo/local",
	},
	{
		name: "a display setting applies without its grant", file: "report/crew/display.go",
		sound: "grant != agents.Apply ||", broken: `grant == "" ||`, test: "ADisplaySettingWarnsFirst/local",
	},
	{
		name: "a leaver's questions outlast their erasure", file: "engine/talks/ask.go",
		sound: "store.Tie(tx, p.Personal(who.ID), runs.Chain(run))", broken: "", test: "TwoPeopleEraseWhatALeaver/local",
	},
	{
		name: "a worker's test need not fail first", file: "host/workshop/workshop.go",
		sound: "passed != stage.passes", broken: "!passed && stage.passes", test: "AChangeBeyondItsTier/local",
	},
}
