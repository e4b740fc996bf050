// Package witness has checkpoints cosigned, by the protocol c2sp.org/tlog-witness.
package witness

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	cosign "github.com/transparency-dev/formats/note"
	"golang.org/x/mod/sumdb/note"
)

// ErrDisputed means that the witness remembers a history which the checkpoint does not continue.
var ErrDisputed = errors.New("it remembers another history")

// Behind is the size of the last tree that the witness has cosigned. Prove again from there.
type Behind uint64

func (b Behind) Error() string { return fmt.Sprintf("it has last seen %d records", uint64(b)) }

// A Witness is one server and its key.
type Witness struct {
	URL string
	Key note.Verifier
}

// ParseKey reads a witness's verifier key, for Ed25519 or ML-DSA-44.
func ParseKey(text string) (note.Verifier, error) {
	key, err := cosign.NewVerifierForCosignatureV1(strings.TrimSpace(text))
	if err != nil {
		return nil, fmt.Errorf("%.80q is no witness's key; copy it whole, in the form NAME+ID+KEY", text)
	}
	return key, nil
}

var client = &http.Client{Timeout: 10 * time.Second}

// Cosign submits a checkpoint with the proof that it continues the tree of size
// old, and returns the witness's signature line once that has been verified.
func (w Witness) Cosign(ctx context.Context, checkpoint string, old uint64, proof [][]byte) (string, error) {
	body := fmt.Appendf(nil, "old %d\n", old)
	for _, hash := range proof {
		body = append(base64.StdEncoding.AppendEncode(body, hash), '\n')
	}
	body = fmt.Appendf(body, "\n%s", checkpoint)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(w.URL, "/")+"/add-checkpoint", bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", fmt.Errorf("it cannot be reached: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	if err != nil {
		return "", fmt.Errorf("its answer broke off: %w", err)
	}

	switch response.StatusCode {
	case http.StatusOK:
		n, err := note.Open([]byte(checkpoint+string(answer)), note.VerifierList(w.Key))
		if err != nil {
			return "", errors.New("its answer is not signed with the configured key")
		}
		return fmt.Sprintf("— %s %s\n", n.Sigs[0].Name, n.Sigs[0].Base64), nil
	case http.StatusConflict:
		if size, err := strconv.ParseUint(strings.TrimSpace(string(answer)), 10, 64); err == nil && size != old {
			return "", Behind(size)
		}
		return "", ErrDisputed // the size is right, so the root is not
	case http.StatusUnprocessableEntity:
		return "", ErrDisputed
	case http.StatusNotFound, http.StatusForbidden:
		return "", errors.New("it does not know this log or its key; give its operator the verifier key that `klaerfall log` shows")
	}
	return "", fmt.Errorf("it answers with status %d", response.StatusCode)
}
