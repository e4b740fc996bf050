// Package attest makes what a process writes attributable to it. The process
// signs with a short-lived key of its own, which the deployment's key certifies.
package attest

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// These are ours. A key is valid a little before it is made, since a commit bears the time at which it began.
const (
	life     = time.Hour
	backdate = 5 * time.Minute
)

// A Certificate says whose key this is, and when.
type Certificate struct {
	Writer string            `json:"writer"`
	Public ed25519.PublicKey `json:"public"`
	From   time.Time         `json:"from"`
	Until  time.Time         `json:"until"`
	// Signature is that of the deployment's key.
	Signature []byte `json:"signature"`
}

// statement cannot pass for a checkpoint, whose first line has no space.
func (c *Certificate) statement() []byte {
	return fmt.Appendf(nil, "klaerfall workload\n%s\n%s\n%d\n%d\n", c.Writer, base64.StdEncoding.EncodeToString(c.Public), c.From.Unix(), c.Until.Unix())
}

// ID is how a signature names the certificate.
func (c *Certificate) ID() string { return canon.Sum(c.statement())[:32] }

// IssuedBy reports whether one of a deployment's keys has made the certificate.
func (c *Certificate) IssuedBy(roots []ed25519.PublicKey) bool {
	return slices.ContainsFunc(roots, func(root ed25519.PublicKey) bool { return ed25519.Verify(root, c.statement(), c.Signature) })
}

func (c *Certificate) covers(t time.Time) bool {
	return c.From.Unix() <= t.Unix() && t.Unix() < c.Until.Unix()
}

// Verify checks a signature that writer claims to have made at a time. See also [Certificate.IssuedBy].
func (c *Certificate) Verify(writer string, at time.Time, message, signature []byte) error {
	switch {
	case len(c.Public) != ed25519.PublicKeySize || !ed25519.Verify(c.Public, message, signature):
		return errors.New("its signature is false")
	case writer != c.Writer:
		return fmt.Errorf("it names the writer %.40q, and is signed by %.40q", writer, c.Writer)
	case !c.covers(at):
		return errors.New("it is dated outside the life of the key that has signed it")
	}
	return nil
}

func place(id string) table.Key { return table.Key{Partition: "workload#" + id, Sort: "certificate"} }

// Read returns a certificate, or nil.
func Read(ctx context.Context, db *store.DB, id string) (*Certificate, error) {
	doc, err := store.Read[Certificate](ctx, db, place(id))
	if err != nil || !doc.Exists() {
		return nil, err
	}
	return &doc.Value, nil
}

// A Workload signs as the writer of its DB. Its key never leaves memory. It is safe for concurrent use.
type Workload struct {
	DB   *store.DB
	Root keys.Signer

	mu      sync.Mutex
	current *identity
}

type identity struct {
	Certificate
	id  string
	key ed25519.PrivateKey
}

// Sign returns the id of a stored certificate, and a signature that is valid under it at that time.
func (w *Workload) Sign(ctx context.Context, at time.Time, message []byte) (id string, signature []byte, _ error) {
	me, err := w.identity(ctx, at)
	if err != nil {
		return "", nil, err
	}
	return me.id, ed25519.Sign(me.key, message), nil
}

// Vouch is Sign for a reader outside, who is given the certificate itself, as JSON.
func (w *Workload) Vouch(ctx context.Context, message func(at time.Time) []byte) (certificate, signature []byte, _ error) {
	now := w.DB.Now()
	me, err := w.identity(ctx, now)
	if err != nil {
		return nil, nil, err
	}
	return canon.JSON(me.Certificate), ed25519.Sign(me.key, message(now)), nil
}

func (w *Workload) identity(ctx context.Context, at time.Time) (*identity, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.current != nil && w.current.covers(at) {
		return w.current, nil
	}
	public, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	from := at.Add(-backdate).UTC().Truncate(time.Second)
	c := Certificate{Writer: w.DB.Writer, Public: public, From: from, Until: from.Add(life)}
	if c.Signature, err = w.Root.Sign(ctx, c.statement()); err != nil {
		return nil, err
	}
	err = w.DB.Update(ctx, func(tx *store.Tx) error {
		store.Add(tx, place(c.ID()), c)
		return nil
	})
	if err != nil {
		return nil, err
	}
	w.current = &identity{c, c.ID(), key}
	return w.current, nil
}
