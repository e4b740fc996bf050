package event

import (
	"encoding/json"
	"reflect"
	"strings"
)

// Fields returns those by which a trigger can tell events of one type apart: the texts at the top of their data.
func Fields(eventType string) (names []string) {
	if eventType == TypeInterchange {
		return []string{"sender", "receiver", "type"}
	}
	for _, e := range Incoming() {
		if e.Type != eventType {
			continue
		}
		for _, field := range reflect.VisibleFields(reflect.TypeOf(e.Example)) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Type.Kind() == reflect.String {
				names = append(names, name)
			}
		}
	}
	return names
}

// MayHave reports whether one of its [Fields] has a value. Of data that is too large to be at hand, it says yes.
func (e *Event) MayHave(field, value string) bool {
	if ic := e.Interchange; e.Type == TypeInterchange {
		return strings.EqualFold(value, map[string]string{"sender": ic.Sender.ID, "receiver": ic.Receiver.ID, "type": ic.Type}[field])
	}
	var (
		data map[string]json.RawMessage
		text string
	)
	return json.Unmarshal(e.Content, &data) != nil || json.Unmarshal(data[field], &text) == nil && strings.EqualFold(text, value)
}
