package acceptance

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const (
	inboxURL = "https://klaerfall.example"
	// hookToken is the part of a webhook's URL that must stay secret.
	hookToken = "T0-secret-B0"
)

// A chat stands in for Slack and Teams.
type chat struct {
	url string

	mu       sync.Mutex
	messages []string
	// answer, if set, gives the status for a message. Only one answered with 200 is kept.
	answer func() int
}

func (w *world) newChat() *chat {
	c := &chat{}
	server := httptest.NewServer(c)
	w.Cleanup(server.Close)
	c.url = server.URL + "/" + hookToken
	return c
}

func (c *chat) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	c.mu.Lock()
	answer, status := c.answer, http.StatusOK
	c.mu.Unlock()
	switch {
	case err != nil || !json.Valid(body) || r.Header.Get("Content-Type") != "application/json":
		status = http.StatusBadRequest
	case answer != nil:
		status = answer()
	}
	if status == http.StatusOK {
		c.mu.Lock()
		c.messages = append(c.messages, string(body))
		c.mu.Unlock()
	}
	http.Error(w, r.URL.String(), status)
}

func (c *chat) answerWith(answer func() int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answer = answer
}

// take returns the messages since it was last called.
func (c *chat) take() (messages []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	messages, c.messages = c.messages, nil
	return messages
}

// channel is in English and for operators, unless a test changes that.
func (c *chat) channel(via string) app.Channel {
	return app.Channel{Via: via, Webhook: app.Secret{Value: c.url}, Desks: []string{"operator"}, Language: "en"}
}

func (w *world) notify(channels app.Channels, more ...option) {
	w.Restart(append(more, func(c *app.Config) { c.URL, c.Notices = inboxURL, channels })...)
	w.Settle() // a start has each channel set its timer
}

// hears wants exactly one new message, with all the parts.
func (w *world) hears(c *chat, parts ...string) string {
	w.Helper()
	w.Settle()
	messages := c.take()
	if len(messages) != 1 {
		w.Fatalf("got %d messages, want one with %q: %q", len(messages), parts, messages)
	}
	for _, part := range parts {
		w.contains("the message", messages[0], part)
	}
	return messages[0]
}

func (w *world) hearsNothing(c *chat) {
	w.Helper()
	w.Settle()
	w.equal("messages", c.take(), []string(nil))
}

// minutes lets each pass in turn, as timers that set others need.
func (w *world) minutes(n int) {
	for range n {
		w.Advance(time.Minute)
	}
}

func linkTo(c client.CaseDetail) string { return inboxURL + "/inbox/cases/" + c.ID }
