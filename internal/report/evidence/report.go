package evidence

import (
	"bytes"
	_ "embed"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/klaerfall/klaerfall/internal/record/journal"
)

// The report is part of the format: a verifier writes it again, and compares
// bytes. So it has types of its own, and any change to it is a new format.

//go:embed report.tmpl
var reportText string

var report = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(reportText)) })

// A step is a record as the report shows it.
type step struct {
	Heading, Time string         `json:"-"`
	Header        journal.Header `json:"-"`
	Erased        bool           `json:"-"`
	// Raw is set for a payload that is not that of a case.
	Raw string `json:"-"`

	By struct {
		ID   string `json:"id"`
		Name string `json:"name"`
		For  struct {
			ID string `json:"id"`
		} `json:"for"`
	} `json:"by"`
	Text     string `json:"text"`
	Reason   string `json:"reason"`
	Outcome  string `json:"outcome"`
	PlanHash string `json:"plan_hash"`
	Key      string `json:"key"`
	Finding  *struct {
		Explanation string         `json:"explanation"`
		Evidence    jsontext.Value `json:"evidence"`
	} `json:"finding"`
	Plan *struct {
		Tool    string   `json:"tool"`
		Targets []string `json:"targets"`
		Content string   `json:"content"`
	} `json:"plan"`
	Receipt *struct {
		References []string `json:"references"`
		SentAt     string   `json:"sent_at"`
	} `json:"receipt"`
}

var headings = map[string]string{
	"opened": "What was found", "updated": "What was found", "proposed": "What was shown", "approved": "Who approved", "rejected": "Who rejected",
	"executed": "What was sent", "closed": "How it ended",
}

type chapter struct {
	Chain string
	Steps []step
}

// render shows each chain but those of runs, which say only what was checked.
func render(scope Scope, records []*journal.Record) ([]byte, error) {
	page := struct {
		Scope    string
		Runs     int
		Chapters []*chapter
	}{Scope: scope.String()}
	sent := false
	for _, r := range records {
		h := r.Header
		if strings.HasPrefix(h.Chain, "run/") {
			page.Runs++
			continue
		}
		if n := len(page.Chapters); n == 0 || page.Chapters[n-1].Chain != h.Chain {
			page.Chapters, sent = append(page.Chapters, &chapter{Chain: h.Chain}), false
		}
		var s step
		if !strings.HasPrefix(h.Chain, "case/") || json.Unmarshal(r.Payload.Data, &s) != nil {
			s = step{Raw: string(r.Payload.Data)}
		}
		s.Header, s.Erased, s.Time, s.Heading = h, r.Payload.Erased, h.Time.UTC().Format(time.DateTime), headings[h.Kind]
		if sent && (h.Kind == "updated" || h.Kind == "closed") {
			s.Heading = "What came back"
		}
		sent = sent || h.Kind == "executed"
		last := page.Chapters[len(page.Chapters)-1]
		last.Steps = append(last.Steps, s)
	}
	var out bytes.Buffer
	err := report().Execute(&out, page)
	return out.Bytes(), err
}
