package cloudtest

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// Published is an event on the stack's bus.
type Published = events.EventBridgeEvent

// Publish puts a producer's event on the bus.
func (c *Cloud) Publish(source, detailType string, detail []byte) {
	c.PublishFrom(account, source, detailType, detail)
}

// PublishFrom does so for any account, as if the bus's policy had let it.
func (c *Cloud) PublishFrom(account, source, detailType string, detail []byte) {
	e := Published{Version: "0", ID: rand.Text(), AccountID: account, Source: source, DetailType: detailType, Time: c.Now(), Detail: detail}
	c.locked(func() {
		c.published = append(c.published, e)
		c.usage.Events += 1 + len(detail)/(64<<10)
	})
	c.route("BusRule", e)
}

// Published returns all that has been on the bus.
func (c *Cloud) Published() (all []Published) {
	c.locked(func() { all = slices.Clone(c.published) })
	return all
}

func (c *Cloud) route(rule string, e Published) {
	payload := c.encode(e)
	targets, err := c.Stack().targets(rule, payload)
	c.check(err)
	for _, name := range targets {
		c.invokeAsync(name, payload)
	}
}

func (c *Cloud) putEvents(in *eventbridge.PutEventsInput) (*eventbridge.PutEventsOutput, error) {
	if len(in.Entries) > 10 {
		return nil, Code("ValidationException")
	}
	for _, e := range in.Entries {
		c.Publish(*e.Source, *e.DetailType, []byte(*e.Detail))
	}
	return &eventbridge.PutEventsOutput{Entries: make([]types.PutEventsResultEntry, len(in.Entries))}, nil
}

type objectKey struct{ bucket, key, version string }

// Drop puts a file into the drop bucket. The event has its key escaped.
func (c *Cloud) Drop(key string, content []byte) {
	at := objectKey{c.Stack().Ref("DropBucket"), key, rand.Text()}
	c.locked(func() { c.objects[at] = content })
	c.route("DropRule", Published{
		Version: "0", ID: rand.Text(), AccountID: account, Source: "aws.s3", DetailType: "Object Created", Time: c.Now(),
		Detail: c.encode(map[string]json.RawMessage{
			"bucket": c.encode(map[string]string{"name": at.bucket}),
			"object": c.encode(map[string]any{"key": strings.ReplaceAll(url.QueryEscape(key), "%2F", "/"), "size": len(content), "version-id": at.version}),
		}),
	})
}

func (c *Cloud) putObject(in *s3.PutObjectInput) (*s3.PutObjectOutput, error) {
	content, err := io.ReadAll(in.Body)
	c.locked(func() { c.objects[objectKey{bucket: *in.Bucket, key: *in.Key}] = content })
	return &s3.PutObjectOutput{}, err
}

// Objects returns the content of all buckets.
func (c *Cloud) Objects() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(slices.Concat(slices.Collect(maps.Values(c.objects))...))
}

// LoseObjects deletes those whose keys begin with prefix.
func (c *Cloud) LoseObjects(prefix string) {
	c.locked(func() {
		maps.DeleteFunc(c.objects, func(k objectKey, _ []byte) bool { return strings.HasPrefix(k.key, prefix) })
	})
}

func (c *Cloud) listObjects(in *s3.ListObjectsV2Input) *s3.ListObjectsV2Output {
	out := &s3.ListObjectsV2Output{}
	c.locked(func() {
		for key := range c.objects {
			if key.bucket == *in.Bucket && strings.HasPrefix(key.key, *in.Prefix) {
				out.Contents = append(out.Contents, s3types.Object{Key: &key.key})
			}
		}
	})
	return out
}

func (c *Cloud) getObject(in *s3.GetObjectInput) (out *s3.GetObjectOutput, err error) {
	c.locked(func() {
		content, ok := c.objects[objectKey{*in.Bucket, *in.Key, aws.ToString(in.VersionId)}]
		if out = (&s3.GetObjectOutput{Body: io.NopCloser(bytes.NewReader(content))}); !ok {
			err = Refuse(&s3types.NoSuchKey{})
		}
	})
	return out, err
}
