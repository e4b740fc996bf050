package cli_test

import (
	"testing"

	"github.com/klaerfall/klaerfall/internal/host/demo"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func TestPartnersAreImportedShownAndDeferred(t *testing.T) {
	const list, silent = "../../../docs/examples/partners.csv", "9900000001085"
	info := startDemo(t, demo.Options{})
	settledCase(t, info, "to_approve")
	klaerfall(t, 0, "partners", "--search", "musterstadt").prints("9900000001035 Stadtwerke Musterstadt Netz GmbH NB", "1 partner.")
	klaerfall(t, 0, "partners", "exchanges", "9900000001051").prints("sent UTILMD 55071", "partly_rejected Z10", "received PARTIN 37001")
	klaerfall(t, 0, "partners", "defer", silent, "--until", "31.12.2026", "--reason", "Umstellung").prints("up to and including 2026-12-31")

	t.Setenv("KLAERFALL_TOKEN", info.Tokens["admin"])
	klaerfall(t, 0, "partners", "preview", list).prints("2 new, 1 changed, 0 unchanged, 0 faulty", ".example -> clearing@nirgendwo.example")
	klaerfall(t, 2, "partners", "import", list).complains("--plan-hash")
	hash := decode[client.ImportPreview](klaerfall(t, 0, "partners", "preview", list, "--json")).PlanHash
	klaerfall(t, 0, "partners", "import", list, "--plan-hash", hash).prints("has stored 3 partners")
	klaerfall(t, 1, "partners", "import", list, "--plan-hash", hash).complains("preview it again")
	klaerfall(t, 0, "partners", "imports").prints("partners.csv 3")
	klaerfall(t, 0, "partners", silent).prints("email clearing@nirgendwo.example import", "overruled", "deferred until 2026-12-31 Umstellung")
	klaerfall(t, 0, "partners", "lift", silent).prints("can be written to again")
	if all := decode[client.Page[client.Partner]](klaerfall(t, 0, "partners", "--json")); len(all.Items) != 13 {
		t.Errorf("the directory has %d partners, want the 11 of the seed and 2 new ones", len(all.Items))
	}

	faulty := folder(t, map[string][]byte{"list.csv": []byte("MP-ID;Name\n9,90E+12;Netz\n" + partner + ";\x1b[2JNetz\n")})
	klaerfall(t, 1, "partners", "preview", faulty+"/list.csv").prints(`2 faulty - a spreadsheet has rounded the MP-ID to "9,90E+12"`).hasNoControls()
}
