package evidence

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/transparency-dev/formats/log"
	"golang.org/x/mod/sumdb/note"

	"github.com/klaerfall/klaerfall/internal/engine/erasure"
	"github.com/klaerfall/klaerfall/internal/record/attest"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/merkle"
)

// Trust is all that a verifier takes on faith.
type Trust struct {
	// Keys are the deployment's, present and past.
	Keys      []ed25519.PublicKey
	Witnesses []note.Verifier
	Quorum    int
	// Unsigned admits records that no workload has signed, as those from before the deployment had a key.
	Unsigned bool
}

// A Verdict describes a bundle that is sound.
type Verdict struct {
	Scope
	Origin string `json:"origin"`
	Size   uint64 `json:"size"`
	// Logged is the time of the checkpoint's last leaf. The bundle says nothing of what came later.
	Logged    time.Time `json:"logged"`
	Witnesses []string  `json:"witnesses"`
	Records   int       `json:"records"`
	Erased    int       `json:"erased"`
	Unsigned  int       `json:"unsigned"`
}

// A verification goes from the key to the checkpoint, from there to the leaves, and from those to the records.
type verification struct {
	Verdict
	bundle   fs.FS
	trust    Trust
	manifest manifest

	// first is the first leaf of the bundle. wanted holds those that may have a record in it, by their hashes.
	first        merkle.Leaf
	wanted       map[string]merkle.Leaf
	certificates map[string]*attest.Certificate
	records      []*journal.Record
}

// Verify returns the first thing that is wrong with a bundle.
func Verify(bundle fs.FS, trust Trust) (Verdict, error) {
	v := &verification{bundle: bundle, trust: trust, wanted: map[string]merkle.Leaf{}, certificates: map[string]*attest.Certificate{}}
	for _, step := range []func() error{v.readManifest, v.readLog, v.readCertificates, v.readRecords, v.checkComplete, v.checkErasures, v.checkReport} {
		if err := step(); err != nil {
			return Verdict{}, err
		}
	}
	return v.Verdict, nil
}

func (v *verification) readManifest() error {
	if err := checkSizes(v.bundle); err != nil {
		return err
	}
	text, err := fs.ReadFile(v.bundle, manifestFile)
	if err != nil {
		return err
	}
	m := &v.manifest
	switch err := json.Unmarshal(text, m); {
	case err != nil:
		return fmt.Errorf("%s is damaged: %w", manifestFile, err)
	case m.Format != format:
		return fmt.Errorf("the bundle is in format %d, and this version verifies format %d; upgrade Klärfall", m.Format, format)
	case (m.Case == "") != m.From.Before(m.Until):
		return fmt.Errorf("%s must name either a case or a period", manifestFile)
	}
	v.Scope = m.Scope
	return nil
}

func (v *verification) readLog() error {
	text, err := fs.ReadFile(v.bundle, checkpointFile)
	if err != nil {
		return err
	}
	var c log.Checkpoint
	if c, v.Witnesses, err = merkle.Open(text, v.trust.Keys, v.trust.Witnesses); err != nil {
		return fmt.Errorf("%s: %w", checkpointFile, err)
	}
	if v.Origin, v.Size = c.Origin, c.Size; len(v.Witnesses) < v.trust.Quorum {
		return fmt.Errorf("%s: %d of the given witnesses have cosigned it, and it takes %d", checkpointFile, len(v.Witnesses), v.trust.Quorum)
	}
	tree, err := merkle.Resume(v.manifest.FirstLeaf, v.manifest.Before)
	if err != nil {
		return fmt.Errorf("%s is damaged: %w", manifestFile, err)
	}
	err = eachLine(v.bundle, leavesFile, func(line []byte) error {
		leaf, err := merkle.ParseLeaf(line)
		if err != nil {
			return err
		}
		if leaf.Logged.Before(v.Logged) || leaf.Logged.Before(leaf.Time) {
			return errors.New("its time of logging is out of order")
		}
		if v.Logged = leaf.Logged; tree.End() == v.manifest.FirstLeaf {
			v.first = leaf
		}
		if v.has(leaf.Chain, leaf.Time) || strings.HasPrefix(leaf.Chain, erasure.DestructionPrefix) {
			v.wanted[leaf.Hash] = leaf
		}
		tree.Add(line)
		return nil
	})
	switch {
	case err != nil:
		return err
	case tree.End() != c.Size:
		return fmt.Errorf("%s ends with leaf %d, and the checkpoint with leaf %d", leavesFile, tree.End(), c.Size)
	case !bytes.Equal(tree.Root(), c.Hash):
		return fmt.Errorf("%s does not give the checkpoint's root, so a leaf was changed", leavesFile)
	}
	return nil
}

func (v *verification) readCertificates() error {
	return eachLine(v.bundle, certificatesFile, func(line []byte) error {
		c := &attest.Certificate{}
		if err := json.Unmarshal(line, c); err != nil {
			return fmt.Errorf("it is damaged: %w", err)
		}
		if c.IssuedBy(v.trust.Keys) {
			v.certificates[c.ID()] = c
		}
		return nil
	})
}

func name(chain string, seq int) string { return fmt.Sprintf("record %d of %.80q", seq, chain) }

func (v *verification) readRecords() error {
	return eachLine(v.bundle, recordsFile, func(line []byte) error {
		r := &journal.Record{}
		if err := json.Unmarshal(line, r); err != nil {
			return fmt.Errorf("it is damaged or cut off: %w", err)
		}
		if err := v.check(r, line); err != nil {
			return fmt.Errorf("%s: %w", name(r.Header.Chain, r.Header.Seq), err)
		}
		v.records, v.Records = append(v.records, r), v.Records+1
		return nil
	})
}

func (v *verification) check(r *journal.Record, line []byte) error {
	h, hash := r.Header, r.Header.Hash()
	var before journal.Header
	if len(v.records) > 0 {
		before = v.records[len(v.records)-1].Header
	}
	follows := h.Chain == before.Chain && h.Seq == before.Seq+1
	leaf, logged := v.wanted[hash]
	delete(v.wanted, hash)
	switch {
	case !bytes.Equal(line, canon.JSON(r)):
		return errors.New("it is not in canonical form, so it was edited")
	case !logged || leaf.Chain != h.Chain || leaf.Seq != h.Seq || !leaf.Time.Equal(h.Time):
		return errors.New("the log does not have it, so its header was changed, or it was added or repeated")
	case cmp.Or(strings.Compare(h.Chain, before.Chain), h.Seq-before.Seq) <= 0:
		return errors.New("it is out of order")
	case follows && h.Previous != before.Hash():
		return errors.New("it does not follow from the record before it")
	case v.Case != "" && !follows && h.Seq != 1:
		return errors.New("the record before it is missing or out of place")
	case !r.Intact():
		return errors.New("its payload was changed")
	}
	if r.Signature.Certificate == "" {
		if v.Unsigned++; !v.trust.Unsigned {
			return errors.New("it is not signed; if it is from before the deployment had a key, verify with --allow-unsigned")
		}
		return nil
	}
	c := v.certificates[r.Signature.Certificate]
	if c == nil {
		return errors.New("none of the given keys has certified its signer; if the key was replaced since, give the earlier one too")
	}
	return c.Verify(h.Writer, h.Time, journal.Statement(hash), r.Signature.Value)
}

// checkComplete finds what the log has and the bundle does not.
func (v *verification) checkComplete() error {
	missing := slices.DeleteFunc(slices.Collect(maps.Values(v.wanted)), func(l merkle.Leaf) bool { return !v.has(l.Chain, l.Time) })
	if len(missing) > 0 {
		first := slices.MinFunc(missing, func(a, b merkle.Leaf) int { return cmp.Or(strings.Compare(a.Chain, b.Chain), a.Seq-b.Seq) })
		return fmt.Errorf("%s is in the log, and is missing from %s", name(first.Chain, first.Seq), recordsFile)
	}
	begins := v.From
	if v.Case != "" {
		if len(v.records) == 0 || !v.has(v.records[0].Header.Chain, begins) {
			return fmt.Errorf("%s has no record of %.80q", recordsFile, v.Case)
		}
		for _, r := range v.records {
			if begins.IsZero() || r.Header.Time.Before(begins) {
				begins = r.Header.Time
			}
		}
	}
	if v.manifest.FirstLeaf > 0 && (v.first.Hash == "" || !v.first.Logged.Before(begins)) {
		return fmt.Errorf("%s begins too late to show that no record is missing", leavesFile)
	}
	return nil
}

// lateWrites is how long after a destruction another process may still seal under the key.
const lateWrites = time.Minute

// checkErasures accepts a missing payload only on the word of a signed record.
func (v *verification) checkErasures() error {
	destroyed := map[string]time.Time{}
	for _, r := range v.records {
		var d erasure.Destruction
		if strings.HasPrefix(r.Header.Chain, erasure.DestructionPrefix) && json.Unmarshal(r.Payload.Data, &d) == nil {
			for _, key := range d.Keys {
				destroyed[key] = slices.MaxFunc([]time.Time{destroyed[key], r.Header.Time}, time.Time.Compare)
			}
		}
	}
	for _, r := range v.records {
		if h := r.Header; r.Payload.Erased {
			if v.Erased++; h.Time.After(destroyed[h.Chain].Add(lateWrites)) {
				return fmt.Errorf("%s: its payload is missing, and no erasure accounts for that", name(h.Chain, h.Seq))
			}
		}
	}
	return nil
}

func (v *verification) checkReport() error {
	want, err := render(v.Scope, v.records)
	if err != nil {
		return err
	}
	got, err := fs.ReadFile(v.bundle, ReportFile)
	if err == nil && !bytes.Equal(got, want) {
		err = fmt.Errorf("the records are sound, but %s is not the one that they give", ReportFile)
	}
	return err
}
