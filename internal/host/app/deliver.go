package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/report/backtest"
)

// Deliver handles one task. After nil the task can be removed; after an error
// it must be delivered again. It is safe to deliver a task twice, late, or at
// the same time as any other.
func (a *App) Deliver(ctx context.Context, task outbox.Task) error {
	var waited time.Duration
	if !task.Due.IsZero() {
		waited = a.DB.Now().Sub(task.Due)
	}
	if waited < 0 {
		return errors.New("the task is not due yet")
	}
	return a.backends.Probe.Task(ctx, task, waited, a.handle)
}

func (a *App) handle(ctx context.Context, task outbox.Task) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the handler crashed: %v", cause)
		}
	}()
	if !task.Kind.Custodial() && task.Kind != outbox.Fold {
		if err := a.Agents.Refresh(ctx); err != nil {
			return err
		}
	}
	switch task.Kind {
	case outbox.Reconsider:
		return a.rounds.Reconsider(ctx, task)
	case outbox.Reflect:
		return a.workshop.Reflect(ctx, task)
	case outbox.Backtest:
		return backtest.Run(ctx, a.workshop, task)
	case outbox.Fold:
		return a.Door.Fold(ctx, task.Event)
	case outbox.Run:
		return a.rounds.Run(ctx, task.Run)
	case outbox.Look:
		return a.rounds.Look(ctx, task)
	case outbox.Timer:
		return a.deadline(ctx, task)
	case outbox.Rouse:
		return a.rounds.Rouse(ctx, facts.ParseSubject(task.Subject))
	case outbox.Review:
		return a.rounds.Review(ctx, facts.ParseSubject(task.Subject))
	case outbox.Patrol:
		return a.Sources.Patrol(ctx, task.Source)
	case outbox.Cron:
		return a.rounds.Cron(ctx, task)
	case outbox.Consult:
		if task.Run != "" {
			return a.Counsel.Answer(ctx, task)
		}
		return a.Counsel.Consult(ctx, task.Agent)
	case outbox.Execute:
		return a.executor.Execute(ctx, task.Proposal)
	case outbox.Expire:
		return a.executor.Expire(ctx, task.Proposal)
	case outbox.Attend:
		return a.Desk.Attend(ctx, task.Case)
	case outbox.Muster:
		return a.Desk.Muster(ctx)
	case outbox.Notify:
		return a.notices.Queue(ctx, task.Records)
	case outbox.Post:
		return a.notices.Post(ctx, task.Channel)
	case outbox.BeatTimer, outbox.BeatQueue, outbox.BeatSend:
		return a.beats.Carry(ctx, task)
	case outbox.Notarize:
		return a.notary.Notarize(ctx)
	case outbox.Erase:
		if task.Erasure == "" {
			return a.eraser.Repeat(ctx)
		}
		return a.eraser.Execute(ctx, task.Erasure)
	case outbox.Retain:
		return a.eraser.Retain(ctx, task)
	case outbox.Hook:
		return a.courier.Deliver(ctx, task)
	case outbox.Release, outbox.Publish:
		return nil // they are the relay's, in a runtime that has one
	}
	return fmt.Errorf("this version does not know tasks of the kind %q; upgrade Klärfall", task.Kind)
}
