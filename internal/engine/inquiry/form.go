package inquiry

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode"

	strict "github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
)

// A form is the closed schema of an answer: every field is required, and there is no other.
type form struct{ jsonschema.Schema }

func newForm() *form {
	return &form{jsonschema.Schema{
		Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}}
}

func (f *form) add(name string, field *jsonschema.Schema) *form {
	f.Properties[name], f.Required, f.PropertyOrder = field, append(f.Required, name), append(f.PropertyOrder, name)
	return f
}

func (f *form) text(name string, least, most int) *form {
	return f.add(name, &jsonschema.Schema{Type: "string", MinLength: &least, MaxLength: &most})
}

func (f *form) fraction(name string) *form {
	return f.add(name, &jsonschema.Schema{Type: "number", Minimum: new(0.0), Maximum: new(1.0)})
}

func (f *form) oneOf(name string, values []string) *form {
	field := &jsonschema.Schema{Type: "string"}
	for _, v := range values {
		field.Enum = append(field.Enum, v)
	}
	return f.add(name, field)
}

// encode keeps the order of the fields, in which a model fills them in.
func (f *form) encode() json.RawMessage {
	text, _ := json.Marshal(&f.Schema) // it is made of strings and numbers
	return text
}

// fill validates a model's text, and decodes it into answer.
func (f *form) fill(text string, answer any) error {
	// Models like to put a fence or a sentence around the object.
	from, to := strings.Index(text, "{"), strings.LastIndex(text, "}")
	if from < 0 || to < from {
		return errors.New("there is no JSON object")
	}
	object := []byte(text[from : to+1])
	var fields map[string]any
	if strict.Unmarshal(object, &fields) != nil {
		// The library words this in two ways at random, and a replay must ask the same.
		return errors.New("it is not one valid JSON object with each field once")
	}
	resolved, err := f.Resolve(nil)
	if err != nil {
		return err
	}
	if resolved.Validate(fields) != nil {
		return errors.New("it does not fit the schema: check the names of the fields, their lengths and the allowed values")
	}
	for _, value := range fields {
		if s, _ := value.(string); strings.ContainsFunc(s, Unseen) {
			return errors.New("it has a character that a reader could not see")
		}
	}
	return strict.Unmarshal(object, answer)
}

// Unseen reports whether a reader could not see the character.
func Unseen(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) }
