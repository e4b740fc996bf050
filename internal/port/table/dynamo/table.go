// Package dynamo keeps the table in DynamoDB.
//
// An item has these attributes. Their names are short because every write pays
// for them.
//
//	pk, sk      S  the key
//	v           N  the version
//	d           B  the data, unless it is empty or in z
//	z           B  the data, deflated, if it is long and that shortens it
//	c           S  a random stamp of the commit that wrote it
//	p1, s1 ...  S  the key in the global indexes index1 to index3, if it has one
package dynamo

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

// A Table is a [table.Table] in DynamoDB.
type Table struct {
	client *dynamodb.Client
	name   *string
	// apart, if set, holds the partitions that begin with prefix.
	apart  *string
	prefix string
	// backoff bounds the first pause between a commit's attempts, and then doubles.
	backoff time.Duration
}

var _ table.Table = (*Table)(nil)

// New returns the table called name, which must be laid out as [Create] does it.
// Reads use the client's retryer. Commits retry on their own terms.
func New(client *dynamodb.Client, name string) *Table {
	return &Table{client: client, name: &name, backoff: 25 * time.Millisecond}
}

// Apart keeps the partitions that begin with prefix in another table, which
// needs no indexes. A commit still happens whole or not at all.
func (t *Table) Apart(prefix, name string) *Table {
	t.prefix, t.apart = prefix, &name
	return t
}

func (t *Table) home(partition string) *string {
	if t.apart != nil && strings.HasPrefix(partition, t.prefix) {
		return t.apart
	}
	return t.name
}

// Create makes an on-demand table with its three indexes, and waits until it
// can be used.
func Create(ctx context.Context, client *dynamodb.Client, name string) error {
	in := &dynamodb.CreateTableInput{TableName: &name, BillingMode: types.BillingModePayPerRequest}
	for _, s := range schemas {
		in.AttributeDefinitions = append(in.AttributeDefinitions,
			types.AttributeDefinition{AttributeName: &s.partition, AttributeType: types.ScalarAttributeTypeS},
			types.AttributeDefinition{AttributeName: &s.sort, AttributeType: types.ScalarAttributeTypeS},
		)
		keys := []types.KeySchemaElement{
			{AttributeName: &s.partition, KeyType: types.KeyTypeHash},
			{AttributeName: &s.sort, KeyType: types.KeyTypeRange},
		}
		if s.index == nil {
			in.KeySchema = keys
			continue
		}
		in.GlobalSecondaryIndexes = append(in.GlobalSecondaryIndexes, types.GlobalSecondaryIndex{
			IndexName:  s.index,
			KeySchema:  keys,
			Projection: &types.Projection{ProjectionType: types.ProjectionTypeAll},
		})
	}
	out, err := client.CreateTable(ctx, in)
	if err != nil {
		return fmt.Errorf("create table %s: %w", name, err)
	}
	if out.TableDescription.TableStatus != types.TableStatusCreating {
		return nil
	}
	waiter := dynamodb.NewTableExistsWaiter(client, func(o *dynamodb.TableExistsWaiterOptions) { o.MinDelay = time.Second })
	if err := waiter.Wait(ctx, &dynamodb.DescribeTableInput{TableName: &name}, 5*time.Minute); err != nil {
		return fmt.Errorf("wait for table %s: %w", name, err)
	}
	return nil
}

// Get implements [table.Table].
func (t *Table) Get(ctx context.Context, key table.Key) (table.Item, error) {
	if err := table.ValidateKey(key); err != nil {
		return table.Item{}, err
	}
	stored, err := t.read(ctx, key)
	if err != nil {
		return table.Item{}, err
	}
	if len(stored) == 0 {
		return table.Item{Key: key}, nil
	}
	return decodeItem(stored)
}

func (t *Table) read(ctx context.Context, key table.Key) (attributes, error) {
	out, err := t.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: t.home(key.Partition), Key: encodeKey(key), ConsistentRead: aws.Bool(true)})
	if err != nil {
		return nil, fmt.Errorf("read item %q: %w", key, translate(err))
	}
	return out.Item, nil
}
