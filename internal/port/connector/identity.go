package connector

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// The headers that say which workload makes a call. They are absent if the deployment is not attested.
const (
	WorkloadHeader  = "Klaerfall-Workload"
	TimeHeader      = "Klaerfall-Time"
	SignatureHeader = "Klaerfall-Signature"
)

// A Voucher signs a message for the present moment, and returns the certificate of its key.
type Voucher func(ctx context.Context, message func(at time.Time) []byte) (certificate, signature []byte, _ error)

// Statement returns what is signed for a call. Its route is the part of the path after the base.
func Statement(method, route, key, seconds string, body []byte) []byte {
	return fmt.Appendf(nil, "klaerfall call\n%s\n%s\n%s\n%s\n%x\n", method, route, key, seconds, sha256.Sum256(body))
}

// Identify has every later call signed. It must come before the first.
func (c *Client) Identify(v Voucher) { c.vouch = v }

func (c call) identify(ctx context.Context, h http.Header, body []byte) error {
	if c.vouch == nil {
		return nil
	}
	certificate, signature, err := c.vouch(ctx, func(at time.Time) []byte {
		h.Set(TimeHeader, strconv.FormatInt(at.Unix(), 10))
		return Statement(c.method, c.route, c.key, h.Get(TimeHeader), body)
	})
	h.Set(WorkloadHeader, base64.StdEncoding.EncodeToString(certificate))
	h.Set(SignatureHeader, base64.StdEncoding.EncodeToString(signature))
	return err
}
