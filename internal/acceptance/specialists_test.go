package acceptance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

func employ(slugs ...string) option {
	return func(c *app.Config) {
		c.Specialists = skills.Thresholds{}
		for _, slug := range slugs {
			c.Specialists[slug], c.Agents[slug] = map[string]decimal.Decimal{}, yaml.RawMessage("autonomy: act")
		}
	}
}

func grant(reads ...string) option {
	return func(c *app.Config) {
		c.Servers = app.Servers{"office": {URL: c.Connector.URL + "/mcp", Token: c.Connector.PreviewToken, Reads: reads}}
	}
}

func declared(slug string) *specialist.Specialist {
	all := skills.Specialists()
	return all[slices.IndexFunc(all, func(s *specialist.Specialist) bool { return s.Slug == slug })]
}

// fileRecord puts a record into the practice market's back office.
func (w *world) fileRecord(s *specialist.Specialist, id, record string) {
	w.direct("/records/"+s.Record.Tool()+"/"+id, json.RawMessage(record))
}

// name publishes a specialist's first event about a record, and carries that unless it is empty.
func (w *world) name(s *specialist.Specialist, id, record string) (client.Admission, error) {
	e := s.ExampleEvent()
	e.ID, e.Source = w.reference("E"), w.source()
	e.Data[s.Record.Key], e.Data["partner_mp_id"], e.Data[s.Record.Name] = canon.JSON(id), canon.JSON(w.partner), json.RawMessage(record)
	if record == "" {
		delete(e.Data, s.Record.Name)
	}
	text, err := json.Marshal(e)
	w.check(err)
	return w.API("producer").Publish(w.ctx, text)
}

func (w *world) named(s *specialist.Specialist, id, record string) client.Admission {
	w.Helper()
	a, err := w.name(s, id, record)
	w.check(err)
	w.Settle()
	return a
}

func TestEachSpecialistReadsItsRecordAndReachesItsDesk(t *testing.T) {
	run(t, func(w *world) {
		var slugs, tools []string
		for _, s := range skills.Specialists() {
			slugs, tools = append(slugs, s.Slug), append(tools, s.Record.Tool())
			w.fileRecord(s, s.Slug, s.Example)
		}
		w.equal("specialists", len(slugs), 28)
		w.Restart(employ(slugs...), grant(slices.Compact(slices.Sorted(slices.Values(tools)))...))
		for _, s := range skills.Specialists() {
			w.named(s, s.Slug, "")
			waiting, err := client.All[client.Case](w.ctx, w.API("auditor"), "/v1/cases?view=open&agent="+s.Slug+"&desk="+string(s.Desk))
			w.check(err)
			i := slices.IndexFunc(waiting, func(c client.Case) bool { return strings.Contains(w.read(c.ID).Explanation, `"`+s.Slug+`"`) })
			if i < 0 || waiting[i].Status != "for_person" && waiting[i].Status != "to_approve" {
				w.Fatalf("the desk %s has no case of %s among %+v", s.Desk, s.Slug, waiting)
			}
			w.refused(w.do("operator-1", w.read(waiting[i].ID), "claim", ""), http.StatusForbidden)
		}
	})
}

func TestSpecialistsOnOneEventRunApartAndClearWithTheRecord(t *testing.T) {
	scenario := func(w *world) {
		anomaly := declared("billing-anomaly")
		w.equal("runs", len(w.named(anomaly, w.partner, anomaly.Example).Runs), 2)
		c := w.want("billing_anomaly", "for_person")
		w.equal("codes and risk", []any{c.Codes, c.Risk}, []any{[]string{"CRITICAL", "TARIFF_CHANGE"}, "high"})
		w.says(c.Explanation, "gross_eur = 238, mean_eur = 145")
		w.says(w.germanPage("/inbox/cases/"+c.ID), "Die Rechnung weicht stark von früheren ab (gross_eur = 238", "Halten Sie die Rechnung an")
		w.equal("the guard's codes", w.want("billing_regulatory_guard", "for_person").Codes, []string{"PREISGARANTIE_VIOLATION"})

		w.Advance(time.Second)
		w.named(anomaly, w.partner, strings.Replace(anomaly.Example, "2026-12-31", "2026-08-31", 1))
		w.want("billing_regulatory_guard", "fixed_by_human_with_agent")
		w.want("billing_anomaly", "for_person")
	}
	run(t, scenario, onTheStack)
	onSharedStack(t, func(w *world, _ deployed) { scenario(w) })
}

// onTheStack are the specialists that a deployed stack has.
var onTheStack = employ("billing-anomaly", "billing-regulatory-guard", "gabi-gas")

func TestTheGasSpecialistDispatchesOnlyWithApproval(t *testing.T) {
	scenario := func(w *world) {
		gas := declared("gabi-gas")
		missing := strings.Replace(gas.Example, "9800000001102", w.partner, 1)
		w.named(gas, w.partner, missing)
		c := w.want("gabi_gas", "to_approve")
		w.says(last(c).Plan.Content, w.partner, "2026-09-01")
		w.equal("its window", last(c).ExpiresAt.Sub(c.OpenedAt).Round(time.Minute), 4*time.Hour)
		w.refused(w.decide("operator-1", last(c), true), http.StatusForbidden)
		w.equal("sent before the approval", w.dispatched(), 0)
		w.check(w.decide("admin", last(c), true))
		w.Await(func() error {
			if state := last(w.read(c.ID)).State; state != "executed" {
				return fmt.Errorf("the proposal is %s", state)
			}
			return nil
		})
		w.Advance(time.Second)
		w.named(gas, w.partner, strings.Replace(missing, "preliminary", "final", 1))
		w.want("gabi_gas", "resolved_by_counterpart")
		w.equal("sent", w.dispatched(), 1)
	}
	run(t, scenario, onTheStack)
	onSharedStack(t, func(w *world, _ deployed) { scenario(w) })
}

func (w *world) dispatched() int {
	sent, err := client.Get[json.RawMessage](w.ctx, w.Market(), "/sent")
	w.check(err)
	return strings.Count(string(sent), `"partner":"`+w.partner+`"`)
}

func TestASpecialistWakesAtItsThresholdAndEscalates(t *testing.T) {
	run(t, func(w *world) {
		alert := declared("deadline-alert")
		due := fmt.Sprintf(`"due_at": %q`, w.Now().Add(5*time.Hour).Format(time.RFC3339))
		w.named(alert, "P1", strings.Replace(alert.Example, `"family": "gpke_anmeldung"`, due, 1))
		w.Advance(59 * time.Minute)
		w.want("deadline_alert")
		w.Advance(time.Minute)
		c := w.want("deadline_alert", "for_person")
		w.equal("codes", c.Codes, []string{"WARNING"})
		w.Advance(4 * time.Hour)
		c = w.want("deadline_alert", "for_person")
		w.equal("codes, and whether it has escalated", []any{c.Codes, slices.Contains(steps(c), "escalated")}, []any{[]string{"BREACH"}, true})
	}, employ("deadline-alert"), func(c *app.Config) { c.Specialists["deadline-alert"]["warning_minutes"] = decimal.NewFromInt(240) })
}

func TestG11TheLatestRecordCountsInAnyOrder(t *testing.T) {
	run(t, func(w *world) {
		sperrd := declared("sperrd")
		at := func(minutes time.Duration, record string) {
			w.emit("de.sperr.updated", map[string]any{"order_id": "S1", "at": w.Now().Add(-minutes * time.Minute), "sperrauftrag": json.RawMessage(record)})
		}
		at(1, strings.Replace(sperrd.Example, `"fixed"`, `"cancelled": true, "fixed"`, 1))
		at(2, sperrd.Example)
		w.want("sperrd")
		at(0, sperrd.Example)
		w.want("sperrd", "for_person")
	}, employ("sperrd"))
}

func TestARecordReachesEverySpecialistOfItsKind(t *testing.T) {
	run(t, func(w *world) {
		w.named(declared("eeg"), "P1", declared("eeg-compliance").Example)
		w.want("eeg_compliance", "for_person")
	}, employ("eeg", "eeg-compliance"))
}

func TestG2MissingDataIsUnknownAndABadRecordIsRefused(t *testing.T) {
	run(t, func(w *world) {
		sperrd := declared("sperrd")
		w.named(sperrd, "S1", sperrd.Example)
		w.Advance(time.Second)
		w.named(sperrd, "S1", "")
		never := w.named(sperrd, "S2", "")
		w.want("sperrd", "for_person")
		w.says(w.want("check_unknown", "failed").Explanation, "no server is granted for get_sperrauftrag")

		for record, cause := range map[string]string{
			`{"date": "2026-10-13"}`:                                       "fixed",
			strings.Replace(sperrd.Example, "none", "soon", 1):             "iftsta",
			strings.Replace(sperrd.Example, "2026-10-13", "0026-10-13", 1): "date",
		} {
			_, err := w.name(sperrd, "S3", record)
			w.says(w.refused(err, http.StatusUnprocessableEntity).Detail, cause, "docs/specialists/sperrauftrag.json")
		}
		_, err := w.name(sperrd, "", sperrd.Example)
		w.says(w.refused(err, http.StatusUnprocessableEntity).Detail, "order_id")

		w.Advance(time.Second)
		w.named(sperrd, "S1", sperrd.Example)
		w.want("check_unknown", "failed")
		// The other record never comes, and is erased.
		subject := regexp.MustCompile(`sperrauftrag/\w+`).FindString(w.fetch("auditor", "/v1/runs/"+never.Runs[0]+"/journal"))
		w.erase("--subject", subject)
		w.want("check_unknown", "no_action_needed")
	}, employ("sperrd"), attested)
}

func TestTheCatalogHasEverySpecialistAndTheRosterOnlyTheActive(t *testing.T) {
	run(t, func(w *world) {
		page, err := client.Get[client.Page[client.Agent]](w.ctx, w.API("auditor"), "/v1/agents/catalog")
		w.check(err)
		w.equal("agents", len(page.Items), 35)
		w.says(w.command("auditor", 0, "agents", "--catalog"), "sperrd act 1 "+w.definition("sperrd").Digest[:12]+" get_sperrauftrag de.accounting.sperrauftrag", "gabi-gas off 0")
		w.says(w.inboxPage("auditor", "/inbox/agents/catalog", nil, http.StatusOK), "get_gas_day, request_allocation", "execute_werktage = 6", "unverified")
		w.equal("a dormant one on the roster", strings.Contains(w.inboxPage("auditor", "/inbox/agents", nil, http.StatusOK), "gabi-gas"), false)
	}, employ("sperrd"))
}

func TestAStackForOneRoleRefusesTheFunctionsOfAnother(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		f.role = "nb"
		w.says(fmt.Sprint(f.deploy(w.rig().config)), "KLAERFALL_ROLE=nb")
	})
}
