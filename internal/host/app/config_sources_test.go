package app_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/host/app"
)

const watchFromKey = smallest + "watch_from: 2026-11-01\n"

func TestFoldersAreRelativeToTheFile(t *testing.T) {
	inSite(t)
	folder := loaded(t, watchFromKey+"sources:\n  mako: {folders: [in]}\n").Sources["mako"].Folders[0]
	if !strings.HasSuffix(folder, filepath.Join("site", "in")) {
		t.Errorf("the folder is %s", folder)
	}
}

func TestAMistakenSourceIsRefusedWithItsRemedy(t *testing.T) {
	inSite(t)
	for source, want := range map[string]string{
		"all: {silent_after: 1h}":               "choose another",
		"mako: {carries: inbound}":              "write sent, received, both or events",
		"mako: {silent_after: 5m}":              "write a time from 10m",
		"mako: {hours: '22:00-06:00'}":          "must end on the day",
		"mako: {folders: ['']}":                 "write a path there",
		"mako: {watched: true, ignore: [a]}":    "use its flag --ignore",
		"mako: {folders: [in], ignore: [a/b]}":  "without a folder",
		"mako: {folders: [in], ignore: ['[a']}": "no pattern",
	} {
		if got := refusal(t, watchFromKey+"sources:\n  "+source+"\n"); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
	if got := refusal(t, smallest+"sources:\n  mako: {folders: [in]}\n"); !strings.Contains(got, "set watch_from") {
		t.Errorf("without watch_from, got %q", got)
	}
	_, err := app.LoadSettings(put(t, "stack.yaml", "sources:\n  mako: {folders: [in]}\n"), app.Config{})
	if err == nil || !strings.Contains(err.Error(), "ingest --watch --source mako") {
		t.Errorf("for a stack, got %v", err)
	}
}
