package counsel

import (
	"context"
	"errors"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// ErrQuarantined means that a run's record does not verify, or once did not. Use nothing from it.
var ErrQuarantined = errors.New("the run is quarantined")

// A Flaw is where a run's record is not as it was written.
type Flaw struct{ error }

// Records returns a run's records if they verify, and otherwise a [Flaw]. It writes nothing.
func Records(ctx context.Context, db *store.DB, run *runs.Run) ([]journal.Record, error) {
	records, err := journal.Read(ctx, db, runs.Chain(run.ID), run.Chain)
	if err == nil {
		err = journal.Verify(runs.Chain(run.ID), records, run.Chain)
	} else if !errors.Is(err, store.ErrDamaged) {
		return nil, err
	}
	if err != nil {
		return nil, Flaw{err}
	}
	return records, nil
}

// Verified returns a run of any kind with its records. If they do not verify, it
// quarantines the run. The error then wraps [ErrQuarantined], and comes with the run.
func Verified(ctx context.Context, db *store.DB, id string) (*runs.Run, []journal.Record, error) {
	run, err := runs.Read(ctx, db, id)
	if err != nil {
		return nil, nil, err
	}
	if run.Status != runs.Quarantined {
		records, err := Records(ctx, db, run)
		if _, flawed := errors.AsType[Flaw](err); !flawed {
			return run, records, err
		}
		if run, err = quarantine(ctx, db, id, err); err != nil {
			return nil, nil, err
		}
	}
	return run, nil, fmt.Errorf("%w: %s", ErrQuarantined, run.Note)
}

func quarantine(ctx context.Context, db *store.DB, id string, cause error) (run *runs.Run, err error) {
	err = db.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[runs.Run](ctx, tx, runs.Key(id))
		if err != nil {
			return err
		}
		if run = &doc.Value; run.Status == runs.Quarantined {
			return nil
		}
		if run.Status == runs.Running {
			run.EndedAt = tx.Now
		}
		// The chain is left as it was found. The case's own chain has the record.
		run.Status, run.Note = runs.Quarantined, fmt.Sprintf("Its record does not verify: %v.", cause)
		store.Save(tx, doc)
		trouble := cases.Trouble{Agent: cases.System, Kind: "run_quarantined", Subject: facts.Subject{Type: "run", ID: id}}
		return trouble.Report(ctx, tx, cases.SystemAuthor(), skill.Finding{
			Score:       90,
			Evidence:    canon.JSON(map[string]string{"run": id, "agent": run.Agent}),
			Summary:     fmt.Sprintf("The record of run %s does not verify", id),
			Explanation: fmt.Sprintf("The record is not as it was written: %v. The run does not go on, and no answer in it is used again.", cause),
			Advice:      "Find out who or what has changed the store, and compare it with a backup. Look at the cases that name this run before you approve them.",
		})
	})
	return run, err
}

func (o *Office) transcript(ctx context.Context, id string) (*Transcript, error) {
	_, records, err := Verified(ctx, o.DB, id)
	if err != nil {
		return nil, err
	}
	t, err := Transcribe(records)
	if errors.Is(err, store.ErrErased) {
		err = fmt.Errorf("%w: %w", ErrQuarantined, err) // it is of no more use than one that is
	}
	return t, err
}
