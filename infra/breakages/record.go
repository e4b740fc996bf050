package main

var inTheRecord = []breakage{
	{
		name: "G5 whoever asks for an erasure confirms it", file: "engine/erasure/request.go",
		sound: "case !who.Apart(r.By):", broken: "case false:", test: "G5AnErasureTakesTwoPeople/local",
	},
	{
		name: "an erasure leaves the data key", file: "record/store/datakey.go",
		sound: "doc.Value = DataKey{Generation: doc.Value.Generation + 1, DestroyedIn: chain}", broken: "", test: "LeavesNoPlantedString/local",
	},
	{
		name: "verify takes any signature", file: "report/evidence/verify.go",
		sound: "return c.Verify(h.Writer, h.Time, journal.Statement(hash), r.Signature.Value)", broken: "_ = c\nreturn nil",
		test: "Tamperings|AppendedAndThenLogged", pkg: "report/evidence",
	},
}
