package rounds

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// maxReplayed is ours. It keeps the replay of a sweep within one request.
const maxReplayed = 1000

// A Replay says whether a run does again what its record says.
type Replay struct {
	Run *runs.Run
	// Repeated counts the steps of a consultation, or the subjects of a round.
	Repeated int
	// Skipped counts the subjects that give another result because their facts have changed since, or that are past the limit.
	Skipped     int
	Divergences []string
}

// Replay repeats a run at its recorded clock readings. It calls no model and no other system,
// and writes nothing unless the record does not verify. The run is then quarantined.
func (r *Rounds) Replay(ctx context.Context, id string) (*Replay, error) {
	run, records, err := counsel.Verified(ctx, r.DB, id)
	replay := &Replay{Run: run}
	switch {
	case errors.Is(err, counsel.ErrQuarantined):
		return replay, nil
	case err != nil:
		return nil, err
	case run.Trigger.Kind != runs.Consult:
		return replay, r.lookAgain(ctx, replay, records)
	}
	t, err := counsel.Transcribe(records)
	if err != nil {
		return nil, err
	}
	var departure string
	if replay.Repeated, departure = t.Replay(ctx); departure != "" {
		replay.Divergences = []string{departure}
	}
	return replay, nil
}

func (r *Rounds) lookAgain(ctx context.Context, replay *Replay, records []journal.Record) error {
	a, err := r.Agents.Get(replay.Run.Agent)
	if err != nil {
		return err
	}
	var readings []skill.Reading
	a = new(*a)
	a.Reader = func(_ context.Context, tool string, arguments json.RawMessage) (skill.Reading, bool) {
		i := slices.IndexFunc(readings, func(r skill.Reading) bool { return r.Tool == tool && bytes.Equal(r.Arguments, arguments) })
		if i < 0 {
			return skill.Reading{}, false
		}
		return readings[i], true
	}
	for _, record := range records {
		var p progress
		if record.Header.Kind == runs.ReadKind && !record.Payload.Erased {
			readings = nil
			if err := json.Unmarshal(record.Payload.Data, &readings); err != nil {
				return err
			}
		}
		if record.Header.Kind != "checked" {
			continue
		}
		if err := json.Unmarshal(record.Payload.Data, &p); err != nil {
			return err
		}
		for _, was := range p.Visited {
			if replay.Repeated+replay.Skipped >= maxReplayed {
				replay.Skipped++
				continue
			}
			look, err := a.Look(ctx, r.DB, was.Subject, cmp.Or(was.At, record.Header.Time))
			if err != nil {
				return err
			}
			replay.compare(was, look)
		}
	}
	return nil
}

// compare has today's facts. Of those that the round saw, only the versions are recorded.
func (r *Replay) compare(was checked, look *agents.Look) {
	var divergences []string
	is := results(look)
	for _, check := range slices.Sorted(maps.Keys(was.Checks)) {
		switch before, now := was.Checks[check], cmp.Or(is[check], "nothing"); {
		case before == now:
		case before == unknown, now == unknown, look.Read.Changed(was.Facts): // whether a source flowed is not among the facts
			r.Skipped++
			return
		default:
			divergences = append(divergences, fmt.Sprintf("On %s, the check %s gave %s and now gives %s.", was.Subject, check, before, now))
		}
	}
	r.Repeated, r.Divergences = r.Repeated+1, append(r.Divergences, divergences...)
}
