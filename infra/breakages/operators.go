package main

var byOperators = []breakage{
	{
		name: "G5 one person widens an agent by signing twice", file: "engine/changes/adopt.go",
		sound: "case !who.Apart(*first):", broken: "case false:", test: "G5NoSequence",
	},
	{
		name: "G5 one person retires a rule that holds", file: "engine/agents/widen.go",
		sound: `r.Effect != "" && !among(is.Rules, r)`, broken: "false", test: "G5NoSequence",
	},
	{
		name: "G5 one person raises a tool's level", file: "engine/agents/widen.go",
		sound: "return is.Level(tool).Above(was.Level(tool))", broken: "return false", test: "G5NoSequence",
	},
	{
		name: "G5 a signature outlives a revision", file: "engine/changes/adopt.go",
		sound: "s.First.Digest != c.Digest() || ", broken: "", test: "ARevisionVoids/local",
	},
	{
		name: "G10 a save overwrites one that came meanwhile", file: "engine/agents/keys.go",
		sound: "slices.Concat(after, now)", broken: "after", test: "WhoSaveAtOnce/local",
	},
	{
		name: "G10 an action leaves although a stop came first", file: "engine/decisions/begin.go",
		sound: "x.Agents.Require(x.tx, x.agent)", broken: "", test: "AStopThatComes/local",
	},
	{
		name: "G9 a halted agent forgets what it has missed", file: "engine/rounds/reconsider.go",
		sound: "more := a.Halted == nil", broken: "more := false", test: "TheStopHolds/local",
	},
	{
		name: "G8 an action that did not help leaves the level", file: "engine/trust/trust.go",
		sound: "doc.Value = standing{Ceiling: level, Since: tx.Now}", broken: "", test: "AutonomyIsEarned/local",
	},
	{
		name: "a burst goes unnoticed", file: "engine/trust/trust.go",
		sound: "s.Spent <= a.Burst", broken: "true", test: "ABurstDrops/local",
	},
	{
		name: "a backtest takes erased content as unchanged", file: "report/backtest/backtest.go",
		sound: "r.Unknown++", broken: "", test: "ABacktestCountsErased/local",
	},
}
