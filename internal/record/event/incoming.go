package event

import "time"

// TypeInterchange is the type of an EDIFACT file, however it was delivered.
const TypeInterchange = "mako.interchange"

// InterchangeData is the data of a [TypeInterchange] event.
type InterchangeData struct {
	Content    string    `json:"content" jsonschema:"The whole file, as text."`
	ReceivedAt time.Time `json:"received_at,omitzero" jsonschema:"When the file reached its receiver. By default its UNB time, read as UTC."`
}

func files() []Entry {
	return []Entry{
		{
			Type:    TypeInterchange,
			Meaning: "The market system has sent or received an EDIFACT file.",
			Example: InterchangeData{
				Content: "UNB+UNOC:3+9900000000029:500+9900000000011:500+261214:0805+C0815'UNH+1+CONTRL:D:3:UN:2.0b'" +
					"UCI+P4711+9900000000011:500+9900000000029:500+4+12'UNT+3+1'UNZ+1+C0815'",
				ReceivedAt: time.Date(2026, time.December, 14, 8, 5, 30, 0, time.UTC),
			},
		},
	}
}
