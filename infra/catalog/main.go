// Command catalog writes the event catalog into a folder of docs: the page
// events.md with a JSON Schema for each type under events/, and a page and a
// schema for each specialist and record under specialists/.
//
//	go generate ./internal/record/event
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
)

const (
	pageFile      = "events.md"
	schemaDir     = "events"
	specialistDir = "specialists"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: catalog DOCS")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// write also removes the schema of a type that has left the catalog.
func write(docs string) error {
	files, err := generate()
	if err != nil {
		return err
	}
	for _, dir := range []string{filepath.Join(docs, schemaDir), filepath.Join(docs, specialistDir)} {
		if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o750)); err != nil {
			return err
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(docs, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// generate returns the text of each file, by its path within the docs.
func generate() (map[string]string, error) {
	c, err := newCatalog()
	if err != nil {
		return nil, err
	}
	files, err := specialistFiles()
	if err != nil {
		return nil, err
	}
	for _, t := range c.all() {
		text, err := indented(t.Schema)
		if err != nil {
			return nil, err
		}
		files[t.File()] = text + "\n"
	}
	files[pageFile], err = c.page()
	return files, err
}

func indented(v any) (string, error) {
	text, err := json.MarshalIndent(v, "", "  ")
	return string(text), err
}
