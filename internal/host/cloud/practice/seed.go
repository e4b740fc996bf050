package practice

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"golang.org/x/text/encoding/charmap"

	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/sandbox"
)

const (
	// source is the only one that the function's role may publish under.
	source = sandbox.Source
	// seedTime leaves enough of the function's timeout to tell CloudFormation of a failure.
	seedTime = 45 * time.Second
)

// deployed always gives the same id, so that an update replaces nothing.
func (i *instance) deployed(ctx context.Context, e cfn.Event) (id string, _ map[string]any, err error) {
	if e.RequestType != cfn.RequestCreate {
		return "seeded", nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, seedTime)
	defer cancel()
	headStart, err := time.ParseDuration(fmt.Sprint(e.ResourceProperties["HeadStart"]))
	if err == nil {
		err = i.seed(ctx, headStart)
	}
	return "seeded", nil, err
}

// seed publishes the morning, which in the bucket would count as received just
// now. A second call repeats the same events, and Klärfall takes each once.
//
// The bus keeps no order, and an old file that is checked before its answer is
// in has a case until it is. So the answers get a head start.
func (i *instance) seed(ctx context.Context, headStart time.Duration) error {
	if err := i.open(ctx); err != nil {
		return err
	}
	past, err := i.market.SeedPast(ctx, i.Var("KLAERFALL_SELF"))
	if err != nil {
		return err
	}
	if err := i.publish(ctx, past.Answers); err != nil {
		return err
	}
	select {
	case <-time.After(headStart):
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := i.publish(ctx, past.Files); err != nil {
		return err
	}
	return i.market.SeedAgents(ctx)
}

// A detail has no received_at, so the time in the file's UNB counts.
type detail struct {
	ID string `json:"id"`
	event.InterchangeData
}

func (i *instance) publish(ctx context.Context, files [][]byte) error {
	entries := make([]types.PutEventsRequestEntry, len(files))
	for n, file := range files {
		content, err := charmap.ISO8859_1.NewDecoder().Bytes(file)
		if err != nil {
			return err
		}
		text, err := json.Marshal(detail{digest(file), event.InterchangeData{Content: string(content)}})
		if err != nil {
			return err
		}
		entries[n] = types.PutEventsRequestEntry{
			Source: new(source), DetailType: new(event.TypeInterchange), Detail: new(string(text)),
		}
	}
	return i.bus.Put(ctx, entries)
}
