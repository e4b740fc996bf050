package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/google/renameio/v2/maybe"

	"github.com/klaerfall/klaerfall/internal/port/auth/demoissuer"
)

const (
	infoFile = "demo.json"
	envFile  = "env.sh"

	tokenLife = 30 * 24 * time.Hour
)

// people are the accounts that the sign-in page offers.
var people = []demoissuer.Account{
	{Name: "operator-1", Role: "operator", About: "Works on cases and approves proposals."},
	{Name: "operator-2", Role: "operator", About: "Gives the second approval where four eyes are needed."},
	{Name: "admin", Role: "admin", About: "Looks after agents and partners."},
	{Name: "auditor", Role: "auditor", About: "Reads everything and changes nothing."},
}

// Info is the content of demo.json.
type Info struct {
	URL       string            `json:"url"`
	MarketURL string            `json:"market_url"`
	Self      string            `json:"self"`
	Tokens    map[string]string `json:"tokens"`
	// PublicKey is the path of the file that bundles are verified with.
	PublicKey string `json:"public_key"`

	// Settle returns once the work that is due is done, and so is what follows
	// from the market's answers to it. Only [Options.Ready] is given one.
	Settle func(context.Context) error `json:"-"`
}

// publish writes demo.json last, because its presence means "ready".
func publish(dir string, s *settings, p *ports, issuer *demoissuer.Issuer, now time.Time) (Info, error) {
	info := Info{URL: url(p.api), MarketURL: url(p.market), Self: s.Self, Tokens: map[string]string{}}
	for _, account := range append([]demoissuer.Account{{Name: "producer", Role: "producer"}}, people...) {
		token, err := issuer.Token(account.Name, []string{account.Role}, now.Add(tokenLife))
		if err != nil {
			return info, err
		}
		info.Tokens[account.Name] = token
	}
	var err error
	if info.PublicKey, err = filepath.Abs(filepath.Join(dir, publicKeyFile)); err != nil {
		return info, err
	}
	program, err := os.Executable()
	if err != nil {
		return info, err
	}
	script := fmt.Sprintf("export KLAERFALL_URL=%s\nexport KLAERFALL_TOKEN=%s\nexport OPERATOR_2=%s\nexport ADMIN=%s\nexport MARKET_URL=%s\nexport PATH=%s:\"$PATH\"\n",
		shellescape.Quote(info.URL), info.Tokens["operator-1"], info.Tokens["operator-2"], info.Tokens["admin"], shellescape.Quote(info.MarketURL), shellescape.Quote(filepath.Dir(program)))
	if err := maybe.WriteFile(filepath.Join(dir, envFile), []byte(script), 0o600); err != nil {
		return info, err
	}
	return info, writeJSON(filepath.Join(dir, infoFile), info)
}

// Source returns the command that sets a shell up for the demo in dir.
func Source(dir string) string {
	path, _ := filepath.Abs(filepath.Join(dir, envFile)) // it has just been written there
	return ". " + shellescape.Quote(path)
}
