package watch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/files"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// gatewayLimit is the most that a stack's API takes.
const gatewayLimit = 4 << 20

var errForTheBucket = errors.New("the file is for the bucket")

// A Remote is the target behind an API.
type Remote struct {
	// API returns a client whose token is current.
	API    func(context.Context) (*client.Client, error)
	Source string
	// ReceivedAt, unless zero, is the time of receipt of every file.
	ReceivedAt time.Time
	// Drop, if set, puts a file that is too large for a stack's API into its bucket.
	Drop func(context.Context, files.File) error
	// Busy is told of each pause that the server asks for.
	Busy func(*client.Problem)
}

// Call makes a request, and repeats it for as long as the server is busy.
func (r *Remote) Call(ctx context.Context, request func(*client.Client) error) error {
	return client.Patiently(ctx, func() error {
		api, err := r.API(ctx)
		if err != nil {
			return err
		}
		return request(api)
	}, r.Busy)
}

// Deliver implements [Target].
func (r *Remote) Deliver(ctx context.Context, f files.File, arrivedAt time.Time) (a client.Admission, err error) {
	if r.Drop != nil {
		err := Read(f, func(content io.Reader) error {
			if _, err := io.CopyN(io.Discard, content, gatewayLimit+1); !errors.Is(err, io.EOF) {
				return errors.Join(err, errForTheBucket)
			}
			return nil
		})
		if errors.Is(err, errForTheBucket) {
			return a, r.Drop(ctx, f)
		}
	}
	err = r.Call(ctx, func(api *client.Client) error {
		return Read(f, func(content io.Reader) (err error) {
			a, err = api.Deliver(ctx, content, client.Delivery{Mail: files.IsMail(f.Name), Source: r.Source, ReceivedAt: r.ReceivedAt, ArrivedAt: arrivedAt})
			return err
		})
	})
	if p, ok := errors.AsType[*client.Problem](err); ok && (p.Status == http.StatusUnprocessableEntity || p.Status == http.StatusRequestEntityTooLarge) {
		return a, &Refusal{Cause: p.Error()}
	}
	return a, err
}

// Report implements [Target].
func (r *Remote) Report(ctx context.Context, report client.SourceReport) (terms client.SourceTerms, err error) {
	err = r.Call(ctx, func(api *client.Client) (err error) {
		terms, err = api.Report(ctx, r.Source, report)
		return err
	})
	return terms, err
}
