package mako

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/deadline"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// pageBytes is roughly where a page is cut, well below the size of an item.
const pageBytes = 128 << 10

func refOf(ic *edifact.Interchange) Ref { return Ref{Link{ic.Sender.ID, ic.Receiver.ID}, ic.Reference} }

func source(e *event.Event) facts.Subject { return refOf(&e.Interchange).Source() }

func (m *Mako) accept(e *event.Event) error {
	if ref := refOf(&e.Interchange); !m.Ours(ref.Sender) && !m.Ours(ref.Receiver) {
		return fmt.Errorf("it goes from %s to %s, and neither is one of our MP-IDs (%s); if one of them is, add it to self",
			ref.Sender, ref.Receiver, strings.Join(m.Self, ", "))
	}
	return nil
}

// A folding turns one file into entries, and holds at most a page of it.
type folding struct {
	site *Site
	e    *event.Event
	ref  Ref
	file File
	out  func(facts.Entry) error
	err  error

	page int
	size int

	streams      *streamHasher
	transactions []transaction

	groups   []*group
	accepted bool // the partner has accepted something of ours
	unclear  int
	sender   sender
}

func (m *Mako) fold(e *event.Event, content io.Reader, emit func(facts.Entry) error) error {
	ic := &e.Interchange
	f := &folding{site: &m.Site, e: e, ref: refOf(ic), out: emit, streams: newStreamHasher(m.ObjectKey)}
	f.file = File{
		Type: ic.Type, Sparte: deadline.SparteOf(*ic), PIDs: ic.PIDs, At: e.Time, Transactions: ic.Transactions, Test: ic.Test,
		Faulty: slices.ContainsFunc(ic.Warnings, func(w edifact.Warning) bool { return w.Syntax }), Digest: f.digest(),
	}
	if ic.Prepared.Before(e.Time) {
		f.file.Written = ic.Prepared
	}
	f.emit(facts.Entry{Subject: f.ref.Subject(), Key: notePrefix + "file/" + f.digest(), Anchors: true, Value: note{File: &f.file}})
	if ic.Test {
		return f.err
	}
	visitor := edifact.Visitor{Transaction: f.transaction, Verdict: f.verdict, Company: f.sender.company, Contact: f.sender.contact}
	if _, err := edifact.Read(content, visitor); err != nil {
		return err
	}
	f.partnerFacts()
	f.introductions()
	f.flush()
	return f.err
}

func (f *folding) digest() string { return f.e.Interchange.Digest[:16] }

// emit is for an entry that holds nobody's words, and quote for one that may.
func (f *folding) emit(entry facts.Entry) {
	entry.Bare = true
	f.quote(entry)
}

// quote ranks an entry by default so that, if one file comes with two times of
// receipt, the earlier one counts.
func (f *folding) quote(entry facts.Entry) {
	if entry.Rank == 0 {
		entry.Rank = -f.e.Time.Unix()
	}
	if f.err == nil {
		f.err = f.out(entry)
	}
}

// grew cuts a page when it is full.
func (f *folding) grew(texts ...string) error {
	f.size += 64
	for _, text := range texts {
		f.size += len(text)
	}
	if f.size >= pageBytes {
		f.flush()
	}
	return f.err
}

func (f *folding) flush() {
	place := fmt.Sprintf("%s/%06d", f.digest(), f.page)
	f.flushTransactions(place)
	f.flushVerdicts(place)
	f.page, f.size = f.page+1, 0
}

func (f *folding) transaction(t edifact.Transaction) error {
	stored := transaction{Scope: Scope{t.Message, t.Document, t.ID}, PID: t.PID}
	if f.site.Ours(f.ref.Sender) {
		stored.Stream = f.streams.of(f.e.Interchange.Type, t)
	}
	f.transactions = append(f.transactions, stored)
	return f.grew(t.Message, t.Document, t.ID)
}

func (f *folding) flushTransactions(place string) {
	if len(f.transactions) == 0 {
		return
	}
	f.emit(facts.Entry{Subject: f.ref.Subject(), Key: transactionPrefix + place, Value: f.transactions})
	var streams []stream
	for _, t := range f.transactions {
		if t.Stream != 0 {
			streams = append(streams, t.Stream)
		}
	}
	if slices.Sort(streams); len(streams) > 0 {
		for _, entry := range listings(f.ref, f.file.order()+"/"+place, slices.Compact(streams)) {
			f.emit(entry)
		}
	}
	f.transactions = nil
}
