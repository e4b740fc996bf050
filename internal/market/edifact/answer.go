package edifact

import "cmp"

const maxFaults = 20

// IsAnswer reports whether a message type is CONTRL or APERAK.
func IsAnswer(messageType string) bool { return messageType == "CONTRL" || messageType == "APERAK" }

// answer is what reading a CONTRL and reading an APERAK have in common.
type answer struct {
	reader  *reader
	verdict Verdict
}

// decide sets the result from the first code that states one.
func (a *answer) decide(code []byte, accepted, rejected string) {
	result := Unclear
	switch string(code) {
	case accepted:
		result = Accepted
	case rejected:
		result = Rejected
	}
	a.verdict.Result = cmp.Or(a.verdict.Result, result)
}

// addFault records f and returns where it is kept, or nil if there is no more room.
func (a *answer) addFault(f Fault) *Fault {
	if len(a.verdict.Faults) == maxFaults {
		return nil
	}
	a.verdict.Faults = append(a.verdict.Faults, f)
	return &a.verdict.Faults[len(a.verdict.Faults)-1]
}

func (a *answer) close() error {
	v := a.verdict
	v.Result = cmp.Or(v.Result, Unclear)
	if v.Result == Accepted && len(v.Faults) > 0 {
		a.reader.warn("the answer accepts and yet lists errors, so its result is unclear")
		v.Result = Unclear
	}
	if v.Reference == "" {
		a.reader.warn("the answer does not give the UNB reference of the interchange that it answers")
	}
	if a.reader.visit.Verdict == nil {
		return nil
	}
	return a.reader.visit.Verdict(v)
}
