package specialist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// Category is that of every specialist's findings.
const Category = "back_office"

// followDays is ours: for how long after its last event a record with a finding is read again each night, and a sweep visits any.
const followDays = 30

// A Dispatch is a tool of the market system. It always waits for a person.
type Dispatch struct {
	Name string
	// Window is how long its proposal waits.
	Window string

	tool func(*mako.Site) *skill.Tool
}

// Sends returns a dispatch whose arguments are an A. The partner has until the end of the next Werktag, which is ours.
func Sends[A any](name, window string) *Dispatch {
	return &Dispatch{name, window, func(site *mako.Site) *skill.Tool {
		tool := mako.MarketTool(site, name, skill.OnePerson, func(A, connector.Receipt) []facts.Entry { return nil })
		tool.Attended, tool.Asks = true, true
		tool.Effect = func(_ json.RawMessage, r connector.Receipt) (skill.Effect, error) {
			return skill.Effect{AnswerDue: site.AfterWerktage(r.SentAt, 1)}, nil
		}
		return tool
	}}
}

// Align has those that share a kind of record wake on each other's events, since any of them replaces the record.
func Align(active []*Specialist) {
	for _, s := range active {
		for _, other := range active {
			for _, eventType := range other.Events {
				if other.Record == s.Record && !slices.Contains(s.Events, eventType) {
					s.Events = append(s.Events, eventType)
				}
			}
		}
	}
}

// Skills returns one for each specialist. Those that subscribe to one event share its fold, and nothing else.
func Skills(site *mako.Site, all []*Specialist) (skills []skill.Skill) {
	kinds := map[string][]*Kind{}
	for _, s := range all {
		for _, eventType := range s.Events {
			if !slices.ContainsFunc(kinds[eventType], func(k *Kind) bool { return k.Name == s.Record.Name }) {
				kinds[eventType] = append(kinds[eventType], s.Record)
			}
		}
	}
	folds := map[string]*skill.Fold{}
	for eventType, named := range kinds {
		folds[eventType] = fold(eventType, named, site.ObjectKey)
	}
	for _, s := range all {
		sk := skill.Skill{Name: s.Slug, Source: s.Record.source(), Guard: site.Guard, Checks: []skill.Check{{
			Name: s.Kind(), Subject: s.Record.Name, Awaits: feed.Events, Run: examiner{s, site}.check,
		}}}
		for _, eventType := range s.Events {
			sk.Folds = append(sk.Folds, folds[eventType])
		}
		if s.Dispatch != nil {
			sk.Tools = []*skill.Tool{s.Dispatch.tool(site)}
		}
		skills = append(skills, sk)
	}
	return skills
}

type examiner struct {
	*Specialist
	site *mako.Site
}

func (x examiner) check(ctx context.Context, env *skill.Env, id string) (skill.Result, error) {
	l, err := facts.First[latest](ctx, env.Facts, facts.Range{Subject: facts.Subject{Type: x.Record.Name, ID: id}, Prefix: latestKey})
	if err != nil || l.ID == "" { // it has been erased
		return skill.Result{}, err
	}
	var read skill.Reading
	if l.Record == nil {
		if read, err = env.Read(ctx, x.Record.Tool(), map[string]string{x.Record.Key: l.ID}); err != nil {
			return skill.Result{}, l.blame(err)
		}
		l.Record = json.RawMessage(read.Result)
	}
	j, err := x.Judge(l.Record, Clock{x.site.Calendar, env})
	switch {
	case errors.Is(err, ErrShape) && read.Server != "":
		// The cause may quote the record, and the outage's case is not erased with it.
		return skill.Result{}, &skill.Outage{Server: read.Server, Cause: fmt.Sprintf("the result of %s does not fit its schema; the run's journal has it", read.Tool)}
	case err != nil || len(j.Hits) == 0:
		return skill.Result{Remedied: err == nil && x.Dispatch == nil}, l.blame(err)
	case read.Server != "" && !env.Passed(l.At.AddDate(0, 0, followDays)):
		env.Today() // no event may tell us that it has been put right
	}
	return skill.Result{Finding: x.finding(l, j)}, nil
}

// blame names the event, by which its producer can find the record. The key may stand for a person.
func (l latest) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("since the event %q: %w", l.Event, err)
}

func (x examiner) finding(l latest, j Judgement) *skill.Finding {
	gravest := j.Hits[0].Code
	f := &skill.Finding{
		Category: Category, Score: gravest.Score, Partner: l.Partner, Summary: gravest.Title.English, Advice: x.Advice.English, Next: skill.Person,
	}
	if !x.Record.Personal {
		f.Summary += " (" + l.ID + ")" // and not the reference, which outlives an erasure
	}
	if !j.Due.IsZero() {
		f.Due, f.Calendar = j.Due, x.site.Calendar.Digest()
	}
	lines, evidence := []string{fmt.Sprintf("The record has the %s %q.", x.Record.Key, l.ID)}, map[string]string{}
	for _, hit := range j.Hits {
		f.Codes, evidence[hit.Code.Name] = append(f.Codes, hit.Code.Name), strings.TrimSpace(hit.Figures+" "+hit.Mark)
		line := hit.Code.Title.English
		if hit.Figures != "" {
			line += " (" + hit.Figures + ")"
		}
		lines = append(lines, line)
	}
	for _, lack := range j.Lacking {
		lines = append(lines, fmt.Sprintf("The check %s could not run, since it needs %s.", lack.Code, lack.Field))
	}
	f.Explanation, f.Evidence = strings.Join(lines, "\n"), canon.JSON(evidence)
	if j.Arguments != nil {
		f.Next, f.Remedy = skill.Act, &skill.Call{Tool: x.Dispatch.Name, Arguments: canon.JSON(j.Arguments)}
	}
	return f
}

// Lines returns each line that its cases can have, as a pattern whose {name} stands for the figures.
func (s *Specialist) Lines() []Text {
	lines := []Text{s.Advice}
	for _, c := range s.Codes {
		lines = append(lines, c.Title, Text{c.Title.English + " ({name})", c.Title.German + " ({name})"})
	}
	return lines
}
