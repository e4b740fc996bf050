package wire

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"time"
)

// A File is an interchange of business messages.
//
// A PARTIN or UTILMD is one message, whose BGM number is Reference+"-1". ORDERS
// and all other types have one message for each transaction, numbered Reference+"-n".
type File struct {
	Sender    string    `json:"sender"`
	Receiver  string    `json:"receiver"`
	Reference string    `json:"reference"`
	At        time.Time `json:"at"`
	Test      bool      `json:"test,omitempty"`
	// Type is PARTIN, UTILMD, ORDERS, MSCONS, PRICAT or IFTSTA. The last two need a Series.
	Type string `json:"type"`
	PID  string `json:"pid"`
	// Company is the sender's name in a PARTIN, and Email and Phone those of its contact.
	Company string `json:"company,omitempty"`
	Phone   string `json:"phone,omitempty"`
	Email   string `json:"email,omitempty"`
	// Transactions is ignored in a PARTIN. In any other type, none stands for
	// a single one without an object.
	Transactions []Transaction `json:"transactions,omitempty"`
	// Revision, unless zero, is written as the UNB's application reference.
	Revision int `json:"revision,omitempty"`
}

// A Transaction is one Geschäftsvorfall.
type Transaction struct {
	// ID is the IDE number, which only a UTILMD has. It defaults to V1, V2 and so on.
	ID string `json:"id,omitempty"`
	// Object is written as a LOC.
	Object string `json:"object,omitempty"`
	// Month, such as 202611, is the Bilanzierungsmonat of an MSCONS.
	Month string `json:"month,omitempty"`
	// Series is nil in an MSCONS whose values do not matter.
	Series *Series `json:"series,omitempty"`
	// Effective is when the activation or deactivation in a UTILMD takes effect.
	Effective time.Time `json:"effective,omitzero"`
}

// WriteTo streams the file to dst in ISO 8859-1.
func (f File) WriteTo(dst io.Writer) (int64, error) {
	write, err := f.layout()
	if err != nil {
		return 0, err
	}
	return encode(dst, write)
}

// Bytes returns the file in ISO 8859-1. It panics if the Type is unknown.
func (f File) Bytes() []byte { return encoded(f.mustLayout()) }

// Draft returns the file as UTF-8 text, with [NewReference] and [SentAt] in
// place of its reference and time. It panics if the Type is unknown.
func (f File) Draft() string {
	f.Reference = NewReference
	return drafted(f.mustLayout())
}

// Verdicts returns an accepting verdict for each Geschäftsvorfall, in order.
// Give one a Code to reject it.
func (f File) Verdicts() []Verdict {
	var verdicts []Verdict
	for i, t := range f.transactions() {
		v := Verdict{Original: f.Reference, Prepared: f.At, Document: document(f.Reference, i+1)}
		if f.Type == "UTILMD" {
			v.Document, v.Transaction = document(f.Reference, 1), t.number(i)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func (f File) transactions() []Transaction {
	if f.Type == "PARTIN" || len(f.Transactions) == 0 {
		return make([]Transaction, 1)
	}
	return f.Transactions
}

func (t Transaction) number(index int) string { return cmp.Or(t.ID, "V"+strconv.Itoa(index+1)) }

func (f File) envelope() envelope {
	return envelope{Sender: f.Sender, Receiver: f.Receiver, Reference: f.Reference, At: f.At, Test: f.Test, Revision: f.Revision}
}

func (f File) layout() (func(*writer), error) {
	var messages func(*writer, File)
	switch f.Type {
	case "PARTIN":
		messages = (*writer).partin
	case "UTILMD":
		messages = (*writer).utilmd
	case "ORDERS":
		messages = (*writer).orders
	case "MSCONS":
		messages = (*writer).mscons
	case "PRICAT":
		messages = (*writer).pricat
	case "IFTSTA":
		messages = (*writer).iftsta
	default:
		return nil, fmt.Errorf("wire: cannot write the type %q, only PARTIN, UTILMD, ORDERS, MSCONS, PRICAT and IFTSTA", f.Type)
	}
	return func(w *writer) { w.interchange(f.envelope(), func() { messages(w, f) }) }, nil
}

func (f File) mustLayout() func(*writer) {
	write, err := f.layout()
	if err != nil {
		panic(err)
	}
	return write
}
