package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
)

func TestDocsAreUpToDate(t *testing.T) {
	fresh := t.TempDir()
	must(t, write(fresh))
	if diff := cmp.Diff(read(t, "../../docs"), read(t, fresh)); diff != "" {
		t.Errorf("the catalog is stale; run go generate ./internal/record/event (-docs +code):\n%s", diff)
	}
}

func TestEachSchemaTakesItsOwnExampleAndNoOther(t *testing.T) {
	c, err := newCatalog()
	must(t, err)
	for i, own := range c.all() {
		schema := resolve(t, own)
		for j, other := range c.all() {
			if err := schema.Validate(as[any](t, other.Event)); (err == nil) != (i == j) {
				t.Errorf("the schema of %s on the example of %s: %v", own.Type, other.Type, err)
			}
		}
	}
}

func TestSchemasAllowUnknownFieldsAndMissRequiredOnes(t *testing.T) {
	c, err := newCatalog()
	must(t, err)
	for _, typ := range c.all() {
		schema, example := resolve(t, typ), as[map[string]any](t, typ.Event)
		data := example["data"].(map[string]any)
		example["traceparent"], data["added_later"] = "00", true
		if err := schema.Validate(example); err != nil {
			t.Errorf("%s with unknown fields: %v", typ.Type, err)
		}
		clear(data)
		if schema.Validate(example) == nil {
			t.Errorf("%s is valid with empty data", typ.Type)
		}
	}
}

func TestFieldsReachIntoListsAndNeedDescriptions(t *testing.T) {
	type line struct {
		MWh float64 `json:"mwh,omitzero" jsonschema:"The energy."`
	}
	s, err := schemaOf(struct {
		Lines []line `json:"lines" jsonschema:"The lines."`
	}{})
	must(t, err)
	got, err := fields("data.", s)
	must(t, err)
	want := []field{{"data.lines", "null or array", "The lines.", true}, {"data.lines[].mwh", "number", "The energy.", false}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("fields (-want +got):\n%s", diff)
	}

	s, err = schemaOf(struct{ Undescribed int }{})
	must(t, err)
	if _, err := fields("data.", s); err == nil {
		t.Error("a field passes without a description")
	}
}

// read returns the catalog's files in a folder of docs.
func read(t *testing.T, docs string) map[string]string {
	t.Helper()
	names := []string{pageFile}
	for _, dir := range []string{schemaDir, specialistDir} {
		found, err := fs.Glob(os.DirFS(docs), dir+"/*")
		must(t, err)
		names = append(names, found...)
	}
	files := map[string]string{}
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(docs, name))
		must(t, err)
		files[name] = string(text)
	}
	return files
}

// resolve returns a type's schema as a reader of its file gets it.
func resolve(t *testing.T, typ eventType) *jsonschema.Resolved {
	t.Helper()
	resolved, err := as[*jsonschema.Schema](t, typ.Schema).Resolve(nil)
	must(t, err)
	return resolved
}

// as converts v by way of JSON.
func as[T any](t *testing.T, v any) (converted T) {
	t.Helper()
	text, err := json.Marshal(v)
	must(t, err)
	must(t, json.Unmarshal(text, &converted))
	return converted
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
