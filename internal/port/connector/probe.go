package connector

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
)

// A Stage is where on the way to the market system a call has failed.
type Stage string

// The stages, in the order of a call.
const (
	AtProxy   Stage = "proxy"
	AtDNS     Stage = "dns"
	AtNetwork Stage = "network"
	AtTLS     Stage = "tls"
	AtToken   Stage = "token"
	AtService Stage = "service"
)

// A Fault is why [Client.Probe] has failed.
type Fault struct {
	Stage Stage `json:"stage"`
	// Cause and Remedy are clauses, with neither a capital nor a full stop.
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
}

func (f *Fault) Error() string { return f.Cause + "; " + f.Remedy }

// noInterchange is well-formed, so that no gateway turns it away before it has looked at the token.
const noInterchange = `{"sender":"0000000000000","receiver":"0000000000000","reference":"PROBE"}`

// Probe returns nil if the market system is reached and accepts the preview
// token, and otherwise a [*Fault]. It asks for the preview of an interchange that
// does not exist, so nothing is sent, and a refusal of the arguments is a success.
func (c *Client) Probe(ctx context.Context) (err error) {
	if c.previewToken == "" {
		return &Fault{AtToken, "there is no preview token", "give the one that the connector accepts for previews"}
	}
	for _, tool := range []string{ToolResend, ToolAcknowledge} {
		_, err = c.askPreview(ctx, tool, json.RawMessage(noInterchange))
		if answer, ok := errors.AsType[*statusError](err); !ok || answer.status != http.StatusNotFound {
			break
		}
	}
	if answer, ok := errors.AsType[*statusError](err); ok {
		return judgeAnswer(answer)
	}
	if err != nil {
		return judgeCall(err)
	}
	return nil
}

func judgeAnswer(answer *statusError) error {
	switch status := answer.status; {
	// A web server that misses a client certificate says 400 too, but with a page.
	case status == http.StatusUnprocessableEntity, status == http.StatusBadRequest && json.Valid(answer.body):
		return nil
	case status == http.StatusBadRequest:
		return &Fault{AtService, answer.Error(), "that is no answer of a connector, so see whether a gateway before it wants a client certificate"}
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return &Fault{AtToken, answer.Error(), "have the connector, and any gateway before it, accept the preview token"}
	case status == http.StatusNotFound:
		return &Fault{AtService, answer.Error(), "end the URL just before /tools, and have the connector answer 422 for an interchange that it does not know"}
	case status/100 == 3:
		return &Fault{AtService, answer.Error(), "give the URL that it redirects to, since no redirect is followed"}
	}
	return &Fault{AtService, answer.Error(), "look at the connector's log; it should answer 422 for an interchange that it does not know"}
}

func judgeCall(err error) error {
	call, ok := errors.AsType[*url.Error](err)
	if !ok {
		return &Fault{AtService, err.Error(), "see whether the URL is the connector's, and not that of a page for people"}
	}
	stage, remedy := locate(call, errors.Is(err, errUnreached))
	return &Fault{stage, excerpt(call.Err.Error()), remedy}
}

func locate(err *url.Error, unreached bool) (_ Stage, remedy string) {
	op, isOp := errors.AsType[*net.OpError](err)
	refusal, refused := errors.AsType[tunnelError](err)
	switch {
	case refused && refusal == http.StatusProxyAuthRequired:
		return AtProxy, "give the user and the password that the proxy accepts"
	case refused:
		return AtProxy, "have the proxy allow CONNECT to the connector's host and port, and see that it can reach them"
	case isOp && op.Op == "proxyconnect":
		return AtProxy, "check the proxy's URL, and that the firewall lets Klärfall reach it"
	case is[*net.DNSError](err):
		return AtDNS, "check the host in the URL, and that Klärfall asks a name server that knows it"
	case is[x509.HostnameError](err):
		return AtTLS, "use a host in the URL that the connector's certificate names"
	case is[x509.CertificateInvalidError](err):
		return AtTLS, "have the connector's certificate renewed or corrected"
	case is[*tls.CertificateVerificationError](err):
		return AtTLS, "put the authority that has issued the connector's certificate into the CA bundle"
	case errors.Is(err, http.ErrSchemeMismatch), is[tls.RecordHeaderError](err):
		return AtTLS, "check the port in the URL, since this one does not speak TLS"
	case isOp && op.Op == "remote error":
		return AtTLS, "give a client certificate that the connector trusts and that has not expired, and have it speak TLS 1.2 or later"
	case unreached:
		return AtNetwork, "check the host and port in the URL, that the connector runs, and the routes and firewalls on the way"
	case err.Timeout():
		return AtService, "check the routes and firewalls on the way, and look at the connector's log for what takes so long"
	}
	// In TLS 1.3 the refusal of a certificate comes after the handshake, and a reset may overtake it.
	return AtTLS, "the connection was closed without an answer, so see whether the connector wants another client certificate"
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// A tunnelError is the status with which a proxy has refused CONNECT.
type tunnelError int

func (e tunnelError) Error() string { return fmt.Sprintf("the proxy answered %d", int(e)) }

func tunnelled(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
	if answer.StatusCode != http.StatusOK {
		return tunnelError(answer.StatusCode)
	}
	return nil
}
