package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/notary"
	"github.com/klaerfall/klaerfall/internal/engine/rounds"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/auth"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/report/webhooks"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills/onboarding"
)

const problemType = "application/problem+json"

type problem struct{ client.Problem }

func problemf(status int, format string, args ...any) *problem {
	return &problem{client.Problem{Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...)}}
}

func (p *problem) GetStatus() int            { return p.Status }
func (p *problem) ContentType(string) string { return problemType }

func (p *problem) header() http.Header {
	switch p.Status {
	case http.StatusUnauthorized:
		return http.Header{"Www-Authenticate": {"Bearer"}}
	case http.StatusTooManyRequests:
		return http.Header{"Retry-After": {"1"}}
	case http.StatusServiceUnavailable:
		return http.Header{"Retry-After": {"2"}}
	}
	return http.Header{}
}

func (p *problem) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), p.header())
	w.Header().Set("Content-Type", problemType)
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // the caller has gone
}

// statuses holds the errors whose text is meant for the caller.
var statuses = []struct {
	err    error
	status int
}{
	{auth.ErrInvalid, http.StatusUnauthorized},
	{auth.ErrUnavailable, http.StatusServiceUnavailable},
	{webhooks.ErrUnverified, http.StatusUnauthorized},
	{notary.ErrUnattested, http.StatusConflict},
	{store.ErrErased, http.StatusGone},
	{store.ErrDamaged, http.StatusInternalServerError},
	{policy.ErrDenied, http.StatusForbidden},
	{store.ErrNotFound, http.StatusNotFound},
	{edifact.ErrTooLarge, http.StatusRequestEntityTooLarge},
	{admission.ErrUnusable, http.StatusUnprocessableEntity},
	{rounds.ErrParameters, http.StatusUnprocessableEntity},
	{decisions.ErrRuling, http.StatusUnprocessableEntity},
	{onboarding.ErrRuling, http.StatusUnprocessableEntity},
	{decisions.ErrPreview, http.StatusServiceUnavailable},
	{facts.ErrIncomplete, http.StatusServiceUnavailable},
}

func (s *Server) problem(ctx context.Context, err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if conflict, ok := errors.AsType[*decisions.Conflict](err); ok {
		p := problemf(http.StatusConflict, "%v", conflict)
		p.Reason = string(conflict.Reason)
		return p
	}
	if invalid, ok := errors.AsType[decisions.Invalid](err); ok {
		return problemf(http.StatusUnprocessableEntity, "%v", invalid)
	}
	for _, known := range statuses {
		if errors.Is(err, known.err) {
			return problemf(known.status, "%v", err)
		}
	}
	if errors.Is(err, table.ErrBusy) {
		return problemf(http.StatusTooManyRequests, "the store is busy, and nothing was changed; try again shortly")
	}
	if hungUp := ctx.Err() != nil && errors.Is(err, context.Canceled); !hungUp {
		s.Log.ErrorContext(ctx, "request failed", "error", err)
	}
	return problemf(http.StatusServiceUnavailable, "the request failed, and may or may not have taken effect; it is safe to repeat, and the server's log has the cause")
}

const maxDepth = 32

var errTooDeep = fmt.Errorf("the JSON is nested more than %d deep; flatten it", maxDepth)

// checkDepth leaves malformed JSON to the decoder that follows it.
func checkDepth(data []byte, allowed int) error {
	decoder := jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for decoder.StackDepth() <= allowed {
		if _, err := decoder.ReadToken(); err != nil {
			return nil //nolint:nilerr // the end, or not ours to report
		}
	}
	return errTooDeep
}

var shallowJSON = huma.Format{
	Marshal: huma.DefaultJSONFormat.Marshal,
	Unmarshal: func(data []byte, v any) error {
		if err := checkDepth(data, maxDepth); err != nil {
			return err
		}
		return json.Unmarshal(data, v)
	},
}
