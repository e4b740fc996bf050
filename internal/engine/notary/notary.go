// Package notary signs checkpoints of the log, and has witnesses cosign them.
//
// It never signs two that contradict each other. The last one is kept outside
// the table, and a tree that does not continue it is not signed but reported.
package notary

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/blob"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/port/witness"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/merkle"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// Every is ours: the time between two checkpoints, if there are new records.
const Every = 10 * time.Minute

// ErrUnattested means that the deployment has no key to sign with.
var ErrUnattested = errors.New("this deployment is not attested, so it has no log; docs/evidence.md says how to give it a key")

// A Notary is safe for concurrent use, also across processes.
type Notary struct {
	DB *store.DB
	// Signer is nil if the deployment is not attested.
	Signer keys.Signer
	// Register is outside the table.
	Register blob.Store
	// Tenant becomes part of the log's origin.
	Tenant    string
	Witnesses []witness.Witness
	Quorum    int
}

// A Book is what has been signed last.
type Book struct {
	Origin     string `json:"origin"`
	Checkpoint string `json:"checkpoint,omitempty"`
	Size       uint64 `json:"size,omitzero"`
	// Keys holds each key that has signed a checkpoint, the latest last.
	Keys []ed25519.PublicKey `json:"keys,omitempty"`
	// Fork says why nothing more is signed under this origin.
	Fork string `json:"fork,omitempty"`
	// Cosigned has an entry for each witness that has been asked, by its name.
	Cosigned map[string]Cosignature `json:"cosigned,omitempty"`
	// ShortSince is when checkpoints began to miss their quorum.
	ShortSince time.Time `json:"short_since,omitzero"`
}

var bookPlace = table.Key{Partition: "log#", Sort: "book"}

// Read returns the book, which is zero before the first checkpoint.
func (n *Notary) Read(ctx context.Context) (*Book, error) {
	doc, err := store.Read[Book](ctx, n.DB, bookPlace)
	if err != nil {
		return nil, err
	}
	return &doc.Value, nil
}

// Resume sets the timer.
func (n *Notary) Resume(ctx context.Context) error {
	if n.Signer == nil {
		return nil
	}
	return outbox.Recur(ctx, n.DB, outbox.Notarize, Every)
}

// Notarize is the handler of the timer. A witness that fails is no error of the task.
func (n *Notary) Notarize(ctx context.Context) error {
	if n.Signer == nil {
		return nil
	}
	done, err := n.sign(ctx, outbox.Shift/2)
	if err == nil && !done {
		return outbox.Continue(ctx, n.DB, outbox.Task{Kind: outbox.Notarize})
	}
	if err == nil {
		err = n.canvass(ctx)
	}
	if err != nil {
		return err
	}
	return n.Resume(ctx)
}

// Checkpoint signs one now, within the time of a request, and leaves the
// witnesses to a task. It reports false if records are left for another call.
func (n *Notary) Checkpoint(ctx context.Context) (done bool, _ error) {
	if n.Signer == nil {
		return false, ErrUnattested
	}
	done, err := n.sign(ctx, 10*time.Second)
	if err == nil && done && len(n.Witnesses) > 0 {
		err = outbox.Continue(ctx, n.DB, outbox.Task{Kind: outbox.Notarize})
	}
	return done, err
}

func (n *Notary) sign(ctx context.Context, patience time.Duration) (done bool, _ error) {
	done, err := merkle.Grow(ctx, n.DB, patience)
	if err != nil {
		return false, err
	}
	public, err := n.Signer.Public(ctx)
	if err != nil {
		return false, err
	}
	return done, n.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[Book](ctx, tx, bookPlace)
		if err != nil {
			return err
		}
		b := &doc.Value
		if b.Origin == "" {
			b.Origin = n.newOrigin()
		}
		// In this order, the tree is at least as new as the checkpoint.
		last, err := n.last(ctx, b)
		if err != nil || b.Fork != "" {
			return err
		}
		tree, err := merkle.Read(ctx, n.DB)
		if err == nil && last != nil {
			err = tree.Continues(ctx, n.DB, last)
		}
		if errors.Is(err, merkle.ErrForked) {
			b.Fork = err.Error()
			store.Save(tx, doc)
			return reportFork(ctx, tx, b)
		}
		rotated := len(b.Keys) == 0 || !public.Equal(b.Keys[len(b.Keys)-1])
		if err != nil || tree.Size == b.Size && !rotated {
			return err
		}
		if rotated {
			b.Keys = append(slices.DeleteFunc(b.Keys, func(k ed25519.PublicKey) bool { return k.Equal(public) }), public)
		}
		if b.Checkpoint, err = tree.Sign(ctx, b.Origin, n.Signer); err != nil {
			return err
		}
		b.Size = tree.Size
		store.Save(tx, doc)
		// Nobody sees it before the commit, so the register has whatever anyone has seen.
		return n.Register.Put(ctx, b.registered(), strings.NewReader(b.Checkpoint))
	})
}

func (n *Notary) newOrigin() string {
	return fmt.Sprintf("klaerfall/%s/%s", n.Tenant, strings.ToLower(rand.Text()[:10]))
}

func (b *Book) registered() string { return "register/checkpoints/" + canon.ID(26, b.Origin) }

// last returns the latest checkpoint under the book's origin, or nil.
func (n *Notary) last(ctx context.Context, b *Book) ([]byte, error) {
	content, err := n.Register.Open(ctx, b.registered())
	switch {
	case errors.Is(err, blob.ErrNotFound) && b.Checkpoint == "":
		return nil, nil
	case errors.Is(err, blob.ErrNotFound):
		return []byte(b.Checkpoint), nil
	case err != nil:
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

var forked = cases.Trouble{Agent: cases.System, Kind: "log_forked", Subject: facts.Subject{Type: "log", ID: "tree"}}

func reportFork(ctx context.Context, tx *store.Tx, b *Book) error {
	return forked.Report(ctx, tx, cases.SystemAuthor(), skill.Finding{
		Score:       95,
		Evidence:    canon.JSON(map[string]string{"origin": b.Origin}),
		Summary:     "The log no longer continues its last checkpoint",
		Explanation: fmt.Sprintf("No checkpoint is signed any more, since %s. After a restore, that is to be expected. Otherwise someone has changed the store.", b.Fork),
		Advice:      "Tell your auditors, and keep the bundles that they have. An administrator then begins a new log with `klaerfall resume`.",
	})
}

// Renew goes on under a new origin if the log has forked or a witness disputes it.
// It returns the two origins, which are empty if there was no need.
func (n *Notary) Renew(ctx context.Context, tx *store.Tx, author cases.Author) (was, is string, _ error) {
	doc, err := store.Get[Book](ctx, tx, bookPlace)
	if err != nil || doc.Value.Fork == "" && doc.Value.disputers() == nil {
		return "", "", err
	}
	was, is = doc.Value.Origin, n.newOrigin()
	doc.Value = Book{Origin: is, Keys: doc.Value.Keys}
	store.Save(tx, doc)
	how := fmt.Sprintf("The log goes on as %s, which the witnesses must be told.", is)
	return was, is, errors.Join(forked.Resolve(ctx, tx, author, how), disputed.Resolve(ctx, tx, author, how))
}
