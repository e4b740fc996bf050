package main

// inTheAgents break the guards and thresholds that the four agents share with no guarantee.
var inTheAgents = []breakage{
	{
		name: "a mail goes to a deferred partner", file: "skills/mako/books.go",
		sound: "if !d.Holds(env.Passed) {", broken: "if true {", test: "NothingGoesToADeferredPartner/local",
	},
	{
		name: "a case mails twice a day", file: "engine/proposals/guard.go",
		sound: "tool.Mails && c.Mailed == today", broken: "false", test: "OneMailADay/local",
	},
	{
		name: "a write goes out in the gate window", file: "skills/dayahead/tools.go",
		sound: "tool == w.ledgers.LogNote ||", broken: "true ||", test: "TheGateWindowHoldsEveryWrite/local",
	},
	{
		name: "G2 a day without events is a quiet day", file: "skills/dayahead/skill.go",
		sound: "days = append(days, dayOf(day))", broken: "", test: "ADayOnWhichNothingArrives/local",
	},
	{
		name: "an unsure verdict counts", file: "skills/onboarding/reply.go",
		sound: "Sure = 0.7", broken: "Sure = 0.69", test: "CountsFromSevenTenths", pkg: "skills",
	},
}
