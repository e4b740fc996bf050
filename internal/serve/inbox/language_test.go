package inbox

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

// placeholders maps each key of a language to the arguments that its message uses.
func placeholders(t *testing.T, lang string) map[string][]string {
	t.Helper()
	all := map[string][]string{}
	for _, name := range must(fs.Glob(catalogs, "text/*."+lang+".yaml")) {
		var messages map[string]any
		if err := yaml.Unmarshal(must(catalogs.ReadFile(name)), &messages); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for key, message := range messages {
			if _, twice := all[key]; twice {
				t.Errorf("%s repeats the key %s", name, key)
			}
			used := regexp.MustCompile(`{{.*?}}`).FindAllString(fmt.Sprint(message), -1)
			slices.Sort(used)
			all[key] = slices.Compact(used)
		}
	}
	return all
}

func TestBothLanguagesHaveTheSameMessages(t *testing.T) {
	if diff := cmp.Diff(placeholders(t, "en"), placeholders(t, "de")); diff != "" {
		t.Errorf("-en +de:\n%s", diff)
	}
}

func TestTimeLeftIsRoundedDown(t *testing.T) {
	v := &visit{speaker: speakers["de"]}
	for left, want := range map[time.Duration]string{
		59 * time.Second: "noch unter 1 Min.", 119 * time.Second: "noch 1 Min.", 179 * time.Minute: "noch 2 Std.", -71 * time.Hour: "2 Tg. überfällig",
	} {
		if got := v.timeLeft(v.now.Add(left)); got != want {
			t.Errorf("%s is spelled %q, want %q", left, got, want)
		}
	}
}

func TestEveryMessageThatIsAskedForExists(t *testing.T) {
	var keys []string
	asked := regexp.MustCompile(`(?:\bv\.t|\bs\.t|refused)\("([\w.-]+)"[,)]|"((?:done|error|yes|snooze|keys)\.[a-z_]*[a-z])"`)
	for _, name := range must(fs.Glob(os.DirFS("."), "*.go")) {
		for _, match := range asked.FindAllStringSubmatch(string(must(os.ReadFile(name))), -1) {
			keys = append(keys, match[1]+match[2])
		}
	}
	for name, a := range actions {
		keys = append(keys, "action."+name)
		if a.reason != unasked {
			keys = append(keys, "about."+name, "submit."+name)
		}
		if a.do == nil {
			keys = append(keys, "done."+name)
		}
	}
	known := placeholders(t, "en")
	for _, key := range keys {
		if _, ok := known[key]; !ok {
			t.Errorf("no catalog has %s", key)
		}
	}
}

func TestTheFilterOffersEveryCategory(t *testing.T) {
	for key := range placeholders(t, "en") {
		if name, ok := strings.CutPrefix(key, "category."); ok && !slices.Contains(categories, name) {
			t.Errorf("the filter lacks the category %s", name)
		}
	}
}

func TestNumbersHaveTheReadersMarks(t *testing.T) {
	de := speakers["de"]
	got := []string{de.amount("-1234.500"), de.amount("-0.5"), de.amount("–"), de.decimal(1000), de.decimal(1234.56), de.dollars(0.0042), de.dollars(1200)}
	if diff := cmp.Diff([]string{"−1.234,500", "−0,5", "–", "1.000", "1.234,6", "0,0042", "1.200,00"}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
