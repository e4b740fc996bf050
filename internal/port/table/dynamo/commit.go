package dynamo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

const maxAttempts = 5

// Commit implements [table.Table].
//
// It does its own retrying, because it must know whether an attempt went
// unanswered. From then on a failed condition proves nothing: that attempt may
// be what changed the item.
func (t *Table) Commit(ctx context.Context, writes []table.Write) error {
	if err := table.ValidateCommit(writes); err != nil || len(writes) == 0 {
		return err
	}
	stamp := rand.Text()
	actions := make([]types.TransactWriteItem, len(writes))
	for i, w := range writes {
		actions[i] = t.action(w, stamp)
	}

	var (
		token string
		doubt error // the failure of an attempt that may have landed
		err   error
	)
	for attempt := 1; ; attempt++ {
		if doubt == nil {
			// Once in doubt the token stays, so that a transaction applies only once.
			token = rand.Text()
		}
		if err = translate(t.send(ctx, actions, token)); err == nil {
			return nil
		}
		unsettled := mayHaveLanded(err)
		if unsettled {
			doubt = err
		}
		worthRepeating := unsettled || errors.Is(err, table.ErrBusy)
		if !worthRepeating || attempt == maxAttempts || !t.pause(ctx, attempt) {
			break
		}
	}

	switch {
	case doubt == nil:
		return fmt.Errorf("commit: %w", err)
	case t.carriesStamp(ctx, writes, stamp):
		return nil
	default:
		return fmt.Errorf("the commit may or may not have landed: %w", doubt)
	}
}

// pause waits before the next attempt, and reports whether ctx still allows one.
func (t *Table) pause(ctx context.Context, attempt int) bool {
	select {
	case <-time.After(mathrand.N(t.backoff<<(attempt-1) + 1)): //nolint:gosec // Jitter needs no secrecy.
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// carriesStamp reports whether an item proves that the commit landed. The
// converse does not hold, as a later commit may have replaced them all.
func (t *Table) carriesStamp(ctx context.Context, writes []table.Write, stamp string) bool {
	for _, w := range writes {
		if w.Op != table.OpPut {
			continue
		}
		stored, err := t.read(ctx, w.Item.Key)
		if err != nil {
			return false
		}
		if textOf(stored[attrStamp]) == stamp {
			return true
		}
	}
	return false
}

func (t *Table) action(w table.Write, stamp string) types.TransactWriteItem {
	condition, values := "attribute_not_exists("+attrPartition+")", attributes(nil)
	if w.Item.Version > 0 {
		condition, values = attrVersion+" = :version", attributes{":version": number(w.Item.Version)}
	}
	switch home := t.home(w.Item.Key.Partition); w.Op {
	case table.OpPut:
		w.Item.Version++
		return types.TransactWriteItem{Put: &types.Put{
			TableName: home, Item: encodeItem(w.Item, stamp),
			ConditionExpression: &condition, ExpressionAttributeValues: values,
		}}
	case table.OpCheck:
		return types.TransactWriteItem{ConditionCheck: &types.ConditionCheck{
			TableName: home, Key: encodeKey(w.Item.Key),
			ConditionExpression: &condition, ExpressionAttributeValues: values,
		}}
	default:
		return types.TransactWriteItem{Delete: &types.Delete{TableName: home, Key: encodeKey(w.Item.Key)}}
	}
}

// send makes exactly one request. A lone put or delete goes without a
// transaction, at half the price.
func (t *Table) send(ctx context.Context, actions []types.TransactWriteItem, token string) (err error) {
	once := func(o *dynamodb.Options) { o.Retryer = aws.NopRetryer{} }
	switch first := actions[0]; {
	case len(actions) == 1 && first.Put != nil:
		_, err = t.client.PutItem(ctx, &dynamodb.PutItemInput{
			TableName: first.Put.TableName, Item: first.Put.Item,
			ConditionExpression: first.Put.ConditionExpression, ExpressionAttributeValues: first.Put.ExpressionAttributeValues,
		}, once)
	case len(actions) == 1 && first.Delete != nil:
		_, err = t.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{TableName: first.Delete.TableName, Key: first.Delete.Key}, once)
	default:
		_, err = t.client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: actions, ClientRequestToken: &token}, once)
	}
	return err
}
