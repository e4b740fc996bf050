package main

// withOthers break the specialists, and what guards the way to other systems and agents.
var withOthers = []breakage{
	{
		name: "G2 a record that nobody has sent is clean", file: "skills/specialist/skill.go",
		sound: `if err != nil || l.ID == "" {`, broken: `if err != nil || l.Record == nil {`, test: "G2MissingDataIsUnknown/local",
	},
	{
		name: "G2 each check has a case for one server's outage", file: "engine/rounds/outage.go",
		sound: "return serverPrefix + outage.Server", broken: "return verdict.Check + outage.Server[:0]", test: "G2AServerThatIsOut/local",
	},
	{
		name: "G2 a page counts as the whole record", file: "port/mcpclient/server.go",
		sound: `case page.Next != "" || page.More`, broken: "case page.More", test: "APagedOrMisshapenResult/paged/local",
	},
	{
		name: "a write tool is granted as a read", file: "port/mcpclient/server.go",
		sound: "(tool.Annotations == nil || !tool.Annotations.ReadOnlyHint)", broken: "false", test: "AGrantThatDoesNotFit/local",
	},
	{
		name: "a reading outlives its subject", file: "engine/runs/readings.go",
		sound: "store.Tie(tx, subject.String(), Chain(r.ID))", broken: "", test: "AReadingIsJournaled/local",
	},
	{
		name: "G11 the record that arrives last counts", file: "skills/specialist/fold.go",
		sound: "rank := 2 * l.At.UnixMilli()", broken: "rank := -2 * l.At.UnixMilli()", test: "G11TheLatestRecordCounts/local",
	},
	{
		name: "the gas specialist sends by itself", file: "skills/specialist/skill.go",
		sound: "tool.Attended, tool.Asks = true, true", broken: "tool.Asks = true", test: "TheGasSpecialistDispatches/local",
	},
	{
		name: "G5 an outside agent with a person's role is a person", file: "port/policy/request.go",
		sound: "if slices.Contains(roles, OutsideAgent) {", broken: "if slices.Equal(roles, []string{OutsideAgent}) {", test: "G5G6AnOutsideAgent/local",
	},
	{
		name: "G6 an outside agent names an address", file: "engine/decisions/request.go",
		sound: "return name != editor.Prose", broken: "return false", test: "G5G6AnOutsideAgent/local",
	},
}
