package dynamo

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

// Query implements [table.Table].
//
// After goes into the key condition. It cannot be the ExclusiveStartKey, which
// on an index needs the item's table key as well.
func (t *Table) Query(ctx context.Context, q table.Query) (table.Page, error) {
	if err := table.ValidateQuery(q); err != nil {
		return table.Page{}, err
	}
	// A cursor outside the prefix lies either past all of its keys or before them.
	if q.After != "" && !strings.HasPrefix(q.After, q.Prefix) {
		if (q.After > q.Prefix) != q.Descending {
			return table.Page{}, nil
		}
		q.After = ""
	}

	in := t.queryInput(q)
	for {
		out, err := t.client.Query(ctx, in)
		if err != nil {
			return table.Page{}, fmt.Errorf("query %q: %w", q.Partition, translate(err))
		}
		page, err := decodePage(out, q)
		if err != nil || page.Next == "" || page.Next != q.After {
			return page, err
		}
		// Only items at the cursor came back, and Next would not advance.
		in.ExclusiveStartKey = out.LastEvaluatedKey
	}
}

func (t *Table) queryInput(q table.Query) *dynamodb.QueryInput {
	s := schemas[q.Index]
	condition, values := s.partition+" = :partition", attributes{":partition": text(q.Partition)}
	limit := min(q.Limit, math.MaxInt32-1)
	switch {
	case q.Prefix != "" && q.After != "":
		// DynamoDB allows one condition on the sort key, and its only range
		// includes the ends. So the item at the cursor is read again.
		from, to := q.After, lastWithPrefix(q.Prefix)
		if q.Descending {
			from, to = q.Prefix, q.After
		}
		condition += " AND " + s.sort + " BETWEEN :from AND :to"
		values[":from"], values[":to"] = text(from), text(to)
		limit++
	case q.Prefix != "":
		condition += " AND begins_with(" + s.sort + ", :prefix)"
		values[":prefix"] = text(q.Prefix)
	case q.After != "" && q.Descending:
		condition += " AND " + s.sort + " < :after"
		values[":after"] = text(q.After)
	case q.After != "":
		condition += " AND " + s.sort + " > :after"
		values[":after"] = text(q.After)
	}
	in := &dynamodb.QueryInput{
		TableName:                 t.home(q.Partition),
		IndexName:                 s.index,
		KeyConditionExpression:    &condition,
		ExpressionAttributeValues: values,
		ConsistentRead:            aws.Bool(q.Index == table.Primary),
		ScanIndexForward:          aws.Bool(!q.Descending),
	}
	if q.Limit > 0 {
		in.Limit = aws.Int32(int32(limit))
	}
	return in
}

// lastWithPrefix returns the greatest valid sort key that starts with prefix.
func lastWithPrefix(prefix string) string {
	greatestOfSize := [...]string{"", "\x7f", "\u07ff", "\uffff", "\U0010ffff"}
	room := table.MaxSortSize - len(prefix)
	return prefix + strings.Repeat(greatestOfSize[4], room/4) + greatestOfSize[room%4]
}

func decodePage(out *dynamodb.QueryOutput, q table.Query) (table.Page, error) {
	page := table.Page{Next: schemas[q.Index].keyOf(out.LastEvaluatedKey).Sort}
	size := 0 // once inflated, a page of DynamoDB's can be many of ours
	for _, stored := range out.Items {
		if n := len(page.Items); q.Limit > 0 && n == q.Limit || size >= table.PageSize {
			page.Next = page.Items[n-1].KeyIn(q.Index).Sort
			break
		}
		item, err := decodeItem(stored)
		if err != nil {
			return table.Page{}, err
		}
		if item.KeyIn(q.Index).Sort != q.After {
			page.Items, size = append(page.Items, item), size+len(item.Data)
		}
	}
	return page, nil
}
