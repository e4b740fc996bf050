package inbox

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A workingCopy is a definition while a person edits it. It travels in the form, so
// nothing is stored until it is proposed, and the API then keeps what others have changed meanwhile.
type workingCopy struct {
	agents.Definition
	// Base is the version that it was made from.
	Base int
	// Digest names the improvement that it revises, if it does, and Rule the place of that one's only rule.
	Digest string
	Rule   int
}

// checkOut begins with what the address names: an improvement, an agent, or a new agent.
func (v *visit) checkOut() (c workingCopy, err error) {
	if id := v.r.PathValue("id"); id != "" {
		change, err := v.api.Improvement(v.ctx(), id)
		if err != nil {
			return c, err
		}
		c.Digest, c.Rule = change.Digest, change.Rule
		c.Definition, err = agents.Import(change.YAML)
		return c, err
	}
	slug := cmp.Or(v.r.PathValue("slug"), v.r.URL.Query().Get("from"))
	if slug == "" {
		c.Definition, err = agents.Parse()
		return c, err
	}
	a, err := v.api.Agent(v.ctx(), slug)
	if err != nil {
		return c, err
	}
	c.Definition, err = agents.Import(a.YAML)
	if c.Base = a.Version; v.creates() {
		// A copy has earned nothing.
		c.Base, c.Slug, c.Name, c.Autonomy, c.Levels, c.Rules = 0, "", "", agents.Propose, nil, nil
	}
	return c, err
}

func (v *visit) creates() bool { return v.r.URL.Path == rosterPath+"/new" }

// owner is the page of what is being edited.
func (v *visit) owner() string { return path.Dir(v.r.URL.Path) }

// carried reads the form, and the working copy in it.
func (v *visit) carried() (c workingCopy, err error) {
	if err := v.readForm(); err != nil {
		return c, err
	}
	var bad [3]error
	c.Definition, bad[0] = agents.Import(v.typed("yaml"))
	c.Base, bad[1] = strconv.Atoi(v.typed("base"))
	c.Rule, bad[2] = strconv.Atoi(v.typed("place"))
	if c.Digest = v.typed("digest"); errors.Join(bad[:]...) != nil || c.Rule < 0 || c.Rule > len(c.Rules) {
		return c, errBadForm
	}
	return c, nil
}

// propose hands the working copy in, and leads to its backtest.
func (v *visit) propose(c workingCopy) (err error) {
	var change client.Improvement
	if text := agents.Export(c.Definition); c.Digest == "" {
		change, err = v.api.Improve(v.ctx(), client.Draft{YAML: text, Base: &c.Base, Reason: v.typed("reason")})
	} else {
		change, err = v.api.Revise(v.ctx(), v.r.PathValue("id"), c.Digest, text)
	}
	if err != nil {
		return err
	}
	return v.redirect(caseLink(change.ID), notice{Key: "change.done_proposed"})
}

var lineNumber = regexp.MustCompile(`(?m)^line \d+: `)

// unlocated takes the line out of a fault, for a reader who sees a form and no file.
func unlocated(fault string) string { return lineNumber.ReplaceAllString(fault, "") }

// refusalOf is [visit.explain] for such a form.
func (v *visit) refusalOf(err error) (*failure, bool) {
	if p, ok := errors.AsType[*client.Problem](err); ok {
		p.Detail = unlocated(p.Detail)
	}
	f, meant := v.explain(err)
	return &f, meant
}

// words splits a list as people type it.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
}
