// Package journal keeps append-only, hash-chained records: one chain for each
// run, each case, each agent definition and whatever else has a history to prove.
//
// A chain covers only headers. A header holds no personal data and names its
// payload by a salted hash, so a payload can be erased while the chain still
// verifies, and a short one cannot be guessed from its hash.
package journal

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

const (
	format = 1
	// unsealed is the key name of a payload that is stored in the clear.
	unsealed = "none"
)

// Deployment is the chain of the configuration.
const Deployment = "deployment"

// The feed lists every record by time, in Index1: those of cases, and all others.
var (
	CaseFeed  = store.Shards{Name: "feed#case", Count: 16}
	otherFeed = store.Shards{Name: "feed#other", Count: 16}
)

// Everything returns the partitions of the whole feed.
func Everything() []string { return append(CaseFeed.Partitions(), otherFeed.Partitions()...) }

// A Head is the end of a chain. It is kept in the document that the chain is
// about, so that one condition guards both.
type Head struct {
	Seq  int    `json:"seq"`
	Hash string `json:"hash"`
}

// A Header is the part of a record that the chain covers.
type Header struct {
	Format      int       `json:"format"`
	Chain       string    `json:"chain"`
	Seq         int       `json:"seq"`
	Previous    string    `json:"previous"`
	Writer      string    `json:"writer"`
	Time        time.Time `json:"time"`
	Kind        string    `json:"kind"`
	PayloadHash string    `json:"payload_hash"`
}

// An Envelope holds a payload and names the key that it is sealed under.
type Envelope struct {
	Key  string          `json:"key"`
	Salt string          `json:"salt,omitzero"`
	Data json.RawMessage `json:"data,omitzero"`
	// Erased says that the key has been destroyed, and salt and data with it.
	Erased bool `json:"erased,omitzero"`
}

// A Record is one link of a chain.
type Record struct {
	Header  Header   `json:"header"`
	Payload Envelope `json:"payload"`
	// Signature is zero in a deployment that is not attested.
	Signature Signature `json:"signature,omitzero"`
}

// A Signature is the writer's, over the [Statement] of a header.
type Signature struct {
	Certificate string `json:"certificate"`
	Value       []byte `json:"value"`
}

// Statement returns what is signed for the header with that hash.
func Statement(hash string) []byte { return []byte("klaerfall record\n" + hash + "\n") }

// Split implements [store.Sealed]. The salt goes with the data, or a short payload could be guessed.
func (r *Record) Split() (key string, open, content any) {
	if r.Payload.Key == unsealed {
		return "", nil, nil
	}
	return r.Payload.Key, &Record{r.Header, Envelope{Key: r.Payload.Key}, r.Signature}, struct {
		Payload *Envelope `json:"payload"`
	}{&r.Payload}
}

// Erase implements [store.Sealed].
func (r *Record) Erase() { r.Payload.Erased = true }

// Intact reports whether the payload is the one that the header names, or is gone without a trace.
func (r *Record) Intact() bool {
	if r.Payload.Erased {
		return r.Payload.Salt == "" && r.Payload.Data == nil
	}
	return r.Header.PayloadHash == r.Payload.hash()
}

// Indexes places the record in the feed.
func (r *Record) Indexes() [3]table.Key {
	h, feed := r.Header, otherFeed
	if strings.HasPrefix(h.Chain, "case/") {
		feed = CaseFeed
	}
	return [3]table.Key{{Partition: feed.For(h.Chain), Sort: store.Stamp(h.Time) + "#" + h.Chain + "#" + position(h.Seq)}}
}

// Append adds a record to tx and moves head to it. The caller saves the
// document that holds head in the same tx.
func Append(tx *store.Tx, chain string, head *Head, kind string, payload any) {
	add(tx, unsealed, chain, head, kind, payload)
}

// AppendSealed is [Append] for a payload that may hold personal data. Its key has the chain's name.
func AppendSealed(tx *store.Tx, chain string, head *Head, kind string, payload any) {
	key := chain
	if tx.DB.Ring == nil {
		key = unsealed
	}
	add(tx, key, chain, head, kind, payload)
}

func add(tx *store.Tx, key, chain string, head *Head, kind string, payload any) {
	envelope := Envelope{Key: key, Salt: rand.Text(), Data: canon.JSON(payload)}
	header := Header{
		Format: format, Chain: chain, Seq: head.Seq + 1, Previous: head.Hash,
		Writer: tx.DB.Writer, Time: tx.Now, Kind: kind, PayloadHash: envelope.freshHash(),
	}
	doc := store.Add(tx, Place(chain, header.Seq), Record{Header: header, Payload: envelope})
	hash := header.Hash()
	*head = Head{Seq: header.Seq, Hash: hash}
	if sign, s := tx.DB.Sign, &doc.Value.Signature; sign != nil {
		tx.Finally(func(ctx context.Context) (err error) {
			s.Certificate, s.Value, err = sign(ctx, tx.Now, Statement(hash))
			return err
		})
	}
}

// Read returns the records of a chain up to head. Later ones belong to a later
// version of the document, and are left out.
func Read(ctx context.Context, db *store.DB, chain string, head Head) ([]Record, error) {
	var records []Record
	for doc, err := range store.All[Record](ctx, db, table.Query{Partition: partition(chain)}) {
		if err != nil {
			return nil, err
		}
		if doc.Key.Sort > position(head.Seq) {
			break
		}
		records = append(records, doc.Value)
	}
	return records, nil
}

// Began returns the time of a chain's first record, or zero.
func Began(ctx context.Context, db *store.DB, chain string) (time.Time, error) {
	doc, err := store.Read[Record](ctx, db, Place(chain, 1))
	if err != nil {
		return time.Time{}, err
	}
	return doc.Value.Header.Time, nil
}

// Verify checks that records are the whole chain that ends at head, and names
// the first record that is not as it was written.
func Verify(chain string, records []Record, head Head) error {
	var at Head
	for _, r := range records {
		switch h := r.Header; {
		case h.Chain != chain || h.Seq != at.Seq+1:
			return fmt.Errorf("chain %s: record %d is missing or out of place", chain, at.Seq+1)
		case h.Format != format:
			return fmt.Errorf("chain %s: record %d is in format %d, which this version cannot verify", chain, h.Seq, h.Format)
		case h.Previous != at.Hash:
			return fmt.Errorf("chain %s: record %d does not follow from record %d", chain, h.Seq, at.Seq)
		case !r.Intact():
			return fmt.Errorf("chain %s: the payload of record %d was changed", chain, h.Seq)
		}
		at = Head{Seq: r.Header.Seq, Hash: canon.Hash(r.Header)}
	}
	switch {
	case at.Seq != head.Seq:
		return fmt.Errorf("chain %s: it ends at record %d, but its head is record %d", chain, at.Seq, head.Seq)
	case at.Hash != head.Hash:
		return fmt.Errorf("chain %s: the header of record %d, or the recorded head, was changed", chain, at.Seq)
	}
	return nil
}

// hash leaves out the key's name, so that a payload can be sealed under another key later.
func (e Envelope) hash() string { return canon.Hash([]any{e.Salt, e.Data}) }

// freshHash spells out the canonical form that Verify derives, which spares each append two passes over its JSON.
func (e Envelope) freshHash() string {
	return canon.Sum(slices.Concat([]byte(`["`+e.Salt+`",`), e.Data, []byte("]")))
}

// Hash is that of the header's canonical JSON.
func (h Header) Hash() string {
	sorted := struct {
		Chain       string    `json:"chain"`
		Format      int       `json:"format"`
		Kind        string    `json:"kind"`
		PayloadHash string    `json:"payload_hash"`
		Previous    string    `json:"previous"`
		Seq         int       `json:"seq"`
		Time        time.Time `json:"time"`
		Writer      string    `json:"writer"`
	}{h.Chain, h.Format, h.Kind, h.PayloadHash, h.Previous, h.Seq, h.Time, h.Writer}
	text, _ := store.Marshal(&sorted) // a time from the clock always has a spelling
	return canon.Sum(text)
}

// Place returns where a record is stored.
func Place(chain string, seq int) table.Key {
	return table.Key{Partition: partition(chain), Sort: position(seq)}
}

func partition(chain string) string { return "journal#" + chain }

func position(seq int) string { return fmt.Sprintf("%010d", seq) }
