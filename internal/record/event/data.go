package event

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"time"
)

// Decode reads the data of an event that is no file.
func Decode[T any](content io.Reader) (data T, _ error) {
	if err := json.NewDecoder(content).Decode(&data); err != nil {
		return data, fmt.Errorf("it is not as docs/events.md describes it: %w", err)
	}
	return data, nil
}

// TimeOr returns a time from the event's data, or the event's own if the data has none.
func (e *Event) TimeOr(given time.Time) time.Time { return cmp.Or(given.UTC(), e.Time.UTC()) }
