// Package vault wraps keys with the transit engine of Vault or OpenBao.
package vault

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/internal/wary"
)

// A Key is a [keys.Wrapper].
type Key struct {
	// Mount is the engine's URL, such as https://vault.example.com/v1/transit.
	Mount string
	Name  string
	Token string
}

var client = &http.Client{Timeout: 10 * time.Second, CheckRedirect: wary.NoRedirect}

type texts struct {
	Plaintext  []byte `json:"plaintext,omitempty"`
	Ciphertext string `json:"ciphertext,omitempty"`
}

// Wrap encrypts a key.
func (k Key) Wrap(ctx context.Context, key []byte) ([]byte, error) {
	out, err := k.call(ctx, "encrypt", texts{Plaintext: key})
	return []byte(out.Ciphertext), err
}

// Unwrap undoes Wrap.
func (k Key) Unwrap(ctx context.Context, wrapped []byte) ([]byte, error) {
	out, err := k.call(ctx, "decrypt", texts{Ciphertext: string(wrapped)})
	return out.Plaintext, err
}

func (k Key) call(ctx context.Context, operation string, in texts) (texts, error) {
	body, _ := json.Marshal(in) // bytes and a string
	address := strings.TrimSuffix(k.Mount, "/") + "/" + operation + "/" + url.PathEscape(k.Name)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return texts{}, err
	}
	request.Header.Set("X-Vault-Token", k.Token)
	response, err := client.Do(request)
	if err != nil {
		return texts{}, err
	}
	defer response.Body.Close()
	var out struct {
		Data   texts    `json:"data"`
		Errors []string `json:"errors"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&out)
	switch {
	case response.StatusCode != http.StatusOK:
		return texts{}, fmt.Errorf("the vault answers %s: %.300q", response.Status, out.Errors)
	case err != nil || out.Data.Plaintext == nil && out.Data.Ciphertext == "":
		return texts{}, errors.New("the answer is not that of a transit engine")
	}
	return out.Data, nil
}
