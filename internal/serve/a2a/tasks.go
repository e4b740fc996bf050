package a2a

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"time"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	strict "github.com/go-json-experiment/json"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// These numbers are ours. A message waits for its run no longer than fits API Gateway's 29 seconds.
const (
	maxRequest = 256 << 10
	patience   = 20 * time.Second
	pollEvery  = 250 * time.Millisecond
)

// Tasks serves JSON-RPC for one agent.
func (s Server) Tasks(w http.ResponseWriter, r *http.Request) {
	http.MaxBytesHandler(a2asrv.NewJSONRPCHandler(tasks{api: s.API(r), agent: r.PathValue("slug")}), maxRequest).ServeHTTP(w, r)
}

type tasks struct {
	unsupported
	api   *client.Client
	agent string
}

// SendMessage starts a run. The same message again gets the same one.
func (t tasks) SendMessage(ctx context.Context, r *sdk.SendMessageRequest) (sdk.SendMessageResult, error) {
	p, err := parameters(r.Message)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", sdk.ErrInvalidParams, err)
	}
	run, err := t.api.RunNow(ctx, t.agent, "a2a:"+url.QueryEscape(r.Message.ID), p)
	if err != nil {
		return nil, translate(err, sdk.ErrInvalidParams)
	}
	if r.Config != nil && r.Config.ReturnImmediately {
		return task(run), nil
	}
	for waited := time.Duration(0); run.Status == "running" && waited < patience; waited += pollEvery {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pollEvery):
		}
		if run, err = t.read(ctx, sdk.TaskID(run.ID)); err != nil {
			return nil, err
		}
	}
	return task(run), nil
}

// parameters come from a data part. No text is read, so none can instruct an agent.
func parameters(m *sdk.Message) (p client.Parameters, _ error) {
	switch {
	case m == nil || m.ID == "":
		return p, errors.New("give a message with a messageId")
	case m.TaskID != "":
		return p, errors.New("a run takes no further message; leave taskId out to start another")
	}
	for _, part := range m.Parts {
		if part == nil || part.Data() == nil {
			continue
		}
		text, err := json.Marshal(part.Data())
		if err != nil || strict.Unmarshal(text, &p, strict.RejectUnknownMembers(true)) != nil {
			return p, errors.New("a data part may hold subjects, each with type and id, or the date since")
		}
	}
	return p, nil
}

func (t tasks) GetTask(ctx context.Context, r *sdk.GetTaskRequest) (*sdk.Task, error) {
	run, err := t.read(ctx, r.ID)
	if err != nil {
		return nil, err
	}
	return task(run), nil
}

// CancelTask asks the run to stop, which it does before its next subject.
func (t tasks) CancelTask(ctx context.Context, r *sdk.CancelTaskRequest) (*sdk.Task, error) {
	run, err := t.read(ctx, r.ID)
	if err != nil {
		return nil, err
	}
	if run.Status != "running" {
		return nil, sdk.ErrTaskNotCancelable
	}
	if _, err := t.api.Do(ctx, http.MethodPost, runPath(r.ID)+"/cancel", nil, nil, &run); err != nil {
		return nil, translate(err, sdk.ErrTaskNotCancelable)
	}
	return task(run), nil
}

func runPath(id sdk.TaskID) string { return "/v1/runs/" + url.PathEscape(string(id)) }

func (t tasks) read(ctx context.Context, id sdk.TaskID) (client.Run, error) {
	run, err := client.Get[client.Run](ctx, t.api, runPath(id))
	switch {
	case err != nil:
		return run, translate(err, sdk.ErrTaskNotFound)
	case run.Agent != t.agent:
		return run, sdk.ErrTaskNotFound
	}
	return run, nil
}

// translate gives the API's refusal as one of A2A. theirs is that for any other fault of the caller's.
func translate(err, theirs error) error {
	switch p, ok := errors.AsType[*client.Problem](err); {
	case !ok || p.Status >= http.StatusInternalServerError || p.Status == http.StatusTooManyRequests:
		theirs = sdk.ErrServerError
	case p.Status == http.StatusForbidden:
		theirs = sdk.ErrUnauthorized
	}
	return fmt.Errorf("%w: %w", theirs, err)
}

// task calls a run completed only if every check has run on every subject (G2).
func task(run client.Run) *sdk.Task {
	t := &sdk.Task{ID: sdk.TaskID(run.ID), ContextID: run.ID, Status: sdk.TaskStatus{State: sdk.TaskStateFailed, Timestamp: &run.EndedAt}}
	switch {
	case run.Status == "running":
		t.Status = sdk.TaskStatus{State: sdk.TaskStateWorking, Timestamp: &run.StartedAt}
		return t
	case run.Status == "done" && run.Unknown == 0:
		t.Status.State = sdk.TaskStateCompleted
	case run.Status == "cancelled":
		t.Status.State = sdk.TaskStateCanceled
	case run.Status == "skipped":
		t.Status.State = sdk.TaskStateRejected
	}
	note := run.Note
	if run.Unknown > 0 {
		note += fmt.Sprintf(" On %d of them, a check could not run.", run.Unknown)
	}
	t.Status.Message = &sdk.Message{ID: run.ID + "-ended", TaskID: t.ID, ContextID: t.ContextID, Role: sdk.MessageRoleAgent, Parts: sdk.ContentParts{sdk.NewTextPart(note)}}
	t.Artifacts = []*sdk.Artifact{{ID: "run", Name: "run", Parts: sdk.ContentParts{sdk.NewDataPart(run)}}}
	return t
}

// unsupported refuses what the card does not offer.
type unsupported struct{}

func noStream(yield func(sdk.Event, error) bool) { yield(nil, sdk.ErrUnsupportedOperation) }

func (unsupported) ListTasks(context.Context, *sdk.ListTasksRequest) (*sdk.ListTasksResponse, error) {
	return nil, sdk.ErrUnsupportedOperation
}

func (unsupported) SubscribeToTask(context.Context, *sdk.SubscribeToTaskRequest) iter.Seq2[sdk.Event, error] {
	return noStream
}

func (unsupported) SendStreamingMessage(context.Context, *sdk.SendMessageRequest) iter.Seq2[sdk.Event, error] {
	return noStream
}

func (unsupported) GetTaskPushConfig(context.Context, *sdk.GetTaskPushConfigRequest) (*sdk.PushConfig, error) {
	return nil, sdk.ErrPushNotificationNotSupported
}

func (unsupported) ListTaskPushConfigs(context.Context, *sdk.ListTaskPushConfigRequest) (*sdk.ListTaskPushConfigResponse, error) {
	return nil, sdk.ErrPushNotificationNotSupported
}

func (unsupported) CreateTaskPushConfig(context.Context, *sdk.PushConfig) (*sdk.PushConfig, error) {
	return nil, sdk.ErrPushNotificationNotSupported
}

func (unsupported) DeleteTaskPushConfig(context.Context, *sdk.DeleteTaskPushConfigRequest) error {
	return sdk.ErrPushNotificationNotSupported
}

func (unsupported) GetExtendedAgentCard(context.Context, *sdk.GetExtendedAgentCardRequest) (*sdk.AgentCard, error) {
	return nil, sdk.ErrExtendedCardNotConfigured
}
