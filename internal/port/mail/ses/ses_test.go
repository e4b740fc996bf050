package ses_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/klaerfall/klaerfall/internal/port/mail"
	"github.com/klaerfall/klaerfall/internal/port/mail/ses"
)

var message = mail.Message{From: "mako@bkv.example", To: "mako@partner.example", Subject: "Rückfrage", Body: "Grüße", ID: "key-1"}

func serve(t *testing.T, status int, code string) (*ses.Sender, *[]string, *httptest.Server) {
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests = append(requests, string(body))
		w.Header().Set("X-Amzn-Errortype", code)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, "{}")
	}))
	t.Cleanup(server.Close)
	return ses.New(aws.Config{
		Region: "eu-central-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	}), &requests, server
}

func TestSend(t *testing.T) {
	sender, requests, _ := serve(t, http.StatusOK, "")
	if err := sender.Send(t.Context(), message); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{message.From, message.To, message.Subject, message.Body, message.ID} {
		if !strings.Contains((*requests)[0], want) {
			t.Errorf("the request lacks %q: %s", want, (*requests)[0])
		}
	}
}

func TestADisplayNameIsSentInASCII(t *testing.T) {
	sender, requests, _ := serve(t, http.StatusOK, "")
	named := message
	named.From, named.To = "Klärfall <mako@bkv.example>", "Müller <mako@partner.example>"
	if err := sender.Send(t.Context(), named); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"=?utf-8?q?Kl=C3=A4rfall?= ", message.From, "=?utf-8?q?M=C3=BCller?= ", message.To} {
		if !strings.Contains((*requests)[0], want) {
			t.Errorf("the request lacks %q: %s", want, (*requests)[0])
		}
	}
}

func TestAFailureSaysWhetherTheMailMayHaveGone(t *testing.T) {
	for _, c := range []struct {
		status           int
		code             string
		notSent, refused bool
	}{
		{http.StatusBadRequest, "MessageRejected", false, true},
		{http.StatusForbidden, "AccessDeniedException", false, true},
		{http.StatusBadRequest, "LimitExceededException", true, false},
		{http.StatusTooManyRequests, "TooManyRequestsException", true, false},
		{http.StatusServiceUnavailable, "ServiceUnavailable", false, false},
	} {
		sender, requests, _ := serve(t, c.status, c.code)
		err := sender.Send(t.Context(), message)
		if err == nil || errors.Is(err, mail.ErrNotSent) != c.notSent || errors.Is(err, mail.ErrRefused) != c.refused || len(*requests) != 1 {
			t.Errorf("%s: %v after %d requests", c.code, err, len(*requests))
		}
	}
}

func TestNothingIsSentWithoutAConnectionOrWithABrokenHeader(t *testing.T) {
	sender, requests, server := serve(t, http.StatusOK, "")
	forged := message
	forged.Subject += "\r\nBcc: other@partner.example"
	if err := sender.Send(t.Context(), forged); !errors.Is(err, mail.ErrRefused) || len(*requests) > 0 {
		t.Errorf("a subject of two lines: %v after %d requests", err, len(*requests))
	}
	server.Close()
	if err := sender.Send(t.Context(), message); !errors.Is(err, mail.ErrNotSent) {
		t.Errorf("no server: %v", err)
	}
}
