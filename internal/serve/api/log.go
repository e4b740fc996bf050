package api

import (
	"context"
	"net/http"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/restore"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/merkle"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/report/evidence"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

type recordsInput struct {
	Chain  string    `query:"chain" maxLength:"200" example:"deployment" doc:"Without one, all records of the period."`
	From   time.Time `query:"from"`
	Until  time.Time `query:"until"`
	Cursor string    `query:"cursor" maxLength:"256"`
}

type leavesInput struct {
	Leaf  int64     `query:"leaf" minimum:"0" doc:"The number of a leaf on the page."`
	Since time.Time `query:"since" doc:"In place of leaf: the last page that began before this time."`
}

func (s *Server) logRoutes() {
	source := evidence.Table{DB: s.DB}
	route(s, "GET /v1/log", policy.ReadJournal, operation("get-log", "Read the last checkpoint, its keys and its witnesses"),
		func(ctx context.Context, _ policy.Principal, _ *struct{}) (*body[client.Log], error) {
			return answer(s.log(ctx))
		})
	route(s, "POST /v1/log/checkpoints", policy.ReadJournal, operation("take-checkpoint", "Add the newest records to the log, and sign it"),
		func(ctx context.Context, _ policy.Principal, _ *struct{}) (*body[client.Log], error) {
			done, err := s.Notary.Checkpoint(ctx)
			if err != nil {
				return nil, err
			}
			view, err := s.log(ctx)
			view.Behind = !done
			return answer(view, err)
		})
	route(s, "GET /v1/log/records", policy.ReadJournal, operation("list-records", "List the records of a chain or a period, as they are stored"),
		func(ctx context.Context, _ policy.Principal, in *recordsInput) (*body[evidence.Excerpt], error) {
			if in.Chain == "" && !in.From.Before(in.Until) {
				return nil, problemf(http.StatusUnprocessableEntity, "name a chain, or a period whose from is before its until")
			}
			return answer(source.Records(ctx, evidence.Query(*in)))
		})
	route(s, "GET /v1/log/leaves", policy.ReadJournal, operation("get-leaves", "Read a page of the log's leaves"),
		func(ctx context.Context, _ policy.Principal, in *leavesInput) (*body[merkle.Page], error) {
			return answer(source.Leaves(ctx, uint64(in.Leaf), in.Since))
		})
	route(s, "POST /v1/resume", policy.Resume, operation("resume", "Release sending after a restore, and begin a new log after a fork"), s.resume)
}

func (s *Server) log(ctx context.Context) (client.Log, error) {
	view := client.Log{Attested: s.Notary.Signer != nil, Quorum: s.Notary.Quorum, Witnesses: []client.Witness{}}
	tree, err := merkle.Read(ctx, s.DB)
	if err != nil {
		return view, err
	}
	b, err := s.Notary.Read(ctx)
	if err != nil {
		return view, err
	}
	view.Origin, view.Size, view.Fork, view.LookedAt = b.Origin, b.Size, b.Fork, tree.Looked
	view.Checkpoint, view.Cosigners = b.Signed()
	for _, key := range b.Keys {
		view.PublicKeys += string(keys.EncodePublic(key))
		view.VerifierKey, err = merkle.VerifierKey(b.Origin, key)
	}
	for _, w := range s.Notary.Witnesses {
		c := b.Cosigned[w.Key.Name()]
		view.Witnesses = append(view.Witnesses, client.Witness{Name: w.Key.Name(), Size: c.Size, Failure: c.Failure})
	}
	return view, err
}

func (s *Server) resume(ctx context.Context, who policy.Principal, _ *struct{}) (*body[client.Resumed], error) {
	if who.IsAgent() {
		return nil, problemf(http.StatusForbidden, "only a person releases sending")
	}
	r := restore.Resumption{Author: cases.Author{By: who}}
	// A fork that no pass has met yet would otherwise need a second call.
	if s.Notary.Signer != nil {
		if _, err := s.Notary.Checkpoint(ctx); err != nil {
			return nil, err
		}
	}
	err := s.DB.Update(ctx, func(tx *store.Tx) (err error) {
		if r.OldOrigin, r.NewOrigin, err = s.Notary.Renew(ctx, tx, r.Author); err != nil {
			return err
		}
		return restore.Resume(ctx, tx, &r)
	})
	return answer(client.Resumed{Released: r.Released, NewOrigin: r.NewOrigin}, err)
}
