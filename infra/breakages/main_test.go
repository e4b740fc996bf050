package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Running them takes minutes, but a breakage that no longer applies shows at once.
func TestEveryBreakageApplies(t *testing.T) {
	for _, b := range breakages {
		if _, err := b.source("../.."); err != nil {
			t.Errorf("%s: %v", b.name, err)
		}
		test, _, _ := strings.Cut(b.test, "/")
		if !slices.ContainsFunc(testsIn(t, filepath.Join("../..", b.dir())), regexp.MustCompile(test).MatchString) {
			t.Errorf("%s: %s has no test that matches %q", b.name, b.dir(), test)
		}
	}
}

func TestEveryGuaranteeIsBroken(t *testing.T) {
	for guarantee := range strings.FieldsSeq("G1 G2 G3 G4 G5 G6 G7 G8 G9 G10 G11 G12") {
		if !slices.ContainsFunc(breakages, func(b breakage) bool { return strings.HasPrefix(b.name, guarantee+" ") }) {
			t.Errorf("nothing breaks %s", guarantee)
		}
	}
}

var testFunc = regexp.MustCompile(`(?m)^func (Test\w+)`)

func testsIn(t *testing.T, dir string) (names []string) {
	files, _ := filepath.Glob(filepath.Join(dir, "*_test.go")) // the pattern is sound
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range testFunc.FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names
}
