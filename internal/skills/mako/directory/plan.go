package directory

import (
	"context"
	"maps"

	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/market/sheet"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// A Status says what an import does with a row.
type Status string

// A row is New if its partner is not in the directory yet.
const (
	New       Status = "new"
	Changed   Status = "changed"
	Unchanged Status = "unchanged"
	Faulty    Status = "faulty"
)

// A Plan is what importing a file would do.
type Plan struct {
	Fields  []partner.Field
	Ignored []string
	Steps   []Step
	// Digest is the SHA-256 of the file.
	Digest string
}

// A Step is the plan for one row.
type Step struct {
	partner.Row
	Status  Status
	Changes []Change
	// Revision is that of the imported card which the step replaces.
	Revision int64
}

// A Change is a field whose imported value would be another.
type Change struct {
	Field partner.Field
	// Imported is the row's value. An empty one lets the PARTIN count again.
	Imported string
	// Before and After are the value that counts.
	Before, After mako.Value
}

func (s *Step) writes() bool { return s.Status == New || s.Status == Changed }

// Hash covers the file and all that a preview shows.
func (p *Plan) Hash() string { return canon.Hash(p) }

// Counts returns the number of rows with each status.
func (p *Plan) Counts() map[Status]int {
	counts := map[Status]int{}
	for _, s := range p.Steps {
		counts[s.Status]++
	}
	return counts
}

// Preview reads a list and compares it with the directory. It stores nothing.
// An error about the file is a [*sheet.Fault].
func (d Directory) Preview(ctx context.Context, file []byte) (*Plan, error) {
	list, err := partner.ReadList(file)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Fields: list.Fields, Ignored: list.Ignored, Steps: make([]Step, len(list.Rows)), Digest: canon.Sum(file)}
	var compared []*Step
	var ids []string
	seen := map[string]bool{}
	for i, row := range list.Rows {
		step := &plan.Steps[i]
		if d.Site.Ours(row.ID) {
			row.Fault = &sheet.Fault{Reason: "ours", Text: "this is one of our own MP-IDs; delete the row"}
		}
		switch *step = (Step{Row: row, Status: Unchanged}); {
		case row.Fault != nil:
			step.Status = Faulty
		case !seen[row.ID]: // a repeat without a fault says the same
			seen[row.ID], ids, compared = true, append(ids, row.ID), append(compared, step)
		}
	}
	profiles, err := d.Profiles(ctx, ids)
	if err != nil {
		return nil, err
	}
	for i, step := range compared {
		step.compare(profiles[i], list.Fields)
	}
	return plan, nil
}

// compare keeps what was imported before for the fields that the file has no column for.
func (s *Step) compare(before *mako.Profile, fields []partner.Field) {
	after := *before
	after.Imported.Card = partner.Card{}
	maps.Copy(after.Imported.Card, before.Imported.Card)
	for _, f := range fields {
		if value := s.Card[f]; value != before.Imported.Card[f] {
			after.Imported.Card.Set(f, value)
			s.Status, s.Changes = Changed, append(s.Changes, Change{f, value, before.Value(f), after.Value(f)})
		}
	}
	if !before.Known() {
		s.Status = New
	}
	s.Card, s.Revision = after.Imported.Card, before.Imported.Revision
}
