package cli_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/host/demo"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const handler = "mako-exception-handler"

// withModels names a key that is not set, which egress must not need.
const withModels = `
extra_policies: [own.cedar]
models:
  planning: {driver: bedrock, id: eu.large, region: eu-central-1}
  reading: {driver: anthropic, id: small, key: {env: UNSET_KEY}}
agents:
  mako-exception-handler: {mode: planned, data_class: location}
`

func egressOf(t *testing.T, config, policies string) (result, map[string]client.Datum) {
	t.Helper()
	t.Chdir(folder(t, map[string][]byte{"k.yaml": []byte(config), "own.cedar": []byte(policies)}))
	data := map[string]client.Datum{}
	all := decode[client.Page[client.Egress]](klaerfall(t, 0, "egress", "--config", "k.yaml", "--json")).Items
	for _, d := range all[slices.IndexFunc(all, func(e client.Egress) bool { return e.Agent == handler })].Data {
		data[d.Name] = d
	}
	for _, name := range []string{"code", "object", "text", "text.numbers"} {
		if _, listed := data[name]; !listed {
			t.Fatalf("%s is not among the agent's data: %+v", name, data)
		}
	}
	return klaerfall(t, 0, "egress", "--config", "k.yaml"), data
}

func TestEgressPrintsPoliciesThatWork(t *testing.T) {
	printed, data := egressOf(t, withModels, "")
	printed.prints("mode planned, data class location", "eu.large through bedrock, at eu-central-1", "code market planning model",
		"object location nobody (1)", "(1) denied by policy", "the agent's data_class is location", `context.class == "partner_text"`)
	if numbers := data["text.numbers"]; numbers.Leaves || numbers.Policies != nil {
		t.Errorf("no permit can stand in for the agent's data class, got %+v", numbers)
	}

	printed, data = egressOf(t, withModels, strings.Join(data["text"].Policies, "\n"))
	printed.prints("text partner_text reading model", "object location nobody")
	printed, _ = egressOf(t, withModels, strings.Join(data["object"].Policies, "\n"))
	printed.prints("text partner_text nobody", "object location planning model")
}

func TestEgressSuggestsNoPermitThatCannotHelp(t *testing.T) {
	for reason, change := range map[string][2]string{
		"ours forbids model.send": {"", `@id("ours") forbid (principal, action == Action::"model.send", resource);`},
		"withholds market":        {"withhold: {market: models}", ""},
	} {
		_, data := egressOf(t, withModels+change[0], change[1])
		for _, d := range data {
			if d.Leaves || d.Policies != nil || !strings.Contains(d.Reason, reason) {
				t.Errorf("want %q, got %+v", reason, d)
			}
		}
	}
}

func TestEgressNamesAMistakeInTheConfiguration(t *testing.T) {
	t.Chdir(folder(t, map[string][]byte{"k.yaml": []byte("agents:\n  " + handler + ": {mode: planned}\n")}))
	klaerfall(t, 2, "egress", "--config", "k.yaml").complains(`there is no model "planning"`)
}

func TestTheCommandsForModelsWorkWithoutAny(t *testing.T) {
	info := startDemo(t, demo.Options{Empty: true})
	id, _ := rejectedCase(t, info)
	klaerfall(t, 0, "agents").prints("act_with_approval coded")
	klaerfall(t, 0, "egress").prints(handler+": mode coded", "Nothing goes to a model")
	klaerfall(t, 0, "egress", "--case", id).prints("would go to a model: the agent's mode is coded")
	klaerfall(t, 0, "budgets").prints("(deployment) 0 20000000 0.0000 - 0 %", "For 2026-12")
	klaerfall(t, 0, "memory").prints("No model keeps a note")
	klaerfall(t, 1, "forget", "nope").complains("not found")

	run := decode[client.Run](klaerfall(t, 0, "run", handler, "--json"))
	klaerfall(t, 0, "runs", run.ID).prints("Its record verifies")
	klaerfall(t, 0, "replay", run.ID).prints("Repeated the checks on", "No divergence")
	klaerfall(t, 2, "replay", "nope").complains("not found")
	klaerfall(t, 2, "replay", run.ID, "--token", info.Tokens["producer"]).complains("journal.read")
}
