package connector

import (
	"encoding/json"
	"time"
)

// The tools that a market system offers.
const (
	// ToolResend builds a rejected interchange, or some of its transactions,
	// anew and sends it under a new UNB reference.
	ToolResend = "resend"
	// ToolAcknowledge sends the answer that a received interchange is still
	// owed: an APERAK in Strom, a CONTRL in Gas.
	ToolAcknowledge = "acknowledge"
)

// The tools that a market system may offer besides. Without one, its work goes to a person.
const (
	// ToolSendPARTIN sends our PARTIN to one partner.
	ToolSendPARTIN = "send_partin"
	// ToolAssign sends a grid operator the Zuordnungsermächtigungen that it lacks, with the system's defaults.
	ToolAssign = "assign"
	// ToolStopService stops the making and submitting of schedules.
	ToolStopService = "stop_service"
	// ToolRequestAllocation asks the sender of a gas day's allocation for the one that is missing.
	ToolRequestAllocation = "request_allocation"
)

// Allocation holds the arguments of [ToolRequestAllocation].
type Allocation struct {
	// Partner is the MP-ID that owes it, and Bilanzkreis the code of the balancing group.
	Partner     string `json:"partner"`
	Bilanzkreis string `json:"bilanzkreis"`
	GasDay      string `json:"gas_day"`
}

// Parties are the arguments of [ToolSendPARTIN] and [ToolAssign].
type Parties struct {
	Sender   string `json:"sender"`
	Receiver string `json:"receiver"`
}

// Stop holds the arguments of [ToolStopService].
type Stop struct {
	Sender string `json:"sender"`
	// DeliveryDay is the day whose trouble is the reason.
	DeliveryDay string `json:"delivery_day"`
}

// Arguments name the interchange that a tool acts on, by the values of its UNB.
type Arguments struct {
	Sender    string `json:"sender"`
	Receiver  string `json:"receiver"`
	Reference string `json:"reference"`
	// Transactions narrows a resend. Without it the whole interchange is meant.
	Transactions []Transaction `json:"transactions,omitempty"`
}

// A Transaction names one Geschäftsvorfall within an interchange.
type Transaction struct {
	// Document is the BGM number of its message.
	Document string `json:"document,omitempty"`
	// ID is its IDE number, in the message types that have one.
	ID string `json:"id,omitempty"`
}

// PreviewRequest is the body of POST {base}/tools/{name}/preview.
type PreviewRequest struct {
	Arguments json.RawMessage `json:"arguments"`
}

// A Preview says what an execution would send. It depends on the arguments
// and on the market system's data, never on the time of asking.
type Preview struct {
	// Targets names each interchange or transaction acted on, in a form that
	// the market system keeps stable.
	Targets []string `json:"targets"`
	// Content is the exact text to be sent. Values assigned at sending stand
	// in it as named placeholders, such as {{new_reference}}.
	Content string `json:"content"`
}

// ExecuteRequest is the body of POST {base}/tools/{name}/execute, which also
// carries an Idempotency-Key header.
type ExecuteRequest struct {
	Arguments json.RawMessage `json:"arguments"`
	Plan      Preview         `json:"plan"`
	// NotAfter is the last moment at which the market system may act on this request.
	NotAfter time.Time `json:"not_after"`
}

// A Receipt says what an execution sent.
type Receipt struct {
	// References holds the UNB reference of each interchange that was sent.
	References []string  `json:"references,omitempty"`
	SentAt     time.Time `json:"sent_at,omitzero"`
}

// A Status is what the market system knows about an idempotency key.
type Status string

// NotDone is binding only once the request's not_after has passed.
const (
	Done    Status = "done"
	NotDone Status = "not_done"
	Unknown Status = "unknown"
)

// An Action is the answer to GET {base}/actions/{key}.
type Action struct {
	Status Status `json:"status"`
	Receipt
}

// The limits of a [Preview]. A person has to be able to read what they approve.
const (
	MaxTargets      = 20
	MaxContentBytes = 64 << 10
)

// KeyHeader is the request header that carries an execution's idempotency key.
const KeyHeader = "Idempotency-Key"

// A Problem is the body of an answer with an error status, sent as
// application/problem+json (RFC 9457).
type Problem struct {
	Title  string `json:"title,omitempty"`
	Status int    `json:"status,omitempty"`
	Detail string `json:"detail,omitempty"`
}
