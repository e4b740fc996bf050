package client

// A Chart is one series, with what it rests on. Code makes all of it.
type Chart struct {
	Name string `json:"name" enum:"opened,closed,approval_rate,median_time,partner,kind,code,agent" doc:"A measure by week, or what is ranked."`
	Unit string `json:"unit" enum:"cases,percent,hours"`
	Bars []Bar  `json:"bars" nullable:"false" doc:"The oldest week first, or the longest time."`
	// Total is of all, and not only of the bars that are shown.
	Total *float64 `json:"total,omitempty" doc:"Absent if it is unknown."`
	Cases int      `json:"cases" doc:"The cases or proposals that the total rests on."`

	From     string `json:"from" format:"date"`
	Until    string `json:"until" format:"date"`
	Coverage string `json:"coverage" enum:"full,partial,none"`
	// KnownFrom and KnownUntil are set unless the coverage is none.
	KnownFrom  string `json:"known_from,omitempty" format:"date"`
	KnownUntil string `json:"known_until,omitempty" format:"date"`
}

// A Bar is a week, named by its Monday, or one of the things that are ranked.
type Bar struct {
	Label string   `json:"label" doc:"In a ranking, the last may be empty: it stands for all others."`
	Value *float64 `json:"value,omitempty" doc:"Absent if it is unknown."`
	Cases int      `json:"cases"`
	// Kind and Code say why.
	Kind string `json:"kind,omitempty" doc:"The kind of case that most of its time went to."`
	Code string `json:"code,omitempty" doc:"Likewise, the error code."`
}
