package notary

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/witness"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/merkle"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// shortFor is ours: how long checkpoints may miss their quorum before that is a case.
const shortFor = 30 * time.Minute

// A Cosignature is the last one that a witness has given, and what has happened since.
type Cosignature struct {
	Size uint64 `json:"size,omitzero"`
	Line string `json:"line,omitempty"`
	// Failure says why the last attempt came to nothing.
	Failure  string `json:"failure,omitempty"`
	Disputes bool   `json:"disputes,omitzero"`
}

// Signed returns the checkpoint with its cosignatures, and how many those are.
func (b *Book) Signed() (checkpoint string, cosigners int) {
	checkpoint = b.Checkpoint
	for _, name := range slices.Sorted(maps.Keys(b.Cosigned)) {
		if c := b.Cosigned[name]; c.Size == b.Size && c.Line != "" {
			checkpoint, cosigners = checkpoint+c.Line, cosigners+1
		}
	}
	return checkpoint, cosigners
}

func (b *Book) disputers() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(b.Cosigned)) {
		if b.Cosigned[name].Disputes {
			names = append(names, name)
		}
	}
	return names
}

// canvass asks all witnesses at once.
func (n *Notary) canvass(ctx context.Context) error {
	b, err := n.Read(ctx)
	if err != nil || b.Fork != "" || len(n.Witnesses)+len(b.Cosigned) == 0 {
		return err
	}
	answers := make([]Cosignature, len(n.Witnesses))
	var asking sync.WaitGroup
	for i, w := range n.Witnesses {
		asking.Go(func() { answers[i] = n.ask(ctx, w, b) })
	}
	asking.Wait()
	return n.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[Book](ctx, tx, bookPlace)
		if err != nil || doc.Value.Checkpoint != b.Checkpoint {
			return err // a witness may have seen the newer one, and seem to dispute ours
		}
		now := &doc.Value
		now.Cosigned = map[string]Cosignature{}
		for i, w := range n.Witnesses {
			now.Cosigned[w.Key.Name()] = answers[i]
		}
		store.Save(tx, doc)
		return errors.Join(n.judgeQuorum(ctx, tx, now), judgeDisputes(ctx, tx, now))
	})
}

func (n *Notary) ask(ctx context.Context, w witness.Witness, b *Book) Cosignature {
	c := b.Cosigned[w.Key.Name()]
	if c.Size == b.Size {
		return c
	}
	from := func(old uint64) (string, error) {
		if old > b.Size {
			return "", witness.ErrDisputed
		}
		proof, err := merkle.Prove(ctx, n.DB, old, b.Size)
		if err != nil {
			return "", err
		}
		return w.Cosign(ctx, b.Checkpoint, old, proof)
	}
	line, err := from(c.Size)
	if behind, ok := errors.AsType[witness.Behind](err); ok {
		line, err = from(uint64(behind))
	}
	if err != nil {
		c.Failure, c.Disputes = fmt.Sprintf("%.300v", err), c.Disputes || errors.Is(err, witness.ErrDisputed)
		return c
	}
	return Cosignature{Size: b.Size, Line: line}
}

var (
	short    = cases.Trouble{Agent: cases.System, Kind: "witness_shortfall", Subject: facts.Subject{Type: "log", ID: "witnesses"}}
	disputed = cases.Trouble{Agent: cases.System, Kind: "witness_disputes", Subject: short.Subject}
)

func (n *Notary) judgeQuorum(ctx context.Context, tx *store.Tx, b *Book) error {
	if _, cosigners := b.Signed(); cosigners >= n.Quorum {
		b.ShortSince = time.Time{}
		return short.Resolve(ctx, tx, cases.SystemAuthor(), "Checkpoints have their quorum again.")
	}
	if b.ShortSince.IsZero() {
		b.ShortSince = tx.Now
	}
	if tx.Now.Sub(b.ShortSince) < shortFor {
		return nil
	}
	var causes []string
	for _, name := range slices.Sorted(maps.Keys(b.Cosigned)) {
		if failure := b.Cosigned[name].Failure; failure != "" {
			causes = append(causes, fmt.Sprintf("%s: %s.", name, failure))
		}
	}
	return short.Report(ctx, tx, cases.SystemAuthor(), skill.Finding{
		Score:       60,
		Evidence:    canon.JSON(map[string]time.Time{"since": b.ShortSince}),
		Summary:     "Too few witnesses cosign the log",
		Explanation: fmt.Sprintf("The quorum is %d. All other work goes on. %s", n.Quorum, strings.Join(causes, " ")),
		Advice:      "Remove the cause. Klärfall keeps trying, and closes this case when a checkpoint has its quorum.",
	})
}

func judgeDisputes(ctx context.Context, tx *store.Tx, b *Book) error {
	names := b.disputers()
	if names == nil {
		return disputed.Resolve(ctx, tx, cases.SystemAuthor(), "No witness disputes the log any more.")
	}
	return disputed.Report(ctx, tx, cases.SystemAuthor(), skill.Finding{
		Score:       95,
		Evidence:    canon.JSON(map[string][]string{"witnesses": names}),
		Summary:     "A witness remembers another history of the log",
		Explanation: fmt.Sprintf("The log does not continue what %s has cosigned. Either the store was restored or changed, someone else has the signing key, or the witness is at fault.", strings.Join(names, " and ")),
		Advice:      "Get the witness's last checkpoint from its operator, and tell your auditors. An administrator can then begin a new log with `klaerfall resume`.",
	})
}
