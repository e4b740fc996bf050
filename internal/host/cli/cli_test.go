package cli_test

import (
	"strings"
	"testing"
)

func TestAWrongCallExitsWith2AndSaysWhatToDo(t *testing.T) {
	t.Chdir(t.TempDir())
	const nowhere = " --url http://127.0.0.1:1 --token t"
	for call, want := range map[string]string{
		"chek":                                  "Did you mean this?\n\tcheck",
		"check":                                 "check PATH... --self MPID",
		"check .":                               "with --self and your MP-ID",
		"check . --self 123":                    "13 digits",
		"check . --slef " + self:                "see `klaerfall check --help`",
		"check . --now 12/01/26 --self " + self: `--now "12/01/26" is no time; write 2026-`,
		"check . --holiday 31.2.2026 --self " + self: "--holiday:",
		"calendar add 2026-02-30 --days=1":           "YYYY-MM-DD",
		"calendar add 2026-02-03":                    "give --days=N",
		"serve":                                      "--config FILE",
		"serve --config missing.yaml":                "missing.yaml",
		"demo --listen 0.0.0.0:0":                    "only a loopback address",
		"cases":                                      "--url or KLAERFALL_URL",
		"cases --url localhost:1":                    "write it in full",
		"cases --url http://127.0.0.1:1":             "--token or KLAERFALL_TOKEN",
		"cases" + nowhere:                            "Is it running",
		"cases --view all" + nowhere:                 "open, to_approve",
		"run a --subject b" + nowhere:                "TYPE/ID",
		"login":                                      "--url or KLAERFALL_URL",
		"login --url http://127.0.0.1:1":             "Is it running",
		"doctor":                                     "--stack NAME",
		"doctor --stack kf":                          "with AWS_REGION",
		"doctor --stack kf --url there":              "write it in full",
		"doctor --stack kf --profile nope":           "list-profiles",
		"doctor --stack kf --region eu-west-1":       "cannot read the stack kf in eu-west-1",
		"redrive --stack kf m-1":                     "go together",
		"redrive --stack kf --discard":               "go together",
		"redrive --list --discard m-1":               "either --list or --discard",
		"replay":                                     "replay RUN",
		"egress":                                     "--url or KLAERFALL_URL",
		"egress --config missing.yaml":               "missing.yaml",
		"egress --config k.yaml --case a":            "one or the other",
		"egress --case=" + nowhere:                   "--case is empty",
		"budgets --month 13" + nowhere:               "such as 2027-01",
		"settle a-1" + nowhere:                       "either --sent or --not-sent",
	} {
		t.Run(call, func(t *testing.T) { klaerfall(t, 2, strings.Fields(call)...).complains(want) })
	}
}

func TestCalendarAdd(t *testing.T) {
	for call, want := range map[string]string{
		"2026-12-23 --days=1":                      "2026-12-28",
		"28.12.2026 --days -1":                     "2026-12-23",
		"2026-11-02 --days=010":                    "2026-11-16",
		"2026-11-02 --days=1 --holiday 2026-11-03": "2026-11-04",
	} {
		if got := klaerfall(t, 0, strings.Fields("calendar add "+call)...).stdout; got != want+"\n" {
			t.Errorf("%s: got %q, want %s", call, got, want)
		}
	}
}

func TestAMistypedSubcommandIsAWrongCall(t *testing.T) {
	for _, family := range []string{"calendar", "connector", "policy", "settlement"} {
		t.Run(family, func(t *testing.T) {
			klaerfall(t, 2, family, "lnt").complains(`unknown command "lnt"`)
			klaerfall(t, 0, family).prints("Available Commands:")
		})
	}
}
