package deadline

import (
	"cmp"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
)

// A Sparte is a branch of the market. Each has its own rules for answering.
type Sparte string

// The two Sparten. Deadlines treat any other value as Strom.
const (
	Strom Sparte = "strom"
	Gas   Sparte = "gas"
)

// SparteOf returns the Sparte whose rules apply to an interchange, which is the
// receiver's. A GLN does not reveal one; then the content decides, then the
// sender, and Strom is assumed if nothing does. An answer follows the
// interchange that it answers, whose receiver is its sender.
func SparteOf(ic edifact.Interchange) Sparte {
	if edifact.IsAnswer(ic.Type) {
		ic.Sender, ic.Receiver = ic.Receiver, ic.Sender
	}
	return cmp.Or(sparteOfParty(ic.Receiver), sparteOfContent(ic), sparteOfParty(ic.Sender), Strom)
}

func sparteOfParty(p edifact.Party) Sparte {
	switch p.Qualifier {
	case "500":
		return Strom
	case "502":
		return Gas
	}
	return byPrefix(p.ID, "99", "98")
}

func sparteOfContent(ic edifact.Interchange) Sparte {
	for _, pid := range ic.PIDs {
		if s := byPrefix(pid, "55", "44"); s != "" {
			return s
		}
	}
	if ic.Type == "UTILMD" {
		return byPrefix(ic.Version, "S", "G")
	}
	return ""
}

func byPrefix(s, strom, gas string) Sparte {
	switch {
	case strings.HasPrefix(s, strom):
		return Strom
	case strings.HasPrefix(s, gas):
		return Gas
	}
	return ""
}
