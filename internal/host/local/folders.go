package local

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/files"
	"github.com/klaerfall/klaerfall/internal/host/watch"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/api"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// Whoever may write to a watched folder is not known to us. To Cedar, the folders are one producer.
var theFolders = policy.Principal{ID: "local:folders", Roles: []string{"producer"}}

// folderRuns is ours. It is how many rounds the folders may have waiting before they wait themselves.
const folderRuns = 2000

// Watchers returns one for each source that has folders. The caller runs them.
func (r *Runtime) Watchers(ctx context.Context, sources app.Sources) (watchers []*watch.Watcher, _ error) {
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		s := sources[name]
		if len(s.Folders) == 0 {
			continue
		}
		ledger, err := watch.OpenLedger(ctx, r.DB, name)
		if err != nil {
			return nil, err
		}
		watchers = append(watchers, &watch.Watcher{
			Folders: s.Folders, Ignore: s.Ignore, Ledger: ledger, Target: door{r, name}, Now: r.DB.Now, Log: r.dispatcher.log.With("source", name),
		})
	}
	return watchers, nil
}

// A door is the target of a watcher in this process.
type door struct {
	*Runtime
	source string
}

func (d door) Deliver(ctx context.Context, f files.File, arrivedAt time.Time) (client.Admission, error) {
	if err := d.Policy.AllowRoute(theFolders, policy.PublishEvent, "ingest"); err != nil {
		return client.Admission{}, err
	}
	if d.dispatcher.unfinished(theFolders.ID) >= folderRuns {
		if err := d.Settle(ctx); err != nil {
			return client.Admission{}, err
		}
	}
	ctx = context.WithValue(ctx, callerKey{}, theFolders.ID)
	var ticket admission.Ticket
	err := watch.Read(f, func(content io.Reader) (err error) {
		parcel, err := d.Door.Opener(files.IsMail(f.Name))(content, admission.Delivery{Producer: theFolders.ID, Source: d.source, ArrivedAt: arrivedAt})
		if err != nil {
			ticket, err = d.Door.FirstAnswer(ctx, err)
		} else {
			ticket, err = d.Door.Admit(ctx, parcel)
		}
		return err
	})
	if errors.Is(err, admission.ErrUnusable) {
		err = &watch.Refusal{Cause: err.Error()}
	}
	return client.Admission{ID: ticket.ID, Source: ticket.Source, Repeat: ticket.Repeat}, err
}

func (d door) Report(ctx context.Context, r client.SourceReport) (client.SourceTerms, error) {
	return api.TakeReport(ctx, d.Sources, d.Door.WatchFrom, d.source, r)
}
