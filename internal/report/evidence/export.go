package evidence

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/transparency-dev/formats/log"

	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/merkle"
)

// An Export writes what the store has, right or wrong. Judging it is for [Verify].
type Export struct {
	Source     Source
	Scope      Scope
	Checkpoint string
	// Looked is when the log last looked for new records.
	Looked time.Time
	// Create makes a file of the bundle.
	Create func(name string) (io.WriteCloser, error)

	records      map[string]*journal.Record // by their place
	certificates map[string]bool
	size         int
}

// ErrEmpty means that neither the store nor the log has a record of the case.
var ErrEmpty = errors.New("there is no such case")

// Write returns how many records it has left out since they are newer than the checkpoint.
func (x *Export) Write(ctx context.Context) (newer int, _ error) {
	x.records, x.certificates = map[string]*journal.Record{}, map[string]bool{}
	if err := x.collect(ctx, x.Scope.query(), map[string]bool{}); err != nil {
		return 0, err
	}
	m := manifest{Format: format, Scope: x.Scope}
	logged, err := x.writeLeaves(ctx, &m)
	if err != nil {
		return 0, err
	}
	if x.Scope.Case != "" && len(x.records)+len(logged) == 0 {
		return 0, ErrEmpty
	}
	var records []*journal.Record
	var lines bytes.Buffer
	for _, place := range slices.Sorted(maps.Keys(x.records)) {
		r := x.records[place]
		if !logged[r.Header.Hash()] && r.Header.Time.After(x.Looked.Add(-merkle.Overlap)) {
			newer++
			continue
		}
		records = append(records, r)
		lines.Write(append(canon.JSON(r), '\n'))
	}
	report, err := render(x.Scope, records)
	return newer, errors.Join(err,
		x.write(recordsFile, lines.Bytes()),
		x.write(certificatesFile, []byte(strings.Join(slices.Sorted(maps.Keys(x.certificates)), ""))),
		x.write(checkpointFile, []byte(x.Checkpoint)),
		x.write(ReportFile, report),
		x.write(manifestFile, append(canon.JSON(m), '\n')),
	)
}

func (x *Export) collect(ctx context.Context, q Query, fetched map[string]bool) error {
	for {
		page, err := x.Source.Records(ctx, q)
		if err != nil {
			return err
		}
		for _, item := range page.Items {
			r := &journal.Record{}
			if err := json.Unmarshal([]byte(item.Record), r); err != nil {
				return fmt.Errorf("the record at %s cannot be read: %w", item.Place, err)
			}
			if x.records[item.Place], x.size = r, x.size+len(item.Record)+1; x.size > maxRecords {
				return fmt.Errorf("the records have more than the limit of %d bytes; export a shorter period", maxRecords)
			}
		}
		for _, c := range page.Certificates {
			x.certificates[c+"\n"] = true
		}
		for _, chain := range page.Destructions {
			if !fetched[chain] {
				fetched[chain] = true
				err = errors.Join(err, x.collect(ctx, Query{Chain: chain}, fetched))
			}
		}
		if q.Cursor = page.Next; err != nil || q.Cursor == "" {
			return err
		}
	}
}

// writeLeaves writes all from before the first record up to the checkpoint, and returns the hashes of those that concern the bundle.
func (x *Export) writeLeaves(ctx context.Context, m *manifest) (logged map[string]bool, err error) {
	var c log.Checkpoint
	if _, err := c.Unmarshal([]byte(x.Checkpoint)); err != nil {
		return nil, fmt.Errorf("the checkpoint cannot be read: %w", err)
	}
	since, chains := x.Scope.From, map[string]bool{}
	for _, r := range x.records {
		if chains[r.Header.Chain] = true; x.Scope.Case != "" && since.IsZero() || r.Header.Time.Before(since) {
			since = r.Header.Time
		}
	}
	page, err := x.Source.Leaves(ctx, 0, since)
	if err == nil && page.From >= c.Size {
		page, err = x.Source.Leaves(ctx, c.Size-1, time.Time{}) // the log has grown meanwhile
	}
	if err != nil {
		return nil, err
	}
	file, err := x.Create(leavesFile)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	m.FirstLeaf, m.Before, logged = page.From, page.Before, map[string]bool{}
	for {
		leaves := page.Leaves[:min(page.End(), c.Size)-page.From]
		for _, text := range leaves {
			if leaf, _ := merkle.ParseLeaf([]byte(text)); chains[leaf.Chain] || x.Scope.has(leaf.Chain, leaf.Time) {
				logged[leaf.Hash] = true
			}
		}
		if _, err := io.WriteString(file, strings.Join(leaves, "\n")+"\n"); err != nil || page.End() >= c.Size {
			return logged, err
		}
		next := page.End()
		if page, err = x.Source.Leaves(ctx, next, time.Time{}); err != nil {
			return nil, err
		}
		if page.From != next || len(page.Leaves) == 0 {
			return nil, merkle.ErrBroken
		}
	}
}

func (x *Export) write(name string, content []byte) error {
	file, err := x.Create(name)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
