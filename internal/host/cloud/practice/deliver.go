package practice

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"github.com/klaerfall/klaerfall/internal/sandbox"
)

// deliver hands on every waiting file and event. The entry that queues
// a file is also the stream record that leads here, and Lambda repeats a record
// until this succeeds. So no file depends on the instance that queued it.
func (i *instance) deliver(ctx context.Context) error {
	if err := i.open(ctx); err != nil {
		return err
	}
	n, err := i.market.Flush(ctx, i.drop)
	if n > 0 {
		i.Log.InfoContext(ctx, "delivered", "files", n)
	}
	return err
}

// drop puts an event on the bus, and anything else into the drop bucket. It never
// replaces a file, since a repeat would arrive with a later time of receipt.
func (i *instance) drop(ctx context.Context, file []byte) error {
	ending := ".edi"
	switch sandbox.KindOf(file) {
	case sandbox.Event:
		var e sandbox.CloudEvent
		_ = json.Unmarshal(file, &e) // the market has written it
		return i.bus.Put(ctx, []types.PutEventsRequestEntry{{Source: &e.Source, DetailType: &e.Type, Detail: new(string(file))}})
	case sandbox.Mail:
		ending = ".eml"
	}
	_, err := i.s3.PutObject(ctx, &s3.PutObjectInput{
		Bucket: new(i.Var("KLAERFALL_DROP")), Key: new("practice/" + digest(file) + ending),
		Body: bytes.NewReader(file), IfNoneMatch: new("*"),
	})
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && refusal.ErrorCode() == "PreconditionFailed" {
		return nil
	}
	return err
}

// digest names a file. No two are alike, as each has a UNB reference of its own.
func digest(file []byte) string {
	sum := sha256.Sum256(file)
	return hex.EncodeToString(sum[:16])
}
