package edifact

import "time"

// An Interchange (Übertragungsdatei) is what [Read] learned about a whole file.
// Its size does not grow with the file's.
type Interchange struct {
	Sender    Party  `json:"sender"`
	Receiver  Party  `json:"receiver"`
	Reference string `json:"reference"`
	// Prepared is the UNB time, read as UTC.
	Prepared time.Time `json:"prepared"`
	Test     bool      `json:"test,omitempty"`

	// Type and Version are those of the first message, such as UTILMD and S2.2.
	Type    string `json:"type"`
	Version string `json:"version,omitempty"`
	// PIDs holds the distinct, well-formed Prüfidentifikatoren, sorted; at most 32.
	PIDs         []string `json:"pids,omitempty"`
	Messages     int      `json:"messages"`
	Transactions int      `json:"transactions"`

	// Digest is the hexadecimal SHA-256 of the segments' values. Line breaks,
	// the encoding and the choice of separators do not change it, as long as
	// [Read] can tell the encoding.
	Digest   string    `json:"digest"`
	Warnings []Warning `json:"warnings,omitempty"`
}

// A Party is a sender or receiver as the UNB names it.
type Party struct {
	ID        string `json:"id"`
	Qualifier string `json:"qualifier,omitempty"`
}

// A Visitor receives the parts of a file as they are read. Any of its
// functions may be nil. An error from one ends the reading and is returned as it is.
type Visitor struct {
	// Transaction is called for each Geschäftsvorfall, except in a CONTRL or APERAK.
	Transaction func(Transaction) error
	// Verdict is called for each CONTRL and APERAK message.
	Verdict func(Verdict) error
	// Company is called for each PARTIN that gives its sender's name.
	Company func(name string) error
	// Contact is called for each contact in a PARTIN, and again for each further mail address of one.
	Contact func(Contact) error
	// Value is called for each value in an MSCONS or PRICAT, and Series after the last of each series. Set both or neither.
	Value  func(Series, Value) error
	Series func(Series) error
	// Status is called for each Datenstatus in an IFTSTA.
	Status func(Status) error
}

// A Transaction is one Geschäftsvorfall: an IDE group in UTILMD, IFTSTA,
// INSRPT and UTILTS, and a whole message in any other type.
type Transaction struct {
	Message  string // UNH reference
	Document string // BGM number
	ID       string // IDE number; empty where the message is the transaction
	PID      string
	// Object says what the transaction is about, such as a MaLo or a
	// Bilanzkreis. It may be personal data. A PARTIN has none.
	Object string
	// Period says which time an MSCONS, ORDERS or INVOIC is about, as it is written there.
	Period string
	// Effective is when the activation or deactivation of a MaBiS-Zählpunkt takes effect.
	Effective time.Time
}

// A Result is what an answer says about the thing that it answers.
type Result string

// Unclear stands for a CONTRL action or APERAK document code that we do not know,
// and for an acceptance that also lists errors.
const (
	Accepted Result = "accepted"
	Rejected Result = "rejected"
	Unclear  Result = "unclear"
)

// A Verdict is one CONTRL or APERAK message.
type Verdict struct {
	Result Result
	// Reference is the UNB reference of the answered interchange. It is empty
	// if the answer does not give one.
	Reference string
	// Sender and Receiver are those of the answered interchange, as a CONTRL's UCI repeats them.
	Sender, Receiver string
	// Message, Document and Transaction narrow an APERAK to a part of that
	// interchange (RFF+ACW, AGO and TN). Any of them may be empty.
	Message, Document, Transaction string
	// Faults holds the first 20 reasons for a rejection.
	Faults []Fault
}

// A Fault is one reason for a rejection. All of it is the partner's text, cut
// to the length that the format allows.
type Fault struct {
	Code string `json:"code"`
	// Location says where the fault is, such as "message 1, segment 5, element 2:1".
	Location string `json:"location,omitempty"`
	// Content is the offending value (FTX+ABO).
	Content string `json:"content,omitempty"`
	// Text is the partner's free text.
	Text string `json:"text,omitempty"`
	// Successor is the MP-ID of the grid operator that took over, with code Z16.
	Successor string `json:"successor,omitempty"`
}

// A Contact is a person or desk that a PARTIN's sender gives for itself. It has
// a mail address, a phone number or both.
type Contact struct {
	// Topic is the qualifier of the NAD that the contact stands under.
	Topic string `json:"topic"`
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
	Phone string `json:"phone,omitempty"`
}

// A Warning is a defect that did not stop the reading.
type Warning struct {
	Segment int    `json:"segment"` // counted from 1, UNA left out
	Text    string `json:"text"`
	// Syntax marks a defect that entitles the receiver to a negative CONTRL.
	Syntax bool `json:"syntax,omitempty"`
}
