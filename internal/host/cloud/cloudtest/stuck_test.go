package cloudtest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/cloud/cloudtest"
	"github.com/klaerfall/klaerfall/internal/host/cloud/function"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

func TestAFunctionSignsTheCaseOfItsStuckWork(t *testing.T) {
	const key = "arn:aws:kms:eu-central-1:123456789012:key/signing"
	now := func() time.Time { return time.Date(2026, time.December, 14, 9, 0, 0, 0, time.UTC) }
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	root := t.TempDir()
	must(os.Mkdir(filepath.Join(root, "settings"), 0o700))
	must(os.WriteFile(filepath.Join(root, "settings", "default.yaml"), nil, 0o600))
	c := cloudtest.New(t, cloudtest.Config{Now: now, Secrets: map[string]string{"ObjectKey": "object", key: string(keys.Generate())}})
	must(c.Deploy(map[string]string{"Self": "9900000000011", "OidcIssuer": "http://127.0.0.1:1", "OidcAudience": "klaerfall", "SigningKeyArn": key}, root))

	// Each fails, since it is not due.
	for name, kind := range map[string]outbox.Kind{"wake": outbox.Run, "deadline": outbox.Timer, "execute": outbox.Post} {
		_, err := c.Invoke(name, canon.JSON(function.Message{Task: &outbox.Task{ID: name, Kind: kind, Due: now().Add(time.Hour)}, Again: true}))
		must(err)
	}

	signed := map[string]bool{}
	for _, at := range c.Keys() {
		if strings.HasPrefix(at.Partition, "journal#case/") {
			record, err := store.Read[journal.Record](t.Context(), &store.DB{Table: c.Bypass(), Clock: now}, at)
			must(err)
			signed[record.Value.Header.Writer] = record.Value.Signature.Certificate != ""
		}
	}
	equal(t, "who has signed", signed, map[string]bool{"wake": true, "deadline": true, "execute": true})
}
