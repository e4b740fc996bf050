package app

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/auth"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/witness"
)

// Attestation says what vouches for the record. docs/evidence.md explains each key.
type Attestation struct {
	Key       Secret    `yaml:"key"`
	Required  bool      `yaml:"required"`
	Witnesses []Witness `yaml:"witnesses"`
	// Quorum is by default more than half of them.
	Quorum int `yaml:"quorum"`
}

// A Witness cosigns checkpoints.
type Witness struct {
	URL string `yaml:"url"`
	Key string `yaml:"key"`
}

// Sealing names the key that guards content. Without one, that is the object key.
type Sealing struct {
	Key   Secret `yaml:"key"`
	Vault *Vault `yaml:"vault"`
}

// Vault names a key in a transit engine.
type Vault struct {
	URL   string `yaml:"url"`
	Key   string `yaml:"key"`
	Token Secret `yaml:"token"`
}

// Retention is a number of days. Zero means the default.
type Retention int

// These are ours. The least is longer than any check looks back by default.
const (
	defaultRetention Retention = 200
	leastRetention   Retention = 45
	forever          Retention = -1
)

// MarshalText is the inverse of UnmarshalText.
func (r Retention) MarshalText() ([]byte, error) {
	if r == forever {
		return []byte("forever"), nil
	}
	return fmt.Appendf(nil, "%dd", int(r)), nil
}

// UnmarshalText reads a time such as 200d.
func (r *Retention) UnmarshalText(text []byte) error {
	days, err := strconv.Atoi(strings.TrimSuffix(string(text), "d"))
	if *r = Retention(days); string(text) == "forever" {
		*r = forever
	} else if err != nil || *r < leastRetention || days > 36500 {
		return fmt.Errorf("write forever, or from %dd to 36500d, such as %dd", leastRetention, defaultRetention)
	}
	return nil
}

func (r Retention) duration() time.Duration {
	return max(0, time.Duration(cmp.Or(r, defaultRetention))*24*time.Hour)
}

func secure(address string) bool {
	u, err := url.Parse(address)
	return err == nil && auth.Secure(u) && u.User == nil
}

func (a *Attestation) witnesses() (all []witness.Witness, quorum int, _ error) {
	for _, w := range a.Witnesses {
		key, err := witness.ParseKey(w.Key)
		switch {
		case err != nil:
			return nil, 0, fmt.Errorf("attestation.witnesses: %w", err)
		case !secure(w.URL):
			return nil, 0, fmt.Errorf("attestation.witnesses: the url of %s must be https, and without /add-checkpoint", key.Name())
		case slices.ContainsFunc(all, func(other witness.Witness) bool { return other.Key.Name() == key.Name() }):
			return nil, 0, fmt.Errorf("attestation.witnesses: %s is listed twice; remove one", key.Name())
		}
		all = append(all, witness.Witness{URL: w.URL, Key: key})
	}
	if a.Quorum < 0 || a.Quorum > len(all) {
		return nil, 0, fmt.Errorf("attestation.quorum: there are %d witnesses; write a number up to that", len(all))
	}
	return all, cmp.Or(a.Quorum, min(len(all), len(all)/2+1)), nil
}

func (a *Attestation) check() error {
	_, _, err := a.witnesses()
	return err
}

// unmet returns why a deployment without a key must not start, if it must not.
func (a *Attestation) unmet() error {
	const remedy = "there is no signing key; name one in attestation.key, or on AWS in the parameter SigningKeyArn"
	switch {
	case a.Required:
		return errors.New("attestation.required: " + remedy)
	case len(a.Witnesses) > 0:
		return errors.New("attestation.witnesses: they have nothing to cosign, since " + remedy)
	}
	return nil
}

func (a *Attestation) complete(dir string) error {
	if a.Key == (Secret{}) {
		return a.unmet()
	}
	if err := a.Key.fetch("attestation.key", dir); err != nil {
		return err
	}
	if _, err := keys.ParsePrivate([]byte(a.Key.Value)); err != nil {
		return fmt.Errorf("attestation.key: %w", err)
	}
	return nil
}

func (s *Sealing) complete(dir string) error {
	switch v := s.Vault; {
	case v != nil && s.Key != Secret{}:
		return errors.New("sealing.vault: there is also sealing.key; remove one")
	case v != nil && (!secure(v.URL) || v.Key == ""):
		return errors.New("sealing.vault: it needs the engine's url, such as https://vault.example.com/v1/transit, and the name of a key")
	case v != nil:
		return v.Token.fetch("sealing.vault.token", dir)
	case s.Key == Secret{}:
		return nil
	}
	if err := s.Key.fetch("sealing.key", dir); err != nil {
		return err
	}
	if len(s.Key.Value) < 32 {
		return errors.New("sealing.key: it has fewer than 32 characters; make one with `openssl rand -base64 32`")
	}
	return nil
}
