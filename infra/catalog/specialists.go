package main

import (
	_ "embed"
	"path"
	"strings"
	"text/template"

	"github.com/klaerfall/klaerfall/internal/skills"
)

//go:embed specialists.md.tmpl
var specialistTemplates string

// specialistFiles returns an index, a page for each specialist, and a schema for each record.
func specialistFiles() (map[string]string, error) {
	t, err := template.New("").Funcs(template.FuncMap{"fields": fields}).Parse(specialistTemplates)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	render := func(name, page string, data any) {
		var text strings.Builder
		if err == nil {
			err = t.ExecuteTemplate(&text, page, data)
		}
		files[path.Join(specialistDir, name)] = text.String()
	}
	all := skills.Specialists()
	render("README.md", "index", all)
	for _, s := range all {
		render(s.Slug+".md", "page", s)
		schema := s.Record.Schema()
		schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", s.Record.Name
		text, err := indented(schema)
		if err != nil {
			return nil, err
		}
		files[path.Join(specialistDir, s.Record.Name+".json")] = text + "\n"
	}
	return files, err
}
