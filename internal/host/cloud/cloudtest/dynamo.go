package cloudtest

import (
	"context"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/port/table/dynamo"
	"github.com/klaerfall/klaerfall/internal/port/table/dynamo/dynamotest"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

type item map[string]types.AttributeValue

func (i item) text(name string) string {
	if s, ok := i[name].(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func (i item) key() table.Key { return table.Key{Partition: i.text("pk"), Sort: i.text("sk")} }

// A database is minidyn, and a copy of its items for the stream and the meter.
type database struct {
	client *dynamodb.Client

	mu    sync.Mutex
	items map[table.Key]item
	// indexes answers for them while they lag.
	indexes *dynamodb.Client
}

const keyTable = "KeyTable"

func newDatabase(tb testing.TB) *database {
	d := &database{client: dynamotest.NewClient(tb), items: map[table.Key]item{}}
	if err := dynamo.Create(tb.Context(), d.client, keyTable); err != nil {
		tb.Fatal(err)
	}
	return d
}

// An action is one item's part of a write.
type action struct {
	name  string // as IAM has it
	table *string
	item  item
}

func actions(input any) (all []action) {
	switch in := input.(type) {
	case *dynamodb.GetItemInput:
		return []action{{"GetItem", in.TableName, in.Key}}
	case *dynamodb.PutItemInput:
		return []action{{"PutItem", in.TableName, maps.Clone(in.Item)}}
	case *dynamodb.DeleteItemInput:
		return []action{{"DeleteItem", in.TableName, in.Key}}
	case *dynamodb.TransactWriteItemsInput:
		for _, t := range in.TransactItems {
			switch {
			case t.Put != nil:
				all = append(all, action{"PutItem", t.Put.TableName, maps.Clone(t.Put.Item)})
			case t.Delete != nil:
				all = append(all, action{"DeleteItem", t.Delete.TableName, t.Delete.Key})
			default:
				all = append(all, action{"ConditionCheckItem", t.ConditionCheck.TableName, t.ConditionCheck.Key})
			}
		}
	}
	return all
}

func itemRequests(input any) (requests []Request) {
	if in, ok := input.(*dynamodb.QueryInput); ok {
		resource := arn("Table", *in.TableName)
		if in.IndexName != nil {
			resource += "/index/" + *in.IndexName
		}
		return []Request{{"dynamodb:Query", resource, map[string]string{LeadingKeys: item(in.ExpressionAttributeValues).text(":partition")}}}
	}
	for _, a := range actions(input) {
		requests = append(requests, Request{"dynamodb:" + a.name, arn("Table", *a.table), map[string]string{LeadingKeys: a.item.text("pk")}})
	}
	return requests
}

// Puts returns the keys of the items that a call puts.
func (call Call) Puts() (keys []table.Key) {
	for _, a := range actions(call.Input) {
		if a.name == "PutItem" {
			keys = append(keys, a.item.key())
		}
	}
	return keys
}

func (c *Cloud) getItem(ctx context.Context, in dynamodb.GetItemInput) (*dynamodb.GetItemOutput, error) {
	out, err := c.database.client.GetItem(ctx, &in)
	if err == nil {
		c.locked(func() { c.usage.ReadUnits += readUnits(*in.ConsistentRead, out.Item) })
	}
	return out, err
}

func (c *Cloud) query(ctx context.Context, in dynamodb.QueryInput) (*dynamodb.QueryOutput, error) {
	d := c.database
	d.mu.Lock()
	client := d.client
	if in.IndexName != nil && d.indexes != nil {
		client = d.indexes
	}
	d.mu.Unlock()
	out, err := client.Query(ctx, &in)
	if err == nil {
		c.locked(func() { c.usage.ReadUnits += readUnits(in.IndexName == nil, out.Items...) })
	}
	return out, err
}

func (c *Cloud) write(ctx context.Context, input any) (out any, err error) {
	d, all, factor := c.database, actions(input), 1
	d.mu.Lock()
	defer d.mu.Unlock()
	switch in := input.(type) {
	case *dynamodb.PutItemInput:
		out, err = d.client.PutItem(ctx, in)
	case *dynamodb.DeleteItemInput:
		out, err = d.client.DeleteItem(ctx, in)
	case *dynamodb.TransactWriteItemsInput:
		out, err = d.client.TransactWriteItems(ctx, in)
		factor = 2
	}

	units := 0
	for _, a := range all {
		key := a.item.key()
		before, after := d.items[key], d.items[key]
		switch {
		case err != nil: // a failed condition is paid for too
		case a.name == "PutItem":
			after, d.items[key] = a.item, a.item
			units += indexUnits(before, after)
			if *a.table != keyTable {
				c.record(before, after)
			}
		case a.name == "DeleteItem":
			delete(d.items, key)
			units += indexUnits(before, nil)
		}
		units += factor * max(1, kilobytes(before), kilobytes(after))
	}
	c.locked(func() { c.usage.WriteUnits += units })
	return out, err
}

// Keys returns those of all items.
func (c *Cloud) Keys() []table.Key {
	c.database.mu.Lock()
	defer c.database.mu.Unlock()
	return slices.Collect(maps.Keys(c.database.items))
}

// Lag has the indexes stand still until catchUp.
func (c *Cloud) Lag() (catchUp func()) {
	d := c.database
	d.mu.Lock()
	defer d.mu.Unlock()
	d.indexes = dynamotest.NewClient(c.tb)
	for _, stored := range d.items {
		_, err := d.indexes.PutItem(c.tb.Context(), &dynamodb.PutItemInput{TableName: new(dynamotest.TableName), Item: maps.Clone(stored)})
		c.check(err)
	}
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.indexes = nil
	}
}

// Bypass returns the table with an administrator's rights. Its writes reach the stream.
func (c *Cloud) Bypass() table.Table {
	all := Role{statements: []statement{{Effect: "Allow", Action: oneOrMore{"*"}, Resource: oneOrMore{"*"}}}}
	return dynamo.New(dynamodb.NewFromConfig(c.sdkConfig("", all)), dynamotest.TableName).Apart(store.KeyPrefix, keyTable)
}
