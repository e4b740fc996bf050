package app

import (
	"context"
	"errors"

	"github.com/klaerfall/klaerfall/internal/engine/erasure"
	"github.com/klaerfall/klaerfall/internal/engine/notary"
	"github.com/klaerfall/klaerfall/internal/engine/restore"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/record/attest"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/report/webhooks"
	"github.com/klaerfall/klaerfall/internal/skills"
)

// newDB returns a workload if the deployment is attested.
func newDB(c Config, b Backends) (db *store.DB, w *attest.Workload, _ error) {
	db = &store.DB{Table: b.Probe.Table(b.Table), Clock: b.Clock, Writer: b.Writer, Relayed: b.Relayed}
	db.Notifies, db.NotifiesAll = len(c.Notices) > 0, c.Notices.log()
	db.Withholds = c.Withhold.journal()
	if b.Wrapper != nil {
		db.Ring = store.NewRing(b.Wrapper, b.Relayed)
	}
	if b.Signer == nil {
		return db, nil, c.Attestation.unmet()
	}
	w = &attest.Workload{DB: db, Root: b.Signer}
	db.Sign = w.Sign
	return db, w, nil
}

// assembleCustody adds what looks after the record.
func (a *App) assembleCustody(c Config, b Backends) (err error) {
	a.eraser = &erasure.Eraser{
		DB: a.DB, Door: a.Door, Register: b.Register, Retention: c.Retention.duration(),
		Passing: skills.Passing, Kin: skills.Kin, Personal: a.talks.Personal,
	}
	a.courier = &webhooks.Courier{DB: a.DB}
	a.webhooks, a.courier.Receivers = c.Webhooks.assemble(b)
	a.DB.Hooked = a.courier.Takes
	a.notary = &notary.Notary{DB: a.DB, Signer: b.Signer, Register: b.Register, Tenant: c.Self[0]}
	a.notary.Witnesses, a.notary.Quorum, err = c.Attestation.witnesses()
	return err
}

// prepareCustody comes before any work, which must neither lack its keys nor send after a restore.
func (a *App) prepareCustody(ctx context.Context) error {
	b := a.backends
	if a.DB.Ring != nil {
		if err := a.DB.PrepareRing(ctx, keys.Secret(b.ObjectKey)); err != nil {
			return err
		}
	}
	if b.Signer != nil {
		if _, err := b.Signer.Public(ctx); err != nil {
			return err
		}
	} else if b.Register != nil {
		b.Log.WarnContext(ctx, "this deployment is not attested: its records are not signed, and cannot be exported; see docs/evidence.md")
	}
	if b.Home != "" {
		if err := restore.Notice(ctx, a.DB, b.Home); err != nil {
			return err
		}
	}
	return errors.Join(a.notary.Resume(ctx), a.eraser.Resume(ctx))
}
