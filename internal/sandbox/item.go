package sandbox

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// A Kind says what an item from [Market.Flush] is.
type Kind int

// The kinds.
const (
	EDIFACT Kind = iota
	Mail         // in the form of RFC 5322
	Event        // a structured CloudEvent
)

// KindOf tells the market's own items apart.
func KindOf(item []byte) Kind {
	switch {
	case bytes.HasPrefix(item, []byte("{")):
		return Event
	case bytes.HasPrefix(item, []byte("From:")):
		return Mail
	}
	return EDIFACT
}

// Source is that of the market's events.
const Source = "practice-market"

// A CloudEvent is one that the market system publishes.
type CloudEvent struct {
	SpecVersion string          `json:"specversion"`
	ID          string          `json:"id"`
	Source      string          `json:"source"`
	Type        string          `json:"type"`
	Data        json.RawMessage `json:"data"`
}

func encode(v any) []byte {
	text, _ := json.Marshal(v) // all are plain structs
	return text
}

func (t *turn) publish(eventType string, data any) {
	t.queue(encode(CloudEvent{"1.0", t.reference(), Source, eventType, encode(data)}))
}

// recipe begins a queued item that is a file's description. A month's series would not fit an entry of a shared log.
const recipe = "recipe "

func cook(item []byte) []byte {
	var f wire.File
	if text, ok := bytes.CutPrefix(item, []byte(recipe)); ok && json.Unmarshal(text, &f) == nil {
		return f.Bytes()
	}
	return bytes.Clone(item)
}

// receive has a partner's file arrive at a time, and the market system acknowledge it.
func (t *turn) receive(f wire.File, at time.Time) {
	f.Reference, f.At = t.reference(), at
	t.queue(append([]byte(recipe), encode(f)...))
	t.answer(arrivalOf(f), Script{}, at)
}
