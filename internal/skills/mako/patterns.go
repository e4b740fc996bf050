package mako

import (
	"context"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// SubjectPattern is one error code on one day, across all partners. Its id is such as Z29:2026-12-14.
const SubjectPattern = "pattern"

// patternCodes point at our own side if many partners give them at once.
var patternCodes = []Code{{Answer: "CONTRL", Code: "23"}, {Answer: "APERAK", Code: "Z29"}}

// A Rejecter is a partner with the first file that it rejected that day.
type Rejecter struct {
	Partner   string `json:"partner"`
	Reference string `json:"reference"`
}

// Rejecters returns those of a pattern, by MP-ID.
func Rejecters(ctx context.Context, r *facts.Reader, id string) ([]Rejecter, error) {
	return facts.Collect[Rejecter](ctx, r, facts.Range{Subject: facts.Subject{Type: SubjectPattern, ID: id}})
}

// rejectionShards is ours, and stored data depends on it. It keeps a burst of rejections from meeting on one item.
const rejectionShards = 8

func rejectionsOn(l Link) store.Shards { return store.Shards{Name: l.String(), Count: rejectionShards} }

// rejection emits where a rejection of a file of ours is found again: under its partner, and under its code.
func (f *folding) rejection(g *group) {
	if g.prefix != rejectedPrefix || !f.site.Ours(g.about.Sender) {
		return
	}
	f.emit(facts.Entry{
		Subject: facts.Subject{Type: "rejections", ID: rejectionsOn(g.about.Link).For(g.about.Reference)}, Auxiliary: true,
		Key: g.about.Reference, Value: Sent{g.about.Reference, f.e.Time},
	})
	for _, c := range patternCodes {
		has := func(v verdict) bool {
			return slices.ContainsFunc(v.Faults, func(fault edifact.Fault) bool { return fault.Code == c.Code })
		}
		if c.Answer == f.e.Interchange.Type && slices.ContainsFunc(g.verdicts, has) {
			subject := facts.Subject{Type: SubjectPattern, ID: c.Code + ":" + Day(f.e.Time)}
			f.emit(facts.Entry{Subject: subject, Key: g.about.Receiver, Value: Rejecter{g.about.Receiver, g.about.Reference}})
		}
	}
}

// EverRejected returns the files on a link that have had a rejection, with the time of the first.
func EverRejected(ctx context.Context, r *facts.Reader, l Link) (all []Sent, _ error) {
	for _, shard := range rejectionsOn(l).Partitions() {
		found, err := facts.Collect[Sent](ctx, r, facts.Range{Subject: facts.Subject{Type: "rejections", ID: shard}})
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}
