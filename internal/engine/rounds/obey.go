package rounds

import (
	"fmt"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
)

// obey has a case cite the rules that have acted on its finding, and reports whether one has closed it.
// None closes a case that a person has asked something for, or that has been acted on.
func (v *visit) obey(c *cases.Handle, p *proposals.Handle) (closed bool) {
	ruling := c.Finding.Ruling
	if ruling == nil {
		return false
	}
	var fresh, sentences []string
	for _, r := range v.agent.Book() {
		if slices.Contains(ruling.Cited, r.ID) && !slices.Contains(c.Rules, r.ID) {
			fresh, sentences = append(fresh, r.ID), append(sentences, r.ID+": "+r.Text)
			tally.Count(v.tx, c.Agent, func(s *tally.Sheet) { s.Figures.Rules.Add(r.ID, +1) })
		}
	}
	if fresh != nil {
		c.Rules = append(c.Rules, fresh...)
		c.Record("ruled", cases.Entry{Text: fmt.Sprintf("The case follows %s.", strings.Join(fresh, ", ")), Reason: strings.Join(sentences, "\n")})
	}
	if !ruling.Closed || c.Action != nil || c.Requested(&c.Finding) {
		return false
	}
	p.Withdraw("The case was dismissed, so nothing is sent.")
	c.Close(cases.Dismissed, cases.Entry{Text: "A rule has dismissed it."})
	return true
}
