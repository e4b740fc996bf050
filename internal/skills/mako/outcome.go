package mako

import (
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
)

// maxSummed is ours: the most transactions of a file that a listing waits for.
const maxSummed = 5000

// What can have become of a whole interchange, besides the results of one transaction.
const (
	PartlyRejected edifact.Result = "partly_rejected"
	Overdue        edifact.Result = "overdue"
	// Answered means that we had the market system answer, and have not seen what it said.
	Answered edifact.Result = "answered"
	Test     edifact.Result = "test"
	Unknown  edifact.Result = "unknown"
)

// An Outcome sums up the verdicts on an interchange.
type Outcome struct {
	Result             edifact.Result
	Accepted, Rejected int
	// Codes holds those of the rejections that stand.
	Codes []string
	// Due is when the answer that is still missing is owed.
	Due time.Time
}

// Outcome says what has become of the interchange itself, whatever was sent after it.
func (x *Exchange) Outcome(ctx context.Context) (Outcome, error) {
	switch {
	case x.Test:
		return Outcome{Result: Test}, nil
	case x.File == nil || x.File.Transactions > maxSummed:
		return Outcome{Result: Unknown}, nil
	}
	l, err := x.tally(ctx)
	if err != nil {
		return Outcome{}, err
	}
	results := map[edifact.Result]int{}
	for t, err := range x.transactions(ctx) {
		if err != nil {
			return Outcome{}, err
		}
		results[l.result(t)]++
	}
	o := Outcome{Result: Pending, Accepted: results[edifact.Accepted], Rejected: results[edifact.Rejected]}
	switch {
	case o.Rejected == x.File.Transactions:
		o.Result = edifact.Rejected
	case l.rejected.len > 0:
		o.Result = PartlyRejected
	case results[Pending] == 0:
		o.Result = edifact.Accepted
	case x.Acknowledged:
		o.Result = Answered
	default:
		if o.Due, err = l.due(ctx); l.overdue(o.Due) {
			o.Result = Overdue
		}
		return o, err
	}
	err = x.eachVerdict(ctx, rejectedPrefix, func(a Answer, v verdict) {
		for _, fault := range v.Faults {
			if l.stands(a, v) && len(o.Codes) < maxCodes && !slices.Contains(o.Codes, fault.Code) {
				o.Codes = append(o.Codes, fault.Code)
			}
		}
	})
	return o, err
}
