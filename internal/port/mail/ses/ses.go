// Package ses sends mail through Amazon SES.
package ses

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	netmail "net/mail"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2/types"

	"github.com/klaerfall/klaerfall/internal/port/mail"
)

// IDHeader carries a message's ID, since SES writes the Message-ID itself.
const IDHeader = "X-Klaerfall-Id"

// A Sender is a [mail.Sender].
type Sender struct{ client *sesv2.Client }

// New returns a sender whose client never repeats a request, as that could send a mail twice.
func New(cfg aws.Config) *Sender {
	return &Sender{sesv2.NewFromConfig(cfg, func(o *sesv2.Options) { o.Retryer = aws.NopRetryer{} })}
}

// Send implements [mail.Sender].
func (s *Sender) Send(ctx context.Context, m mail.Message) error {
	if err := m.Validate(); err != nil {
		return fmt.Errorf("%w: %w", mail.ErrRefused, err)
	}
	message := &types.Message{Subject: text(m.Subject), Body: &types.Body{Text: text(m.Body)}}
	if m.ID != "" {
		message.Headers = []types.MessageHeader{{Name: new(IDHeader), Value: &m.ID}}
	}
	_, err := s.client.SendEmail(ctx, &sesv2.SendEmailInput{
		FromEmailAddress: new(encoded(m.From)),
		Destination:      &types.Destination{ToAddresses: []string{encoded(m.To)}},
		Content:          &types.EmailContent{Simple: message},
	})
	if meaning := meaningOf(err); meaning != nil {
		return fmt.Errorf("%w: %w", meaning, err)
	}
	return err
}

// encoded spells a display name in ASCII, which is all that SES takes in an address.
func encoded(address string) string {
	if a, err := netmail.ParseAddress(address); err == nil && a.Name != "" {
		return a.String()
	}
	return address
}

func text(s string) *types.Content { return &types.Content{Data: &s, Charset: new("UTF-8")} }

// meaningOf returns nil unless err proves that nothing was sent.
func meaningOf(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return mail.ErrNotSent
	}
	response, ok := errors.AsType[*awshttp.ResponseError](err)
	if !ok {
		return nil
	}
	_, overQuota := errors.AsType[*types.LimitExceededException](err)
	switch status := response.HTTPStatusCode(); {
	case overQuota || status == http.StatusTooManyRequests:
		return mail.ErrNotSent
	case status >= http.StatusBadRequest && status < http.StatusInternalServerError:
		return mail.ErrRefused
	}
	return nil
}
