package knowledge

import (
	"slices"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
)

func TestEveryPageIsCheckedAgainstItsSourcesAsTheyAreNow(t *testing.T) {
	if drift := Open().Drift(); len(drift) > 0 {
		t.Errorf("a source has moved without these pages: %v. Compare each with the new version, and then raise its entry under checked or codes.", drift)
	}
}

func TestMovingASourceNamesExactlyItsPages(t *testing.T) {
	for name, source := range Open().Sources {
		l, err := parse(text)
		if err != nil {
			t.Fatal(err)
		}
		source.Version += " and later"
		l.Sources[name] = source
		var want []string
		for _, p := range l.Pages {
			if p.Checked[name] != "" {
				want = append(want, p.Slug)
			}
		}
		if got := l.Drift(); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("moving %s names %v, want %v", name, got, want)
		}
	}
}

// Teaching the reader a new version moves the pin too.
func TestThePinsAreTheReadersLatestVersions(t *testing.T) {
	for answer, source := range map[string]string{"CONTRL": "contrl", "APERAK": "aperak-mig"} {
		if versions := edifact.Versions(answer); versions[len(versions)-1] != Open().Sources[source].Version {
			t.Errorf("the reader knows %s %v, and the source %s is at %s", answer, versions, source, Open().Sources[source].Version)
		}
	}
}

func TestPagesAreWholeAndDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, p := range Open().Pages {
		if seen[p.Slug] || seen["code "+p.Code] && p.Code != "" {
			t.Errorf("%s, or its code, is there twice", p.Slug)
		}
		seen[p.Slug], seen["code "+p.Code] = true, true
		errorCode := strings.HasPrefix(p.Slug, "contrl-") || strings.HasPrefix(p.Slug, "aperak-")
		if p.English.Title == "" || len(p.English.Text) == 0 || !errorCode && (p.German.Title == "" || len(p.German.Text) != len(p.English.Text)) {
			t.Errorf("%s lacks a title, or a paragraph in one language", p.Slug)
		}
	}
}
