package edifact

import "slices"

// A Code is an error code of a CONTRL or APERAK, explained for the sender of
// the rejected message.
type Code struct {
	Code    string `json:"code"`
	Meaning string `json:"meaning"`
	Remedy  string `json:"remedy"`
	Fix     Fix    `json:"fix"`
}

// A Fix is the kind of action that gets a rejected message through.
type Fix string

const (
	// FixResend means that a corrected resend helps. The remedy says what to correct.
	FixResend Fix = "resend"
	// FixRegistration means that no resend helps until the partner has set up our MP-ID.
	FixRegistration Fix = "registration"
	// FixPerson means that someone must find out what should be sent, and to whom.
	FixPerson Fix = "person"
)

// Explain looks up a code of a "CONTRL" or an "APERAK". It reports false for a
// code that the known versions do not have.
func Explain(answerType, code string) (Code, bool) {
	table := Codes(answerType)
	i := slices.IndexFunc(table, func(c Code) bool { return c.Code == code })
	if i < 0 {
		return Code{}, false
	}
	return table[i], true
}

// KnownVersion reports whether [Read] and [Explain] were written for this version
// of a "CONTRL" or an "APERAK". Others are read alike, but may mean something else.
func KnownVersion(answerType, version string) bool {
	return slices.Contains(Versions(answerType), version)
}

// Versions lists those versions, the latest last.
func Versions(answerType string) []string {
	switch answerType {
	case "CONTRL":
		return []string{"2.0b"}
	case "APERAK":
		return []string{"2.1h", "2.1i", "2.2"}
	}
	return nil
}

// Codes lists all of a "CONTRL" or an "APERAK". They must not be changed.
func Codes(answerType string) []Code {
	switch answerType {
	case "CONTRL":
		return contrlCodes
	case "APERAK":
		return aperakCodes
	}
	return nil
}
