package webhooks

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// tolerance is ours: how far a message's time may be off our clock.
const tolerance = 5 * time.Minute

// Keys are those of one webhook: two while one replaces the other.
type Keys []*standard.Webhook

// A Secret returns them when they are first needed, so that one which is missing stops nothing else.
type Secret func(context.Context) (Keys, error)

// ParseKeys reads keys that are separated by spaces or lines. Its error does not quote them.
func ParseKeys(text string) (keys Keys, _ error) {
	fields := strings.Fields(text)
	for _, field := range fields {
		raw, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(field, "whsec_"))
		if key, _ := standard.NewWebhookRaw(raw); err == nil && len(raw) >= 24 {
			keys = append(keys, key)
		}
	}
	if len(keys) != len(fields) || len(keys) == 0 || len(keys) > 2 {
		return nil, errors.New("it must hold one or two keys, each whsec_ and at least 24 bytes in base64; `openssl rand -base64 32` makes such bytes")
	}
	return keys, nil
}

// Sign sets the three headers, with a signature for each key.
func (ks Keys) Sign(h http.Header, id string, at time.Time, body []byte) (err error) {
	signatures := make([]string, len(ks))
	for i, key := range ks {
		if signatures[i], err = key.Sign(id, at, body); err != nil {
			return err
		}
	}
	h.Set(standard.HeaderWebhookID, id)
	h.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(at.Unix(), 10))
	h.Set(standard.HeaderWebhookSignature, strings.Join(signatures, " "))
	return nil
}

// ErrUnverified means that a message is not from the holder of a key, or not from now.
var ErrUnverified = errors.New("the webhook is refused")

// Verify returns a message's id and time, or an error that wraps [ErrUnverified].
func (ks Keys) Verify(h http.Header, body []byte, now time.Time) (id string, at time.Time, _ error) {
	if !slices.ContainsFunc(ks, func(key *standard.Webhook) bool { return key.VerifyIgnoringTimestamp(body, h) == nil }) {
		return "", at, fmt.Errorf("%w: no signature fits; sign webhook-id, webhook-timestamp and the body with this webhook's secret, as Standard Webhooks says", ErrUnverified)
	}
	seconds, _ := strconv.ParseInt(h.Get(standard.HeaderWebhookTimestamp), 10, 64) // the library has read it
	if at = time.Unix(seconds, 0); now.Sub(at).Abs() > tolerance {
		return "", at, fmt.Errorf("%w: its time is more than %.0f minutes off ours, so it may be a replay; sign each attempt anew, and check the clock", ErrUnverified, tolerance.Minutes())
	}
	return h.Get(standard.HeaderWebhookID), at, nil
}
