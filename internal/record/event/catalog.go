package event

import "slices"

//go:generate go run ../../../infra/catalog ../../../docs

// An Entry describes one type of event. docs/events.md and the schemas beside
// it are generated from the entries: after a change, run go generate here.
type Entry struct {
	Type    string
	Meaning string
	// Example is the data of one such event. Its Go type gives the schema, in
	// which a field's jsonschema tag is its description.
	Example any
}

// Incoming is the catalog of the events that producers may publish.
func Incoming() []Entry { return slices.Concat(files(), dayAhead(), partners(), settlement()) }

// Types returns the types of [Incoming].
func Types() []string {
	incoming := Incoming()
	types := make([]string, len(incoming))
	for i, e := range incoming {
		types[i] = e.Type
	}
	return types
}

// Known reports whether a producer may publish the type.
func Known(eventType string) bool {
	return slices.Contains(Types(), eventType)
}
