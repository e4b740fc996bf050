package rounds

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

const serverPrefix = "server/"

// culprit names what has made a verdict unknown: a server, or else the check itself.
func culprit(verdict agents.Verdict) string {
	if outage, ok := errors.AsType[*skill.Outage](verdict.Unknown); ok {
		return serverPrefix + outage.Server
	}
	return verdict.Check
}

// trouble returns that of a culprit. A server's is the same for all agents.
func (v *visit) trouble(culprit string) cases.Trouble {
	if strings.HasPrefix(culprit, serverPrefix) {
		return cases.Trouble{Agent: cases.System, Kind: "server_out", Subject: facts.ParseSubject(culprit)}
	}
	return cases.Trouble{Agent: v.agent.Slug, Kind: "check_unknown", Subject: facts.Subject{Type: "check", ID: culprit}}
}

// outage leaves the subject's cases as they are, and reports the failing check
// once, however many subjects it fails on (G2).
func (v *visit) outage(ctx context.Context, verdict agents.Verdict) error {
	if errors.Is(verdict.Unknown, facts.ErrIncomplete) {
		v.reading = true
		return nil
	}
	v.failed = true
	if hold, ok := errors.AsType[*feed.Hold](verdict.Unknown); ok {
		v.await(hold)
		return nil
	}
	trouble := v.trouble(culprit(verdict))
	since, known := v.standing.Unknown[culprit(verdict)]
	if !known {
		since = v.tx.Now
		v.standing.Unknown[culprit(verdict)] = since
		v.standing.Save()
		if err := trouble.Spread(ctx, v.tx); err != nil {
			return err
		}
	}
	if !errors.Is(verdict.Unknown, skill.ErrLacking) {
		v.retry(since)
	}
	trouble.Since = since
	return trouble.Report(ctx, v.tx, v.author, v.describe(verdict))
}

func (v *visit) describe(verdict agents.Verdict) skill.Finding {
	f := skill.Finding{
		Score:    80,
		Evidence: canon.JSON(map[string]string{"check": verdict.Check}),
		Summary:  fmt.Sprintf("The check %s cannot run", verdict.Check),
		Explanation: fmt.Sprintf("The check %s failed on %s: %v. Until it runs again it opens and closes no case where it fails, so problems may be going unseen.",
			verdict.Check, v.look.Subject, verdict.Unknown),
		Advice: "Remove the cause. Klärfall keeps trying, and closes this case when the check runs again on every subject.",
	}
	if outage, ok := errors.AsType[*skill.Outage](verdict.Unknown); ok {
		f.Evidence, f.Summary = canon.JSON(map[string]string{"server": outage.Server}), fmt.Sprintf("The server %s gives no usable answer", outage.Server)
	} else if errors.Is(verdict.Unknown, skill.ErrLacking) {
		f.Advice = "Have the data published in a new event. Or grant the tool that reads it, and then run the agent."
	}
	return f
}

// recovered takes the subject out of the outage of each culprit that no longer
// fails on it, or whose check the agent no longer has.
func (v *visit) recovered(ctx context.Context) error {
	for _, was := range slices.Sorted(maps.Keys(v.standing.Unknown)) {
		if slices.ContainsFunc(v.look.Verdicts, func(r agents.Verdict) bool { return r.Unknown != nil && culprit(r) == was }) {
			continue
		}
		delete(v.standing.Unknown, was)
		v.standing.Save()
		if err := v.trouble(was).Recede(ctx, v.tx, v.author, "The check no longer fails on any subject."); err != nil {
			return err
		}
	}
	return nil
}

// abandon takes a subject out of its outages, once its agent has been switched off.
func abandon(ctx context.Context, tx *store.Tx, slug string, subject facts.Subject) (err error) {
	v := &visit{tx: tx, agent: &agents.Agent{Definition: agents.Definition{Slug: slug}}, author: cases.SystemAuthor(), look: &agents.Look{}}
	if v.standing, err = cases.GetStanding(ctx, tx, v.author, slug, subject); err != nil {
		return err
	}
	return v.recovered(ctx)
}
