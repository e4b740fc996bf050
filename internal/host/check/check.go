// Package check reads EDIFACT files and reports their findings, with no server.
// It runs the same fold and the same checks as one, on a scratch table that
// keeps memory flat however much is read.
package check

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/host/files"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// definition lists every answer that we owe, by a lead time of a century.
const definition = `
slug: check
skills: [acknowledgements, registration]
triggers: [{deadline: ack_due, lead: 876000h}]
`

// Options say whose files they are, and when.
type Options struct {
	Self     []string
	Now      time.Time
	Since    time.Time
	Holidays []calendar.Date
	// Progress, if not nil, is told about each further number of bytes done.
	Progress func(bytes int64)
}

// A Report is the public JSON of `klaerfall check`.
type Report struct {
	Findings []Finding `json:"findings"`
	Files    []File    `json:"files"`
}

// A Finding is one problem.
type Finding struct {
	Kind      string     `json:"kind"`
	Partner   string     `json:"partner"`
	Reference string     `json:"reference"`
	Codes     []string   `json:"codes"`
	Due       *time.Time `json:"due"`
	Risk      string     `json:"risk"`
	Summary   string     `json:"summary"`
	// Explanation gives the meaning of each code.
	Explanation string `json:"explanation"`
	Advice      string `json:"advice"`

	score int
}

// A File says how reading one went.
type File struct {
	Name     string   `json:"name"`
	Type     string   `json:"type"`
	Sender   string   `json:"sender"`
	Receiver string   `json:"receiver"`
	Warnings []string `json:"warnings"`
	Error    *string  `json:"error"`
	// Foreign means that it is neither from nor to one of our MP-IDs.
	Foreign bool `json:"foreign"`
	// Test means that its UNB has the test flag, so that it raises nothing.
	Test bool `json:"test"`
}

// Run reads every input, whatever is wrong with the others.
func Run(ctx context.Context, inputs []files.File, o Options) (_ *Report, err error) {
	dir, err := os.MkdirTemp("", "klaerfall-check-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	scratch, err := embedded.OpenScratch(dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()

	r := reader{
		db:       &store.DB{Table: scratch, Clock: time.Now},
		skills:   skills.All(mako.New(mako.Site{Self: o.Self, Calendar: calendar.New(o.Holidays...), WatchFrom: o.Since, ObjectKey: []byte(rand.Text())}), skills.Settings{}),
		progress: o.Progress,
	}
	report := &Report{Files: make([]File, len(inputs))}
	for i, input := range inputs {
		if report.Files[i], err = r.read(ctx, input); err != nil {
			return nil, err
		}
	}
	report.Findings, err = findings(ctx, r.db, r.skills, o.Now)
	return report, err
}

// findings returns those of every subject, the most pressing first.
func findings(ctx context.Context, db *store.DB, all []skill.Skill, now time.Time) ([]Finding, error) {
	d, err := agents.Parse([]byte(definition))
	if err != nil {
		return nil, err
	}
	agent, err := agents.New(d, all)
	if err != nil {
		return nil, err
	}

	found := []Finding{}
	for cursor, more := "", true; more; {
		var page []facts.Listed
		if page, more, err = facts.List(ctx, db, agent.SubjectTypes(), cursor, 1000); err != nil {
			return nil, err
		}
		for _, listed := range page {
			look, err := agent.Look(ctx, db, listed.Subject, now)
			if err != nil {
				return nil, err
			}
			for _, v := range look.Verdicts {
				if v.Unknown != nil {
					return nil, v.Unknown
				}
				if v.Finding != nil {
					found = append(found, public(v.Check, v.Finding))
				}
			}
			cursor = listed.Position
		}
	}
	slices.SortFunc(found, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.score, a.score), a.due().Compare(b.due()),
			cmp.Compare(a.Partner, b.Partner), cmp.Compare(a.Reference, b.Reference), cmp.Compare(a.Summary, b.Summary))
	})
	return found, nil
}

func public(kind string, f *skill.Finding) Finding {
	finding := Finding{
		Kind: kind, Partner: f.Partner, Reference: f.Reference, Codes: append([]string{}, f.Codes...), Risk: f.Risk(),
		Summary: f.Summary, Explanation: f.Explanation, Advice: f.Advice, score: f.Score,
	}
	if due := f.Due; !due.IsZero() {
		finding.Due = &due
	}
	return finding
}

// due sorts a finding without a deadline after those with one.
func (f *Finding) due() time.Time {
	if f.Due == nil {
		return time.Unix(1<<40, 0)
	}
	return *f.Due
}
