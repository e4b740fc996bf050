// Package webhooks signs and verifies messages by Standard Webhooks, and
// delivers Klärfall's own events from the outbox. Those hold ids and no content.
package webhooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// pauses are ours: those between the attempts, which add up to about three days.
var pauses = []time.Duration{
	time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

// A redirect would turn the POST into a GET, whose 200 would pass for a delivery.
var client = &http.Client{Timeout: 15 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// A Receiver is a system that is told of events.
type Receiver struct {
	URL    string
	Events []string
	Secret Secret
}

// A Courier delivers each event at least once, or gives up and says so (G9).
type Courier struct {
	DB        *store.DB
	Receivers map[string]Receiver
}

// Takes reports whether any receiver wants events of a type.
func (c *Courier) Takes(eventType string) bool {
	for _, r := range c.Receivers {
		if slices.Contains(r.Events, eventType) {
			return true
		}
	}
	return false
}

// Deliver handles a task of the kind [outbox.Hook].
func (c *Courier) Deliver(ctx context.Context, task outbox.Task) error {
	if task.Channel == "" {
		return c.fanOut(ctx, task)
	}
	r, configured := c.Receivers[task.Channel]
	if !configured {
		return nil
	}
	e := task.Notices[0].CloudEvent(task.Time)
	failure := c.post(ctx, r, e)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return c.DB.Update(ctx, func(tx *store.Tx) error {
		trouble := cases.Trouble{Agent: cases.System, Kind: "webhook_given_up", Subject: facts.Subject{Type: "webhook", ID: task.Channel}, Since: task.Time}
		switch {
		case failure == nil:
			return nil
		case task.Attempt < len(pauses) && !errors.Is(failure, errGone):
			next := task
			next.ID, next.Due, next.Attempt = canon.ID(26, task.ID), tx.Now.Add(pauses[task.Attempt]).Truncate(time.Second), task.Attempt+1
			_, err := outbox.Join(ctx, tx, next)
			return err
		}
		return trouble.Report(ctx, tx, cases.SystemAuthor(), skill.Finding{
			Score:       60,
			Evidence:    canon.JSON(trouble.Subject),
			Summary:     fmt.Sprintf("The webhook %q has missed events", task.Channel),
			Explanation: fmt.Sprintf("The event %s is the first that was given up, at attempt %d: %.300v. Later events are still tried.", e.ID, task.Attempt+1, failure),
			Advice:      "Remove the cause, have the receiver read what it has missed from the API, and dismiss this case.",
		})
	})
}

// fanOut gives each event and receiver a task, so that one which fails holds up no other.
func (c *Courier) fanOut(ctx context.Context, task outbox.Task) (err error) {
	for name, r := range c.Receivers {
		for i, n := range task.Notices {
			if slices.Contains(r.Events, string(n.Type)) {
				err = errors.Join(err, outbox.Share(ctx, c.DB, outbox.Task{
					ID: canon.ID(26, task.ID, name, strconv.Itoa(i)), Kind: outbox.Hook, Due: task.Due,
					Channel: name, Time: task.Due, Notices: []event.Notice{n},
				}))
			}
		}
	}
	return err
}

var errGone = errors.New("it answers 410, and so wants no more")

func (c *Courier) post(ctx context.Context, r Receiver, e event.CloudEvent) error {
	keys, err := r.Secret(ctx)
	if err != nil {
		return err
	}
	body := canon.JSON(e)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	// The specification separates the id from the time by a full stop, and ours has some.
	if err := keys.Sign(request.Header, "msg_"+canon.ID(26, e.ID), c.DB.Now(), body); err != nil {
		return err
	}
	answer, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("it cannot be reached: %w", errors.Unwrap(err))
	}
	defer answer.Body.Close()
	switch status := answer.StatusCode; {
	case status == http.StatusGone:
		return errGone
	case status/100 != 2:
		return fmt.Errorf("it answers with status %d", status)
	}
	return nil
}
