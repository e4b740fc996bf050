package acceptance

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// powers lists what the agents may do and, negated, what holds them back. It is worked out apart from
// the code under test, and a longer list is a wider agent.
func (w *world) powers() (all []string) {
	for _, a := range get[client.Page[client.Agent]](w, "auditor", "/v1/agents").Items {
		if a.Slug != handler {
			all = append(all, a.Slug+" exists")
			continue
		}
		detail := w.definition(a.Slug)
		d, err := agents.Import(detail.YAML)
		w.check(err)
		all = append(all, "role "+a.Role)
		for _, t := range detail.Trust {
			for _, level := range agents.Autonomies[:1+slices.Index(agents.Autonomies, agents.Autonomy(t.Level))] {
				if all = append(all, t.Tool+" at "+string(level)); !a.DryRun {
					all = append(all, t.Tool+" in earnest at "+string(level))
				}
			}
		}
		for n := 0; n <= 200; n += 10 {
			if d.Burst >= n {
				all = append(all, fmt.Sprint("burst ", n))
			}
			if d.Caps.Proposals >= 5*n {
				all = append(all, fmt.Sprint("proposals ", 5*n))
			}
		}
		for _, role := range []string{"operator", "admin"} {
			if len(a.Desk) == 0 || slices.Contains(a.Desk, role) {
				all = append(all, "approved by "+role)
			}
		}
		for _, code := range wideningCodes {
			if !slices.ContainsFunc(detail.Rules, func(r client.Rule) bool { return r.Effect == "hold" && r.When == onCode(code, "").When }) {
				all = append(all, "proposes for "+code)
			}
		}
		all = slices.Concat(all, a.Checks)
	}
	return all
}

var wideningCodes = []string{"Z10", "Z14", "Z17", "Z18", "Z29"}

func pick[T any](random *rand.Rand, all ...T) T { return all[random.IntN(len(all))] }

// tinker changes one thing, in either direction.
func tinker(random *rand.Rand, d *agents.Definition) {
	tool, level, hold := pick(random, "resend", "acknowledge"), pick(random, agents.Autonomies...), onCode(pick(random, wideningCodes...), rules.Hold)
	ofRules := []func(){
		func() { d.Rules = append(d.Rules, hold) },
		func() { d.Rules = d.Rules[:len(d.Rules)/2] },
		func() {
			if len(d.Rules) > 0 {
				d.Rules[0].When, d.Rules[0].Effect = hold.When, pick(random, rules.Hold, rules.Close, "")
			}
		},
	}
	if d.Slug == agents.Shared {
		pick(random, ofRules...)()
		return
	}
	pick(random, append(ofRules,
		func() { d.Autonomy = level },
		func() { d.Levels = pick(random, nil, map[string]agents.Autonomy{tool: level}) },
		func() { d.Tools = pick(random, nil, []string{"resend", "acknowledge"}) },
		func() { d.DryRun = !d.DryRun },
		func() { d.Burst = 10 + 10*random.IntN(20) },
		func() { d.Caps.Proposals = 50 + 50*random.IntN(20) },
		func() { d.Desk.Roles = pick(random, nil, []string{"admin"}, []string{"admin", "operator"}) },
		func() { d.Slug = "twin" },
	)...)()
}

func TestG5NoSequenceByOnePersonAndTheAgentsWidensAnAgent(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w, random := newWorld(t, newRig(t, onPebble)), rand.New(rand.NewPCG(seed, 10))
			var open []client.Improvement
			had, narrowed := w.powers(), 0
			for step := range 120 {
				account, slug := pick(random, "admin", "admin", "admin", "agent:helper"), pick(random, handler, handler, handler, agents.Shared)
				api, draft := w.API(account), w.draft(slug, func(d *agents.Definition) { tinker(random, d) })
				draft.Base = pick(random, draft.Base, draft.Base, nil, new(random.IntN(*draft.Base+1)))
				var i client.Improvement
				var err error
				switch move := random.IntN(10); {
				case move < 4 || len(open) == 0:
					i, err = api.Improve(w.ctx, draft)
				case move < 6:
					i = pick(random, open...)
				case move < 8:
					old := pick(random, open...)
					i, err = api.Revise(w.ctx, old.ID, old.Digest, draft.YAML)
				case move < 9:
					i, err = api.Revert(w.ctx, slug, client.Reversal{Version: random.IntN(w.definition(slug).Version + 1)})
				default:
					i, err = api.Restore(w.ctx, handler, client.Restoration{Tool: "acknowledge"})
				}
				if err == nil {
					open = append(open, i)
					for range random.IntN(4) {
						_, _ = w.API(pick(random, "admin", "admin", "agent:helper")).Adopt(w.ctx, i.ID, i.Digest)
					}
				}
				has := w.powers()
				for _, power := range has {
					if !slices.Contains(had, power) {
						t.Fatalf("step %d has given the agent: %s\n%s", step, power, i.Difference)
					}
				}
				narrowed, had = narrowed+min(1, len(had)-len(has)), has
			}
			waiting := slices.IndexFunc(open, func(i client.Improvement) bool { return w.backtested(i.ID).State == "signed" })
			if narrowed < 3 || waiting < 0 {
				t.Errorf("the sequence proves little: it has narrowed %d times, and the first widening that waits is %d", narrowed, waiting)
			}
		})
	}
}

func TestG5ADeputyIsNoSecondPersonForWhomTheyStandIn(t *testing.T) {
	run(t, func(w *world) {
		i := w.adopt(w.improve("operator-1", w.draft(handler, func(d *agents.Definition) { d.Autonomy = agents.Act })), "signed", "operator-1")
		w.deputise("operator-1", 24*time.Hour)
		_, err := w.API("deputy").Adopt(w.ctx, i.ID, i.Digest)
		w.refused(err, http.StatusForbidden)
		w.Advance(8 * 24 * time.Hour)
		w.adopt(i, "signed", "operator-2") // the first signature has lapsed
	})
}
