package skill

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/record/canon"
)

// ErrLacking means that a check has not been told something that it needs.
// It is unknown until an event tells it, so trying again cannot help.
var ErrLacking = errors.New("data is missing")

// A Reading is one call of another system's read tool. It has a Result, which nobody vouches for, or else a Failure.
type Reading struct {
	Server    string          `json:"server"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	// Result is JSON. It is kept as text, since the canonical form would round its numbers.
	Result  string `json:"result,omitempty"`
	Failure string `json:"failure,omitempty"`
	// Refused says that the failure is about this call alone.
	Refused bool `json:"refused,omitzero"`
}

// A Reader calls a read tool, provided that some server has been granted for it.
type Reader func(ctx context.Context, tool string, arguments json.RawMessage) (_ Reading, granted bool)

// An Outage is a server's fault. It is one case, however many checks it makes unknown (G2).
type Outage struct{ Server, Cause string }

func (o *Outage) Error() string {
	return fmt.Sprintf("the server %s gives no usable answer: %s", o.Server, o.Cause)
}

// Read calls a read tool, and keeps the reading for the journal. Its error may be an [*Outage], or wrap [ErrLacking].
func (e *Env) Read(ctx context.Context, tool string, arguments any) (r Reading, _ error) {
	granted := false
	if e.Reader != nil {
		r, granted = e.Reader(ctx, tool, canon.JSON(arguments))
	}
	if !granted {
		return r, fmt.Errorf("%w: the event has no record, and no server is granted for %s", ErrLacking, tool)
	}
	switch e.Readings = append(e.Readings, r); {
	case r.Refused:
		return r, errors.New((&Outage{r.Server, r.Failure}).Error())
	case r.Failure != "":
		return r, &Outage{r.Server, r.Failure}
	}
	return r, nil
}
