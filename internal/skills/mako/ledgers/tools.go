package ledgers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// suggestedDays is ours: how far ahead an offer puts its day.
const suggestedDays = 14

// Tools holds one for each ledger.
type Tools struct {
	Deferral, Exception, ResendNote, FollowUp, ContactAddress, ContractState, LogNote *skill.Tool
}

// ForPartners returns those that make sense on any case about a partner.
func (t *Tools) ForPartners() []*skill.Tool {
	return []*skill.Tool{t.Deferral, t.Exception, t.FollowUp, t.ContactAddress, t.LogNote}
}

// New returns the tools.
func New(s *mako.Site) *Tools {
	t := &Tools{
		Deferral:       tool(s, "set_deferral", Deferrals, "until", "text"),
		Exception:      tool(s, "set_exception", mako.Exceptions, "until", "text"),
		ResendNote:     tool(s, "set_resend_note", mako.ResendNotes, "text"),
		FollowUp:       tool(s, "set_follow_up", mako.FollowUps, "until", "text"),
		ContactAddress: tool(s, "set_contact_address", mako.ContactAddresses, "value", "text"),
		ContractState:  tool(s, "set_contract_state", mako.ContractStates, "value", "text"),
		LogNote:        tool(s, "log_note", mako.LogNotes, "text"),
	}
	// Anyone can mail us a new address, and all later mail would go there.
	t.ContactAddress.Attended = true
	for _, tool := range []*skill.Tool{t.Deferral, t.Exception, t.ResendNote, t.FollowUp, t.LogNote} {
		tool.Prose = "text"
	}
	t.ContractState.Choices = map[string][]string{"value": ContractStates}
	return t
}

func tool(s *mako.Site, name string, l mako.Ledger, editable ...string) *skill.Tool {
	t := Inward(name, func(c Change) (connector.Preview, error) {
		e, err := c.Entry(l)
		return preview(c.About, e), err
	}, func(c Change, at time.Time) []facts.Entry {
		e, _ := c.Entry(l) // the preview has passed it
		e.Signature = mako.Sign(name, at, c.After)
		return []facts.Entry{Fact(c.About, e)}
	})
	t.About, t.Editable = "Write to our ledger "+string(l)+".", editable
	t.Offer = func(ctx context.Context, env *skill.Env, on skill.Occasion) (json.RawMessage, error) {
		c, err := offer(ctx, s, env, l, on)
		if c == nil {
			return nil, err
		}
		return canon.JSON(c), err
	}
	return t
}

// Inward returns a tool that writes facts and nothing else. They are stored in the commit
// that records the call, so a call that was not recorded has not happened, and is made again.
func Inward[Arguments any](name string, preview func(Arguments) (connector.Preview, error), effect func(Arguments, time.Time) []facts.Entry) *skill.Tool {
	return &skill.Tool{
		Name: name, Policy: skill.OnePerson, Schema: skill.SchemaOf[Arguments](), Inward: true,
		Preview: func(_ context.Context, arguments json.RawMessage) (p connector.Preview, err error) {
			var a Arguments
			if err = json.Unmarshal(arguments, &a); err == nil {
				p, err = preview(a)
			}
			if err != nil {
				return p, fmt.Errorf("%w: %w", connector.ErrRefused, err)
			}
			return p, nil
		},
		Execute: func(context.Context, string, connector.ExecuteRequest) (connector.Receipt, error) {
			return connector.Receipt{}, nil
		},
		Lookup: func(context.Context, string) (connector.Action, error) {
			return connector.Action{Status: connector.NotDone}, nil
		},
		Effect: func(arguments json.RawMessage, receipt connector.Receipt) (skill.Effect, error) {
			var a Arguments
			if err := json.Unmarshal(arguments, &a); err != nil {
				return skill.Effect{}, err
			}
			return skill.Effect{Facts: effect(a, receipt.SentAt)}, nil
		},
	}
}

func preview(about string, e mako.Entry) connector.Preview {
	action, until := "set", ""
	if e.Lifted {
		action = "lift"
	}
	if !e.Until.IsZero() {
		until = e.Until.String()
	}
	var b strings.Builder
	for _, line := range [][2]string{{action, string(e.Ledger)}, {"about", about}, {"key", e.Key}, {"value", e.Value}, {"until", until}, {"text", e.Text}} {
		if line[1] != "" {
			b.WriteString(line[0] + ": " + line[1] + "\n")
		}
	}
	return connector.Preview{Targets: []string{strings.TrimSuffix(about+"/"+e.Key, "/")}, Content: b.String()}
}

// offer returns nil if the ledger has nothing to do with the case.
func offer(ctx context.Context, s *mako.Site, env *skill.Env, l mako.Ledger, on skill.Occasion) (*Change, error) {
	c := &Change{About: cmp.Or(on.Finding.Partner, on.Subject.ID), On: on.Today.String()}
	switch {
	case l == mako.LogNotes:
		return c, nil
	case l == mako.ContractStates && ident.CheckEIC(c.About) == nil:
	case !mako.IsPartner(c.About),
		l == mako.Exceptions && !slices.Contains(mako.ExceptableKinds, on.Kind),
		l == mako.ResendNotes && !slices.Contains(on.Finding.Codes, "23"):
		return nil, nil
	case l == mako.Exceptions:
		c.Key = on.Kind
	}
	if forms[l].until {
		c.Until = on.Today.AddDays(suggestedDays).String()
	}
	if l == Deferrals {
		p, err := s.Profile(ctx, env.Facts, c.About)
		if c.After = p.Deferral.Revision; p.Deferral.Holds(env.Passed) {
			c.Lift, c.Until = true, ""
		}
		return c, err
	}
	old, err := mako.ReadEntry(ctx, env.Facts, c.About, l, c.Key)
	c.After, c.Value = old.Revision, old.Value
	return c, err
}
