package merkle

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"strings"

	"github.com/transparency-dev/formats/log"
	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"
	"golang.org/x/mod/sumdb/note"

	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// VerifierKey spells a deployment's key as witnesses take it. Its name is the log's origin.
func VerifierKey(origin string, key ed25519.PublicKey) (string, error) {
	return note.NewEd25519VerifierKey(origin, key)
}

func verifier(origin string, key ed25519.PublicKey) (note.Verifier, error) {
	text, err := VerifierKey(origin, key)
	if err != nil {
		return nil, err
	}
	return note.NewVerifier(text)
}

type noteSigner struct {
	note.Verifier
	sign func([]byte) ([]byte, error)
}

func (s noteSigner) Sign(message []byte) ([]byte, error) { return s.sign(message) }

// Sign returns the tree's checkpoint, as c2sp.org/tlog-checkpoint has it.
func (t *Tree) Sign(ctx context.Context, origin string, signer keys.Signer) (string, error) {
	f, err := Resume(t.Size, t.Hashes)
	if err != nil {
		return "", err
	}
	public, err := signer.Public(ctx)
	if err != nil {
		return "", err
	}
	v, err := verifier(origin, public)
	if err != nil {
		return "", err
	}
	body := log.Checkpoint{Origin: origin, Size: t.Size, Hash: f.Root()}.Marshal()
	signed, err := note.Sign(&note.Note{Text: string(body)}, noteSigner{v, func(message []byte) ([]byte, error) { return signer.Sign(ctx, message) }})
	return string(signed), err
}

// ErrForked means that a tree does not continue an earlier checkpoint.
var ErrForked = errors.New("the log has forked")

// Continues returns an error that wraps [ErrForked] unless the tree begins with that of a checkpoint.
func (t *Tree) Continues(ctx context.Context, db *store.DB, checkpoint []byte) error {
	var old log.Checkpoint
	if _, err := old.Unmarshal(checkpoint); err != nil {
		return fmt.Errorf("%w: its last checkpoint cannot be read", ErrForked)
	}
	if old.Size > t.Size {
		return fmt.Errorf("%w: it has been signed with %d records, and now has %d", ErrForked, old.Size, t.Size)
	}
	hashes, err := Prove(ctx, db, old.Size, t.Size)
	if err != nil && !errors.Is(err, ErrBroken) {
		return err
	}
	f, broken := Resume(t.Size, t.Hashes)
	if err != nil || broken != nil || proof.VerifyConsistency(rfc6962.DefaultHasher, old.Size, t.Size, hashes, old.Hash, f.Root()) != nil {
		return fmt.Errorf("%w: its first %d records are not those that it has been signed with", ErrForked, old.Size)
	}
	return nil
}

// Open returns a checkpoint that one of the roots has signed, and the names of the witnesses that have cosigned it.
func Open(text []byte, roots []ed25519.PublicKey, witnesses []note.Verifier) (c log.Checkpoint, cosigners []string, _ error) {
	if _, err := c.Unmarshal(text); err != nil || !strings.Contains(string(text), "\n\n— ") {
		return c, nil, errors.New("it is no signed checkpoint")
	}
	signed := false
	for _, root := range roots {
		if v, err := verifier(c.Origin, root); err == nil {
			_, err = note.Open(text, note.VerifierList(v))
			signed = signed || err == nil
		}
	}
	if !signed {
		return c, nil, errors.New("none of the given keys has signed it; either the key is not this deployment's, or the checkpoint was changed")
	}
	for _, w := range witnesses {
		if _, err := note.Open(text, note.VerifierList(w)); err == nil {
			cosigners = append(cosigners, w.Name())
		}
	}
	return c, cosigners, nil
}
