package specialist

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
)

const latestKey = "latest"

// latest is what the last event about a record has said. Without Record, that is only that it has changed.
type latest struct {
	ID      string          `json:"id"`
	Event   string          `json:"event"`
	At      time.Time       `json:"at"`
	Partner string          `json:"partner,omitempty"`
	Record  json.RawMessage `json:"record,omitempty"`
}

// Subject returns that of a record. Its id is a keyed hash, since a key may stand for a person.
func (k *Kind) Subject(objectKey []byte, id string) facts.Subject {
	return facts.Subject{Type: k.Name, ID: canon.ID(20, string(objectKey), k.Name, id)}
}

func (k *Kind) source() facts.Subject { return facts.Subject{Type: "connection", ID: k.Name} }

// data is that of an event, whose keys depend on the kinds that it names.
type data map[string]json.RawMessage

func (d data) get(name string, into any) error {
	if text, ok := d[name]; ok && json.Unmarshal(text, into) != nil {
		return fmt.Errorf("%s is not as docs/specialists.md describes it; write it in double quotes, and a time as in RFC 3339", name)
	}
	return nil
}

// fold returns the one for an event type, which keeps each of these kinds that the event names.
// One that names none is about something that no active specialist looks at, unless it has no key at all.
func fold(eventType string, kinds []*Kind, objectKey []byte) *skill.Fold {
	return &skill.Fold{Event: eventType, Run: func(e *event.Event, content io.Reader, emit func(facts.Entry) error) error {
		d, err := event.Decode[data](content)
		if err != nil {
			return err
		}
		l := latest{Event: fmt.Sprintf("%.100s", e.ID)}
		if err := cmp.Or(d.get("at", &l.At), d.get("partner_mp_id", &l.Partner), facts.CheckTime("at", l.At, e.Time)); err != nil {
			return err
		}
		if l.At = e.TimeOr(l.At); l.Partner != "" && errors.Is(ident.CheckMPID(l.Partner), ident.ErrForm) {
			return errors.New("partner_mp_id is no MP-ID; write its 13 digits, or leave it out")
		}
		if !d.keyed() {
			return fmt.Errorf("it does not say what it is about; add %s", kinds[0].Key)
		}
		for _, k := range kinds {
			entries, err := k.entries(d, l, objectKey)
			for _, entry := range entries {
				err = cmp.Or(err, emit(entry))
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

func (d data) keyed() bool {
	for name := range d {
		if strings.HasSuffix(name, "_id") && name != "partner_mp_id" {
			return true
		}
	}
	return false
}

func (k *Kind) entries(d data, l latest, objectKey []byte) (_ []facts.Entry, err error) {
	if err := d.get(k.Key, &l.ID); err != nil {
		return nil, err
	}
	record, carried := d[k.Name]
	carried = carried && string(record) != "null"
	switch l.ID = strings.TrimSpace(l.ID); {
	case l.ID == "" && !carried:
		return nil, nil
	case l.ID == "" || len(l.ID) > maxText || slices.ContainsFunc([]rune(l.ID), func(r rune) bool { return !unicode.IsPrint(r) }):
		return nil, fmt.Errorf("%s must say which %s is meant, in up to %d printable characters", k.Key, k.Name, maxText)
	}
	rank := 2 * l.At.UnixMilli()
	if carried {
		if l.Record, err = k.trim(record); err != nil {
			return nil, fmt.Errorf("%s: %w; docs/specialists/%s.json has it", k.Name, err, k.Name)
		}
		rank++ // of two events at one time, the one that says more
	}
	return []facts.Entry{
		{Subject: k.Subject(objectKey, l.ID), Key: latestKey, Rank: rank, Value: l},
		{Subject: k.source(), Key: "any", Value: true, Auxiliary: true, Bare: true},
	}, nil
}
