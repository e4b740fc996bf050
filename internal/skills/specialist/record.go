package specialist

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	strict "github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/port/mcpclient"
)

// These limits are ours.
const (
	maxText             = 64
	maxItems            = 200
	maxCount            = 1e9
	firstYear, lastYear = 1990, 2100
)

// ErrShape means that a record does not fit its schema.
var ErrShape = errors.New("the record does not fit its schema")

// A Kind of record has a name, under which an event carries it, and a key that tells one from another.
type Kind struct {
	Name, Key, About string
	// Personal says that the key can stand for a person, so that no list or notice shows it.
	Personal bool
	// Lasting says that a record is the present state of something, which retention leaves alone.
	Lasting bool

	goType   reflect.Type
	resolved func() *jsonschema.Resolved
}

// A Record is a kind whose schema is that of R. A field is required unless it has omitzero or omitempty.
// Its jsonschema tag describes it, and an enum tag lists its values.
type Record[R any] struct{ *Kind }

// Describe returns the record of a kind.
func Describe[R any](k Kind) Record[R] {
	k.goType = reflect.TypeFor[R]()
	k.resolved = sync.OnceValue(func() *jsonschema.Resolved {
		resolved, err := k.Schema().Resolve(nil)
		if err != nil {
			panic(err)
		}
		return resolved
	})
	return Record[R]{&k}
}

// Tool names the read tool that returns a record. Its one argument is the key.
func (k *Kind) Tool() string { return "get_" + k.Name }

// Schema returns that of a record.
func (k *Kind) Schema() *jsonschema.Schema {
	s, err := jsonschema.ForType(k.goType, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[calendar.Date]():   {Type: "string", Format: "date"},
		reflect.TypeFor[calendar.Month]():  {Type: "string", Pattern: `^\d{4}-\d\d$`},
		reflect.TypeFor[decimal.Decimal](): {Types: []string{"string", "number"}},
	}})
	if err != nil {
		panic(err)
	}
	bound(s, k.goType, true)
	s.Description = k.About
	return s
}

// bound lets only an optional value be null or empty, and gives each a limit. It allows unknown fields.
func bound(s *jsonschema.Schema, t reflect.Type, required bool) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	types := slices.DeleteFunc(append(slices.Clone(s.Types), s.Type), func(name string) bool { return name == "" || name == "null" })
	switch types[0] {
	case "string":
		if s.MaxLength = new(maxText); required {
			s.MinLength = new(1)
		}
	case "integer":
		s.Minimum, s.Maximum = new(0.0), new(maxCount)
	case "array":
		s.MaxItems = new(maxItems)
		bound(s.Items, t.Elem(), true)
	case "object":
		s.AdditionalProperties = nil
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			p, needed := s.Properties[name], slices.Contains(s.Required, name)
			for value := range strings.FieldsSeq(field.Tag.Get("enum")) {
				p.Enum = append(p.Enum, value)
			}
			if p.Enum != nil && !needed {
				p.Enum = append(p.Enum, nil)
			}
			bound(p, field.Type, needed)
		}
	}
	if !required {
		types = append(types, "null")
	}
	if s.Type, s.Types = "", types; len(types) == 1 {
		s.Type, s.Types = types[0], nil
	}
}

// plausible keeps out the numbers and dates that arithmetic would choke on.
var plausible = sync.OnceValue(func() strict.Options {
	year := func(y int) error {
		if y != 0 && (y < firstYear || y > lastYear) {
			return fmt.Errorf("the year is not from %d to %d", firstYear, lastYear)
		}
		return nil
	}
	return strict.WithUnmarshalers(strict.JoinUnmarshalers(
		checked(mabis.CheckAmount),
		checked(func(t time.Time) error { return year(t.Year()) }),
		checked(func(d calendar.Date) error { return year(d.Year) }),
		checked(func(m calendar.Month) error { return year(m.Year) }),
	))
})

func checked[T any](check func(T) error) *strict.Unmarshalers {
	return strict.UnmarshalFunc(func(text []byte, value *T) error {
		if err := json.Unmarshal(text, value); err != nil || string(text) == "null" {
			return err
		}
		return check(*value)
	})
}

// A misfit is an [ErrShape]. Its cause may quote the record.
type misfit struct{ cause error }

func (m misfit) Error() string { return fmt.Sprintf("%v: %.300s", ErrShape, m.cause) }
func (m misfit) Unwrap() error { return ErrShape }

func (k *Kind) decode(text json.RawMessage, record any) error {
	if len(text) > mcpclient.MaxResult {
		return misfit{fmt.Errorf("it has more than %d bytes", mcpclient.MaxResult)}
	}
	var value any
	err := strict.Unmarshal(text, &value)
	if err == nil {
		err = k.resolved().Validate(value)
	}
	if err == nil {
		err = strict.Unmarshal(text, record, plausible())
	}
	if err != nil {
		return misfit{err}
	}
	return nil
}

// trim returns a record with no fields but those of its schema.
func (k *Kind) trim(text json.RawMessage) (json.RawMessage, error) {
	record := reflect.New(k.goType).Interface()
	if err := k.decode(text, record); err != nil {
		return nil, err
	}
	return json.Marshal(record)
}
