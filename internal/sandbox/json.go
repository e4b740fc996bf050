package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/klaerfall/klaerfall/internal/port/connector"
)

const (
	maxRequestBytes = 1 << 20
	// maxArgumentBytes is more than any valid arguments need, and keeps a call's
	// entry small enough for any log.
	maxArgumentBytes = 32 << 10
)

// A refusal is the caller's fault, and certainly sent nothing.
type refusal struct {
	status int
	reason string
}

func (r *refusal) Error() string { return r.reason }

func refuse(status int, format string, args ...any) error {
	return &refusal{status: status, reason: fmt.Sprintf(format, args...)}
}

func unprocessable(format string, args ...any) error {
	return refuse(http.StatusUnprocessableEntity, format, args...)
}

// serve answers with the result of handle as JSON, or with its error as a problem.
func serve[T any](handle func(*http.Request) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result, err := handle(r)
		if err != nil {
			writeProblem(w, err)
			return
		}
		writeJSON(w, http.StatusOK, "application/json", result)
	})
}

// readJSON refuses unknown fields, so that a misspelt script is not taken for
// the default one.
func readJSON(r *http.Request, into any) error {
	body := json.NewDecoder(r.Body)
	body.DisallowUnknownFields()
	if err := body.Decode(into); err != nil {
		return refuse(http.StatusBadRequest, "the body is not the expected JSON: %v", err)
	}
	return nil
}

func writeProblem(w http.ResponseWriter, err error) {
	problem := problemOf(err)
	writeJSON(w, problem.Status, "application/problem+json", problem)
}

func problemOf(err error) connector.Problem {
	status := http.StatusInternalServerError
	if refused, ok := errors.AsType[*refusal](err); ok {
		status = refused.status
	}
	return connector.Problem{Title: http.StatusText(status), Status: status, Detail: err.Error()}
}

func writeJSON(w http.ResponseWriter, status int, contentType string, body any) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the caller has gone
}
