package ops_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/host/cloud/ops"
)

const (
	event  = `{"id":"x","source":"erp","detail-type":"mako.interchange","detail":{"id":"e-1"}}`
	poison = `{"id":"y","source":"erp","detail-type":"poison","detail":{}}`
	file   = `{"source":"aws.s3","detail":{"object":{"key":"in/a.edi"}}}`
	task   = `{"task":{"id":"T","kind":"execute","proposal":"c-1"}}`
	batch  = `{"requestContext":{"condition":"RetryAttemptsExhausted"},"DDBStreamBatchInfo":{"batchSize":3}}`
)

func failedOn(target, payload string) string {
	return fmt.Sprintf(`{"requestContext":{"functionArn":"%s:$LATEST","condition":"RetriesExhausted"},"requestPayload":%s,"responsePayload":{"errorMessage":"at first"}}`, target, payload)
}

var wake, execute = functionARN("WakeFunction"), functionARN("ExecuteFunction")

// A backlog is a stack whose functions succeed on all but poison.
type backlog struct {
	*cloud
	queues
	invoked []string
}

func newBacklog(t *testing.T) *backlog {
	t.Helper()
	b := &backlog{cloud: newCloud(t), queues: queues{}}
	on(b.cloud, b.attributes)
	on(b.cloud, b.receive)
	on(b.cloud, b.delete)
	on(b.cloud, b.changeVisibility)
	on(b.cloud, func(in *lambda.InvokeInput) (*lambda.InvokeOutput, error) {
		if in.InvocationType != "RequestResponse" {
			t.Errorf("an invocation is of the type %s", in.InvocationType)
		}
		b.invoked = append(b.invoked, fmt.Sprintf("%s %s", *in.FunctionName, in.Payload))
		if string(in.Payload) == poison {
			return &lambda.InvokeOutput{FunctionError: new("Unhandled"), Payload: []byte(`{"errorMessage":"still no id"}`)}, nil
		}
		return &lambda.InvokeOutput{}, nil
	})
	return b
}

func (b *backlog) addEveryShape() {
	b.add(delivery, "rule", event, "RULE_ARN", "r", "TARGET_ARN", wake, "ERROR_CODE", "NO_PERMISSIONS", "ERROR_MESSAGE", "denied")
	b.add(delivery, "timer", task, "SCHEDULE_ARN", "s", "TARGET_ARN", execute, "ERROR_CODE", "Throttled")
	b.add(delivery, "request", fmt.Sprintf(`{"FunctionName":%q,"InvocationType":"Event","Payload":%q}`, execute, task),
		"SCHEDULE_ARN", "s", "TARGET_ARN", "arn:aws:scheduler:::aws-sdk:lambda:invoke", "ERROR_CODE", "Throttled")
	b.add(handler, "function", failedOn(wake, file))
	b.add(handler, "aged", strings.Replace(failedOn(wake, event), `{"errorMessage":"at first"}`, "null", 1))
	b.add(handler, "stream-1", batch)
	b.add(handler, "stream-2", batch)
}

func same(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestListShowsEveryShapeAndChangesNothing(t *testing.T) {
	b := newBacklog(t)
	b.addEveryShape()
	before := b.left()
	pass, err := b.List(t.Context())
	must(t, err)
	var got []string
	for _, m := range pass.Messages {
		got = append(got, fmt.Sprintf("%s, %s: %s: %s", m.Queue, m.Origin, m.About, m.Reason))
		if m.Outcome != ops.Waiting || !m.Failed.Equal(now) {
			t.Errorf("got %+v", m)
		}
	}
	same(t, "listed", got,
		`delivery, rule: the event "e-1" of type "mako.interchange" from "erp": NO_PERMISSIONS: denied`,
		`delivery, timer: the task execute c-1: Throttled`,
		`delivery, timer: the task execute c-1: Throttled`,
		`handler, function: the file "in/a.edi": at first`,
		`handler, function: the event "e-1" of type "mako.interchange" from "erp": RetriesExhausted`,
		`handler, stream: a batch of 3 from the outbox: RetryAttemptsExhausted`,
		`handler, stream: a batch of 3 from the outbox: RetryAttemptsExhausted`)
	same(t, "left", b.left(), before...)
	same(t, "invoked", b.invoked)
}

func TestRedriveReplaysEveryShape(t *testing.T) {
	b := newBacklog(t)
	b.addEveryShape()
	pass, err := b.Redrive(t.Context())
	if err != nil || pass.Count(ops.Replayed) != 7 || pass.More {
		t.Errorf("got %+v and %v", pass, err)
	}
	same(t, "left", b.left())
	same(t, "invoked", slices.Sorted(slices.Values(b.invoked)),
		"kf-ExecuteFunction "+task, "kf-ExecuteFunction "+task, "kf-SweepFunction {}",
		"kf-WakeFunction "+event, "kf-WakeFunction "+event, "kf-WakeFunction "+file)
}

func TestWhatStillFailsStaysAndBlocksNothing(t *testing.T) {
	b := newBacklog(t)
	var bad []string
	for i := range 25 {
		bad = append(bad, fmt.Sprint("bad-", i))
		b.add(handler, bad[i], failedOn(wake, poison)).restless = i < 3
	}
	b.add(handler, "good", failedOn(wake, event))
	pass, err := b.Redrive(t.Context())
	if err != nil || pass.Count(ops.Failed) != 25 || pass.Messages[0].Reason != "still no id" || len(b.invoked) != 26 {
		t.Errorf("got %+v and %v after %d invocations", pass, err, len(b.invoked))
	}
	same(t, "left", b.left(), bad...)
}

func TestRedriveEndsWhileFailuresKeepComing(t *testing.T) {
	b := newBacklog(t)
	on(b.cloud, func(in *sqs.ReceiveMessageInput) (*sqs.ReceiveMessageOutput, error) {
		b.add(*in.QueueUrl, fmt.Sprint(*in.QueueUrl, len(b.queues[*in.QueueUrl])), failedOn(wake, poison))
		return b.receive(in)
	})
	if pass, err := b.Redrive(t.Context()); err != nil || !pass.More {
		t.Errorf("got More: %t and %v", pass.More, err)
	}
}

func TestNoMessageChoosesAnotherFunction(t *testing.T) {
	b := newBacklog(t)
	b.add(delivery, "other stack", event, "RULE_ARN", "r", "TARGET_ARN", wake+"2")
	b.add(delivery, "no target", failedOn(execute, task), "RULE_ARN", "r")
	b.add(delivery, "cut short", task, "SCHEDULE_ARN", "s", "TARGET_ARN", execute, "IS_PAYLOAD_TRUNCATED", "true")
	b.add(delivery, "no JSON", "{", "RULE_ARN", "r", "TARGET_ARN", wake)
	b.add(handler, "other account", failedOn(strings.Replace(wake, "1111", "9999", 1), event))
	b.add(handler, "other region", failedOn(strings.Replace(wake, "central", "west", 1), event))
	b.add(handler, "the API", failedOn(functionARN("ApiFunction"), event))
	b.add(handler, "stray", "hello")
	before := b.left()
	pass, err := b.Redrive(t.Context())
	must(t, err)
	if len(pass.Messages) != len(before) {
		t.Errorf("%d of %d messages are reported", len(pass.Messages), len(before))
	}
	for _, m := range pass.Messages {
		if m.Outcome != ops.Failed || !strings.HasPrefix(m.Reason, "it cannot be replayed: ") || !json.Valid(m.Payload) {
			t.Errorf("got %+v", m)
		}
	}
	same(t, "left", b.left(), before...)
	same(t, "invoked", b.invoked)
}

func TestDiscardDeletesOnlyWhatIsNamed(t *testing.T) {
	b := newBacklog(t)
	b.addEveryShape()
	b.add(handler, "held by another", batch).hidden = true
	pass, err := b.Discard(t.Context(), "rule", "aged", "nope")
	if err != nil || pass.Count(ops.Discarded) != 2 || !pass.More {
		t.Errorf("got %+v and %v", pass, err)
	}
	same(t, "left", b.left(), "timer", "request", "function", "stream-1", "stream-2", "held by another (hidden)")
	same(t, "invoked", b.invoked)
}

func TestTroubleLosesAndHidesNothing(t *testing.T) {
	for name, test := range map[string]struct {
		trouble func(b *backlog, interrupt func())
		says    string
		left    []string
	}{
		"no right to invoke": {
			func(b *backlog, _ func()) { refuse[lambda.InvokeInput](b.cloud, "AccessDeniedException", "") },
			"Lambda answered Invoke with AccessDeniedException", []string{"a", "b"},
		},
		"no right to delete": {
			func(b *backlog, _ func()) { refuse[sqs.DeleteMessageInput](b.cloud, "AccessDenied", "") },
			"to be deleted as replayed", []string{"a", "b"},
		},
		"one queue is unreadable": {func(b *backlog, _ func()) {
			on(b.cloud, func(in *sqs.ReceiveMessageInput) (*sqs.ReceiveMessageOutput, error) {
				if *in.QueueUrl == delivery {
					return nil, &types.QueueDoesNotExist{}
				}
				return b.receive(in)
			})
		}, "read the delivery queue", []string{"a"}},
		"an interrupt": {func(b *backlog, interrupt func()) {
			on(b.cloud, func(*lambda.InvokeInput) (*lambda.InvokeOutput, error) {
				interrupt()
				return nil, context.Canceled
			})
		}, "context canceled", []string{"a", "b"}},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			b := newBacklog(t)
			b.add(delivery, "a", event, "RULE_ARN", "r", "TARGET_ARN", wake)
			b.add(handler, "b", batch)
			test.trouble(b, interrupt)
			if pass, err := b.Redrive(ctx); !strings.Contains(fmt.Sprint(pass, err), test.says) {
				t.Errorf("got %+v and %v, want %q", pass, err, test.says)
			}
			same(t, "left", b.left(), test.left...)
		})
	}
}

func TestAnEncryptedEventIsNotReplayed(t *testing.T) {
	b := newBacklog(t)
	b.add(delivery, "sealed", `{"source":"aws.events","detail-type":"Encrypted Events","detail":{"encrypted-payload":"AgR4"}}`, "RULE_ARN", "r", "TARGET_ARN", wake)
	pass, err := b.Redrive(t.Context())
	if err != nil || !strings.Contains(fmt.Sprint(pass), "have its producer publish it again") {
		t.Errorf("got %+v and %v", pass, err)
	}
	same(t, "left", b.left(), "sealed")
	same(t, "invoked", b.invoked)
}
