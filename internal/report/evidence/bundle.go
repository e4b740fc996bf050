// Package evidence writes a part of the record as a bundle, and verifies one
// with nothing but public keys. docs/bundle.md is the format.
package evidence

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
)

const format = 1

// The files of a bundle.
const (
	manifestFile     = "manifest.json"
	checkpointFile   = "checkpoint"
	leavesFile       = "leaves.jsonl"
	certificatesFile = "certificates.jsonl"
	recordsFile      = "records.jsonl"
	// ReportFile is the one for people.
	ReportFile = "report.html"
)

// The limits are ours. Records are held in memory, and leaves are not.
const (
	maxLine    = 4 << 20
	maxRecords = 512 << 20
	maxLeaves  = 8 << 30
	maxSmall   = 1 << 20
)

var limits = map[string]int64{
	manifestFile: maxSmall, checkpointFile: maxSmall, leavesFile: maxLeaves, certificatesFile: maxRecords, recordsFile: maxRecords, ReportFile: 4 * maxRecords,
}

// A Scope is what a bundle claims to have every record of: a case, or all from one time until before another.
type Scope struct {
	Case  string    `json:"case,omitempty"`
	From  time.Time `json:"from,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

func (s Scope) has(chain string, t time.Time) bool {
	if s.Case != "" {
		return chain == cases.Chain(s.Case)
	}
	return !t.Before(s.From) && t.Before(s.Until)
}

func (s Scope) String() string {
	if s.Case != "" {
		return "case " + s.Case
	}
	return fmt.Sprintf("the time from %s until %s", s.From.UTC().Format(time.RFC3339), s.Until.UTC().Format(time.RFC3339))
}

type manifest struct {
	Format int `json:"format"`
	Scope
	// FirstLeaf and Before stand for the leaves that the bundle leaves out, as in a [merkle.Page].
	FirstLeaf uint64   `json:"first_leaf"`
	Before    [][]byte `json:"before"`
}

// checkSizes refuses a bundle before any of it is read.
func checkSizes(bundle fs.FS) error {
	for _, name := range []string{manifestFile, checkpointFile, leavesFile, certificatesFile, recordsFile, ReportFile} {
		info, err := fs.Stat(bundle, name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%s is missing; name the whole folder that `klaerfall export` has written", name)
		case err != nil:
			return err
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is no ordinary file", name)
		case info.Size() > limits[name]:
			return fmt.Errorf("%s has %d bytes, and the limit is %d; export a shorter period", name, info.Size(), limits[name])
		}
	}
	return nil
}

// eachLine puts the file and the line before an error.
func eachLine(bundle fs.FS, name string, take func(line []byte) error) error {
	file, err := bundle.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, n := bufio.NewScanner(file), 1
	lines.Buffer(nil, maxLine)
	for ; lines.Scan(); n++ {
		if err := take(lines.Bytes()); err != nil {
			return fmt.Errorf("%s, line %d: %w", name, n, err)
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("%s, line %d: it is longer than the limit of %d bytes", name, n, maxLine)
	}
	return lines.Err()
}
