package main

// atASite break what keeps a real site quiet while nothing is wrong, and loud when something is.
var atASite = []breakage{
	{
		name: "G2 a deadline counts while its source is out", file: "engine/agents/look.go",
		sound: "err = a.Feed.Flowing(ctx, db, now, check.Awaits)", broken: "", test: "G2AFolderThatVanishes/local",
	},
	{
		name: "G2 a case opens in the middle of a backlog", file: "engine/agents/look.go",
		sound: "err = read()", broken: "_ = read", test: "G2WhatCameWhileNobodyWatched/local",
	},
	{
		name: "G2 a weekend counts as silence", file: "record/feed/status.go",
		sound: "f.Calendar.After(alive, s.SilentAfter, s.Hours)", broken: "alive.Add(s.SilentAfter)", test: "NightsWeekends/local",
	},
	{
		name: "G7 a dismissed file is reported again", file: "engine/sources/faults.go",
		sound: "r.Seen = r.Told", broken: "", test: "BadFilesAreReportedOnce/local",
	},
	{
		name: "history starts rounds", file: "engine/admission/admission.go",
		sound: "!a.Subscribes(e) || e.History", broken: "!a.Subscribes(e)", test: "HistoryGivesFacts/local",
	},
	{
		name: "a file is read while it grows", file: "host/watch/watch.go",
		sound: "case now.Sub(c.seen) < settle:", broken: "case false:", test: "WhileItGrows", pkg: "host/watch",
	},
	{
		name: "a poll reads every file again", file: "host/watch/scan.go",
		sound: "\tif !w.Ledger.sight(s, now)", broken: "\tif true", test: "ReadTwice", pkg: "host/watch",
	},
}
