// Package driver is what the drivers share: the way to a provider, what its
// failures mean, and the repairs without which it would refuse a request.
package driver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/internal/wary"
	"github.com/klaerfall/klaerfall/internal/port/model"
)

// MaxAnswerBytes is ours. It is many times the longest answer that is asked for.
const MaxAnswerBytes = 2 << 20

// A Line leads to one provider.
type Line struct {
	endpoint model.Endpoint
	client   *http.Client
}

// Transport returns one that gives up on connecting early, while that is still known
// to have cost nothing. As for a connector, HTTPS_PROXY applies: a proxy sees only a tunnel.
func Transport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		TLSHandshakeTimeout: 5 * time.Second,
		ForceAttemptHTTP2:   true,
	}
}

// Open checks the endpoint, and makes no call. It takes over the transport.
func Open(e model.Endpoint, transport *http.Transport) (*Line, error) {
	if err := check(e); err != nil {
		return nil, fmt.Errorf("the model %q: %w", e.Name, err)
	}
	// A kept connection that the other side has closed would leave a call in
	// doubt, and a handshake is short beside a model's answer.
	transport.DisableKeepAlives = true
	return &Line{e, &http.Client{Transport: transport, CheckRedirect: wary.NoRedirect}}, nil
}

// check never quotes the URL or the key, since either may hold a secret.
func check(e model.Endpoint) error {
	switch {
	case e.ID == "":
		return errors.New("the id is missing; give the model's name at its provider")
	case !wary.FitsHeader(e.Key):
		return errors.New("the key must be printable ASCII without spaces or line breaks")
	case e.Key != "" && e.Driver == model.Bedrock:
		return errors.New("the driver bedrock signs with AWS credentials; remove the key")
	case e.URL == "" && e.Key == "" && e.Driver != model.Bedrock:
		return errors.New("the provider needs a key; give one, or the URL of a server that needs none")
	case e.URL == "":
		return nil
	}
	_, err := wary.ParseURL(e.URL)
	return err
}

// A Call is the HTTP client for one use of an SDK. It sees what became of the
// request, which tells more than the SDK's error, and quotes nothing.
type Call struct {
	*Line
	begun   bool
	failure error
}

// Call returns a new one.
func (l *Line) Call() *Call { return &Call{Line: l} }

// Do gives the SDK no answer but a success that has been read to its end.
func (c *Call) Do(r *http.Request) (answer *http.Response, _ error) {
	c.begun = true
	answer, c.failure = c.exchange(r)
	return answer, c.failure
}

func (c *Call) exchange(r *http.Request) (*http.Response, error) {
	var connected atomic.Bool
	answer, err := c.client.Do(r.WithContext(httptrace.WithClientTrace(r.Context(), &httptrace.ClientTrace{ //nolint:gosec // the URL is the configuration's
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})))
	if err != nil {
		if err = errors.Unwrap(err); !connected.Load() { // without the URL
			return nil, unreached(r.URL.Host, err)
		}
		return nil, brokenOff(r.Context(), r.URL.Host)
	}
	defer answer.Body.Close()

	body, err := io.ReadAll(io.LimitReader(answer.Body, MaxAnswerBytes+1))
	switch {
	case answer.StatusCode/100 != 2:
		return nil, c.refusal(answer, body)
	case err != nil:
		return nil, brokenOff(r.Context(), r.URL.Host)
	case len(body) > MaxAnswerBytes:
		return nil, fmt.Errorf("the answer is longer than %d bytes; see that the server keeps to the limit on tokens", MaxAnswerBytes)
	}
	whole := *answer
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, nil
}
