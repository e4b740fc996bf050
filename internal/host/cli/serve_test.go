package cli_test

import (
	"bufio"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func TestServeStartsFromTheSmallestConfiguration(t *testing.T) {
	const name = "klaerfall.yaml"
	path := filepath.Join(folder(t, map[string][]byte{
		name: []byte("self: [" + self + "]\nlisten: 127.0.0.1:0\noidc: {issuer: 'http://127.0.0.1:1', audience: klaerfall}\n"),
	}), name)
	output := bufio.NewReader(background(t, "serve", "--config", path))
	if warning, _ := output.ReadString('\n'); !strings.Contains(warning, "not attested") {
		t.Errorf("it begins with %q", warning)
	}
	line, _ := output.ReadString('\n')
	url := regexp.MustCompile(`http://\S+`).FindString(line)
	if health, err := client.Get[client.Health](t.Context(), &client.Client{URL: url}, "/health"); err != nil || health.Status != "ok" {
		t.Fatalf("got %+v and %v, after %q", health, err, line)
	}
	klaerfall(t, 2, "serve", "--config", path).complains("is in use")
}
