package evidence_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/report/evidence"
)

func TestADamagedBundleIsRefusedWithItsCause(t *testing.T) {
	s := newSite(t)
	replace := func(old, with string) func([]byte) []byte {
		return func(b []byte) []byte { return bytes.Replace(b, []byte(old), []byte(with), 1) }
	}
	half := func(b []byte) []byte { return b[:len(b)/2+7] }
	lastLine := func(b []byte) []byte { return b[:bytes.LastIndexByte(b[:len(b)-1], '\n')+1] }
	for _, c := range []struct {
		file   string
		damage func([]byte) []byte
		want   string
	}{
		{"records.jsonl", half, "damaged or cut off"},
		{"records.jsonl", lastLine, `record 5 of "case/3" is in the log, and is missing`},
		{"records.jsonl", replace("Approved", "Rejected"), `line 1: record 1 of "case/0": its payload was changed`},
		{"records.jsonl", replace(`{"header"`, `{"note":"x","header"`), "not in canonical form"},
		{"records.jsonl", func([]byte) []byte { return make([]byte, 5<<20) }, "longer than the limit"},
		{"leaves.jsonl", lastLine, "ends with leaf 26"},
		{"leaves.jsonl", replace(`"seq":`, `"seq":1`), "a leaf was changed"},
		{"certificates.jsonl", replace(`"test"`, `"best"`), "certified its signer"},
		{"checkpoint", replace("\n27\n", "\n26\n"), "none of the given keys has signed it"},
		{"checkpoint", lastLine, "no signed checkpoint"},
		{"manifest.json", half, "manifest.json is damaged"},
		{"manifest.json", replace(`"format":1`, `"format":2`), "upgrade"},
		{"manifest.json", replace(`"from":"2026-11-10`, `"from":"2026-11-01`), "is missing"},
		{"manifest.json", func([]byte) []byte { return make([]byte, 2<<20) }, "and the limit is"},
		{"report.html", replace("Approved", "Rejected"), "report.html is not the one"},
		{"report.html", nil, "report.html is missing"},
	} {
		bundle := s.export(period)
		if c.damage == nil {
			delete(bundle, c.file)
		} else {
			bundle[c.file].Data = c.damage(bundle[c.file].Data)
		}
		if _, err := evidence.Verify(bundle, trusting(s.key)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.file, err, c.want)
		}
	}
	if _, err := evidence.Verify(s.export(period), trusting(seeded(2))); err == nil || !strings.Contains(err.Error(), "not this deployment's") {
		t.Errorf("under a wrong key: %v", err)
	}
}

func TestABundleCannotClaimATimeThatItsLeavesDoNotReach(t *testing.T) {
	s := newSite(t)
	// Between two pages, so that no leaf in the bundle gives the lie away.
	bundle := s.export(evidence.Scope{From: morning.Add(19 * time.Minute), Until: period.Until})
	m := bundle["manifest.json"]
	if !bytes.Contains(m.Data, []byte(`"first_leaf":20`)) {
		t.Fatalf("the manifest is %s", m.Data)
	}
	late := s.export(evidence.Scope{From: morning.Add(13 * time.Minute), Until: period.Until})
	late["leaves.jsonl"], late["manifest.json"] = bundle["leaves.jsonl"], &fstest.MapFile{Data: bytes.Replace(m.Data, []byte("09:19"), []byte("09:13"), 1)}
	if _, err := evidence.Verify(late, trusting(s.key)); err == nil || !strings.Contains(err.Error(), "begins too late") {
		t.Errorf("got %v", err)
	}
}

func TestTheReportKeepsTextAsText(t *testing.T) {
	report := string(newSite(t).export(period)["report.html"].Data)
	if strings.Contains(report, "<script>") || !strings.Contains(report, "&lt;script&gt;Approved") {
		t.Errorf("the report is\n%s", report)
	}
}

// An auditor's bundle must verify for good. This one is from the demo.
func TestTheManualsBundleVerifies(t *testing.T) {
	const examples = "../../../docs/examples"
	text, err := os.ReadFile(filepath.Join(examples, "bundle.pem"))
	must(t, err)
	public, err := keys.ParsePublic(text)
	must(t, err)
	verdict, err := evidence.Verify(os.DirFS(filepath.Join(examples, "bundle")), evidence.Trust{Keys: public})
	if must(t, err); verdict.Records < 7 {
		t.Errorf("the verdict is %+v", verdict)
	}
}
