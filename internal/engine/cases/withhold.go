package cases

import (
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// withheld returns the entry for a journal that may hold market data alone. Evidence
// and plan can have any class in them, so their hashes stand in. The case keeps both.
func (e Entry) withheld() Entry {
	e.Text, e.Reason, e.Plan = ident.MaskLocations(e.Text), ident.MaskLocations(e.Reason), nil
	if f := e.Finding; f != nil {
		e.Finding = &skill.Finding{
			Category: f.Category, Score: f.Score, Partner: f.Partner, Reference: f.Reference, Codes: f.Codes, Due: f.Due, Calendar: f.Calendar,
			Summary: ident.MaskLocations(f.Summary), Next: f.Next, Steered: f.Steered, Ruling: f.Ruling,
			Evidence: canon.JSON(map[string]string{"fingerprint": f.Fingerprint()}),
		}
		if f.Remedy != nil {
			e.Finding.Remedy = &skill.Call{Tool: f.Remedy.Tool}
		}
	}
	return e
}
