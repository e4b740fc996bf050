package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
)

// leadingPath ends at the first colon that a space follows, since a source may be named urn:mako.
var leadingPath = regexp.MustCompile(`^(\S+?)(: | |$)`)

// WithLines puts the file's line after the key's path with which each mistake begins.
// A key that the file lacks gets the line of the section in which it belongs.
func WithLines(err error, text []byte) error {
	if err == nil {
		return nil
	}
	root, _ := Parse(text) // it has parsed before
	mistakes := strings.Split(err.Error(), "\n")
	for i, mistake := range mistakes {
		// In "agents.a: autonomy is …", the word after the colon is a key too.
		line, path := lineOf(strings.Replace(mistake, ": ", ".", 1), root), leadingPath.FindStringSubmatch(mistake)
		if line > 0 && path != nil {
			mistakes[i] = fmt.Sprintf("%s (line %d)%s", path[1], line, mistake[len(path[1]):])
		}
	}
	return errors.New(strings.Join(mistakes, "\n"))
}

// lineOf follows the keys with which text begins as far as the file has them. It is 0 if it has none.
func lineOf(text string, section ast.Node) (line int) {
	longest := 0 // a key may hold dots
	for _, entry := range Children(section) {
		key := entry.Key.GetToken()
		rest, found := strings.CutPrefix(text, key.Value)
		if found && len(key.Value) > longest && (strings.IndexAny(rest, ". ") == 0 || strings.HasPrefix(rest, ": ")) {
			longest, line = len(key.Value), key.Position.Line
			if rest[0] == '.' {
				line = max(line, lineOf(rest[1:], entry.Value))
			}
		}
	}
	return line
}

// blameKey finds the key of a mistake in a date, limit, window or secret, which the library passes on
// without a position. It is the innermost key whose value fails in the same way by itself.
func blameKey(err error, decoder *yaml.Decoder, section ast.Node, into reflect.Type) *ast.MappingValueNode {
	for _, entry := range Children(section) {
		field := typeOf(entry.Key.GetToken().Value, into)
		if field == nil {
			continue
		}
		if field.Kind() == reflect.Pointer { // the library reads nothing into a nil one
			field = field.Elem()
		}
		if own := decoder.DecodeFromNode(entry.Value, reflect.New(field).Interface()); own != nil && own.Error() == err.Error() {
			if inner := blameKey(err, decoder, entry.Value, field); inner != nil {
				return inner
			}
			return entry
		}
	}
	return nil
}

// typeOf returns the type that a key of a section is read into, or nil.
func typeOf(key string, section reflect.Type) reflect.Type {
	switch section.Kind() {
	case reflect.Pointer:
		return typeOf(key, section.Elem())
	case reflect.Map:
		return section.Elem()
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(section) {
			// The library falls back on the tag for JSON.
			if name, _, _ := strings.Cut(cmp.Or(field.Tag.Get("yaml"), field.Tag.Get("json")), ","); name == key {
				return field.Type
			}
		}
	}
	return nil
}

// Children returns the keys of a section with their values.
func Children(section ast.Node) []*ast.MappingValueNode {
	switch section := section.(type) {
	case *ast.MappingNode:
		return section.Values
	case *ast.AnchorNode:
		return Children(section.Value)
	}
	return nil
}

// Line follows keys, and places in lists that count from 1, as far as the file has them. It is 0 if it has none.
func Line(section ast.Node, path ...string) int {
	if len(path) == 0 {
		return 0
	}
	if list, ok := section.(*ast.SequenceNode); ok {
		if n, _ := strconv.Atoi(path[0]); n >= 1 && n <= len(list.Values) {
			return cmp.Or(Line(list.Values[n-1], path[1:]...), list.Values[n-1].GetToken().Position.Line)
		}
	}
	for _, entry := range Children(section) {
		if key := entry.Key.GetToken(); key.Value == path[0] {
			return cmp.Or(Line(entry.Value, path[1:]...), key.Position.Line)
		}
	}
	return 0
}
