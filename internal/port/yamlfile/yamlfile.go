// Package yamlfile reads YAML as people save it, and puts a mistake into their words, with its line.
package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse returns nil for a file that says nothing.
func Parse(text []byte) (ast.Node, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	if err != nil {
		return nil, err
	}
	// Text copied from a web page brings no-break spaces, which nobody can see.
	tokens := lexer.Tokenize(strings.ReplaceAll(string(text), "\u00a0", " "))
	for _, t := range tokens {
		// A GS1 MP-ID may start with a zero, and nothing in this file is octal.
		if t.Type == token.OctetIntegerType {
			t.Type = token.StringType
		}
		if err := checkSpelling(t); err != nil {
			return nil, fmt.Errorf("line %d: %w", t.Position.Line, err)
		}
	}
	file, err := parser.Parse(tokens, 0)
	if mistake, ok := errors.AsType[yaml.Error](err); ok && mistake.GetToken() != nil {
		return nil, cmp.Or(openQuote(tokens, mistake.GetToken()), locate(mistake, nil, ""))
	}
	if err != nil {
		return nil, err
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	switch len(documents) {
	case 0:
		return nil, nil
	case 1:
		return documents[0].Body, nil
	}
	return nil, fmt.Errorf("line %d: a second YAML document starts here; remove the --- before it", documents[1].Body.GetToken().Position.Line)
}

// A Decoder reads the sections of one file, and refuses unknown keys. It never quotes a value, which may be a credential.
type Decoder struct {
	root    ast.Node
	manual  string
	library *yaml.Decoder
}

// NewDecoder takes the page of the manual that lists the file's keys.
func NewDecoder(root ast.Node, manual string) Decoder {
	return Decoder{root, manual, yaml.NewDecoder(strings.NewReader(""), yaml.Strict())}
}

// Decode names the line of a mistake.
func (d Decoder) Decode(section ast.Node, into any) error {
	err := d.library.DecodeFromNode(section, into)
	if err == nil {
		return nil
	}
	if mistake, ok := errors.AsType[yaml.Error](err); ok && mistake.GetToken() != nil {
		return locate(mistake, d.root, d.manual)
	}
	if entry := blameKey(err, d.library, section, reflect.TypeOf(into)); entry != nil {
		return fmt.Errorf("%s (line %d): %w", PathOf(entry), entry.Key.GetToken().Position.Line, err)
	}
	return fmt.Errorf("from line %d: %w", section.GetToken().Position.Line, err)
}

// openQuote blames a quotation that runs over several lines into a mistake. The library would name
// the line with the next quotation mark, which may be far below.
func openQuote(tokens token.Tokens, mistake *token.Token) error {
	for _, t := range tokens {
		quoted := t.Type == token.DoubleQuoteType || t.Type == token.SingleQuoteType
		if quoted && strings.Contains(strings.TrimSpace(t.Origin), "\n") && (t == mistake || t.Next == mistake) {
			return fmt.Errorf("line %d: a quotation begins here and does not end in this line; add the second mark", t.Position.Line)
		}
	}
	return nil
}

// checkSpelling refuses what an editor has made of a value, and YAML would take for part of it.
func checkSpelling(t *token.Token) error {
	switch {
	case strings.Contains(t.Value, "\x00"), t.Type != token.CommentType && strings.Contains(t.Value, "\ufffd"):
		return errors.New("the text is not in UTF-8; save the file in that encoding")
	case t.Type == token.StringType && strings.IndexAny(t.Value, "„“”‚‘’") == 0:
		return errors.New(`a value begins with a typographic quotation mark; use a plain one (")`)
	}
	return nil
}

var (
	// keyForm tells a misspelt key from a key and its value with no space between them.
	keyForm = regexp.MustCompile(`^[\pL_-]+$`)
	// quotation is the rest of a message of the library's, from where it quotes the file.
	quotation = regexp.MustCompile(`:? ".*`)
)

// locate puts a mistake of the library's into the words of someone who edits
// the file. The root is nil if the file did not parse.
func locate(mistake yaml.Error, root ast.Node, manual string) error {
	at := mistake.GetToken()
	place := fmt.Sprintf("line %d, column %d", at.Position.Line, at.Position.Column)
	if _, ok := errors.AsType[*yaml.UnknownFieldError](mistake); ok {
		if !keyForm.MatchString(at.Value) {
			return fmt.Errorf("%s: there is no such key; write key: value, with a space after the colon", place)
		}
		return fmt.Errorf("%s: there is no key %q here; check its spelling and indentation against %s", place, at.Value, manual)
	}
	if key := keyOf(at, root); key != "" {
		place = key + " (" + place + ")"
	}
	return fmt.Errorf("%s: %s", place, remedy(mistake))
}

func remedy(mistake yaml.Error) string {
	if wrong, ok := errors.AsType[*yaml.UnexpectedNodeTypeError](mistake); ok {
		if wrong.Expected == ast.SequenceType {
			return "a list belongs here; write it in brackets, such as [a, b]"
		}
		return "keys with values belong here; write each as key: value"
	}
	if wrong, ok := errors.AsType[*yaml.TypeError](mistake); ok {
		wanted := map[reflect.Kind]string{reflect.Int: "a whole number", reflect.Bool: "true or false"}[wrong.DstType.Kind()]
		return "the value has the wrong type; write " + cmp.Or(wanted, "one plain value")
	}
	text := mistake.GetMessage()
	if strings.Contains(text, "already defined") {
		return text + "; keep one of the two"
	}
	if strings.Contains(text, "not allowed in this context") {
		return "this does not fit the lines above; indent the keys of one section alike, with spaces only, and put a value with \": \" in quotes"
	}
	if strings.Contains(text, "alias") {
		return `a value that begins with * needs quotes, such as "*.pdf"`
	}
	if strings.Contains(text, "escape") {
		return `a backslash has a meaning within double quotes; put the value in single ones, such as 'D:\mako\in'`
	}
	return quotation.ReplaceAllString(text, "") + "; correct the YAML, and indent with spaces only"
}

// keyOf returns the path of the key whose value starts at a token, such as mail.port.
func keyOf(at *token.Token, section ast.Node) string {
	for _, entry := range Children(section) {
		if entry.Value.GetToken().Position.Offset == at.Position.Offset {
			return PathOf(entry)
		}
		if key := keyOf(at, entry.Value); key != "" {
			return key
		}
	}
	return ""
}

// PathOf returns a key with those of its sections, such as mail.port.
func PathOf(entry *ast.MappingValueNode) string { return strings.TrimPrefix(entry.GetPath(), "$.") }
