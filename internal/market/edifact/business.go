package edifact

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/ident"
)

const maxPIDs = 32

// IsNumbered reports whether a message type's transactions have a number of their own, in an IDE.
func IsNumbered(messageType string) bool {
	return slices.Contains([]string{"UTILMD", "IFTSTA", "INSRPT", "UTILTS"}, messageType)
}

// business finds the transactions in a message that is not an answer.
type business struct {
	reader *reader
	kind   string // message type

	message, document string
	messagePID        string // given before the first IDE
	zoeDocument       bool   // the BGM announces a Zuordnungsermächtigung

	inGroup bool // an IDE has been read
	current draft
}

// A draft is the transaction being read. Until an IDE comes, that is the whole message.
type draft struct {
	id, pid, location string
	period            period
	effective         time.Time

	// transfer says that the location is the Bilanzkreis of an Überführungszeitreihe,
	// which is told from others by its origin, gebiet and series.
	transfer bool
	origin   string

	// What a Zuordnungsermächtigung is about.
	gebiet, bilanzkreis, series, party string
	seriesFollows                      bool // the last CCI announced the series type
}

func newBusiness(r *reader, kind, reference string) *business {
	return &business{reader: r, kind: kind, message: reference}
}

func (b *business) add(seg segment) error {
	switch string(seg.tag()) {
	case "BGM":
		keepFirst(&b.document, seg, 2, 0)
		b.zoeDocument = b.kind == "UTILMD" && string(seg.qualifier()) == "Z17"
	case "IDE":
		return b.beginGroup(seg)
	case "RFF":
		if string(seg.qualifier()) == "Z13" {
			b.addPID(seg.value(1, 1, maxCode))
		}
	case "LOC":
		b.addLocation(seg)
	case "DTM":
		b.current.period.add(b.kind, seg)
		if q := seg.qualifier(); string(q) == "158" || string(q) == "159" {
			b.current.effective = momentOf(seg.value(1, 1, maxKey))
		}
	case "CCI", "CAV", "NAD":
		b.current.addZOE(seg)
	}
	return nil
}

func (b *business) beginGroup(ide segment) error {
	switch {
	case !IsNumbered(b.kind):
		return nil
	case b.inGroup:
		if err := b.close(); err != nil {
			return err
		}
	default:
		b.inGroup, b.messagePID = true, b.current.pid
	}
	b.current = draft{id: ide.value(2, 0, maxReference)}
	return nil
}

func (b *business) addPID(pid string) {
	if err := ident.CheckPID(pid); err != nil {
		b.reader.warn("RFF+Z13 is ignored: %v", err)
		return
	}
	b.current.pid = cmp.Or(b.current.pid, pid)
	pids := &b.reader.result.PIDs
	if i, found := slices.BinarySearch(*pids, pid); !found && len(*pids) < maxPIDs {
		*pids = slices.Insert(*pids, i, pid)
	}
}

func (b *business) addLocation(loc segment) {
	switch d := &b.current; {
	case d.transfer:
		keepFirst(&d.gebiet, loc, 2, 0)
	case d.location == "" && b.kind == "MSCONS" && string(loc.qualifier()) == "237":
		d.transfer, d.origin = true, loc.value(3, 0, maxReference)
	}
	keepFirst(&b.current.location, loc, 2, 0)
	// Qualifier 172 also carries other kinds of ID, so only the check digit is judged.
	if q := loc.qualifier(); string(q) == "172" || string(q) == "Z16" {
		if id := loc.raw(2, 0); len(id) == 11 && errors.Is(ident.CheckMaLo(string(id)), ident.ErrCheckDigit) {
			b.reader.warn("the MaLo-ID in this LOC has a wrong check digit")
		}
	}
}

func (d *draft) addZOE(seg segment) {
	tag, qualifier := seg.tag(), seg.qualifier()
	switch string(tag) {
	case "CCI":
		d.seriesFollows = string(qualifier) == "15" && string(seg.raw(3, 0)) == "Z21"
		switch string(qualifier) {
		case "15":
			if d.transfer {
				keepFirst(&d.series, seg, 3, 0)
			}
		case "Z20":
			keepFirst(&d.gebiet, seg, 3, 0)
		case "Z19":
			keepFirst(&d.bilanzkreis, seg, 3, 0)
		}
	case "CAV":
		if d.seriesFollows {
			keepFirst(&d.series, seg, 1, 0)
		}
	case "NAD":
		if string(qualifier) == "VY" {
			keepFirst(&d.party, seg, 2, 0)
		}
	}
}

// close hands out the current transaction.
func (b *business) close() error {
	b.reader.result.Transactions++
	if b.reader.visit.Transaction == nil {
		return nil
	}
	pid := cmp.Or(b.current.pid, b.messagePID)
	if pid != "55062" && pid != "55063" {
		b.current.effective = time.Time{}
	}
	return b.reader.visit.Transaction(Transaction{
		Message:   b.message,
		Document:  b.document,
		ID:        b.current.id,
		PID:       pid,
		Object:    b.object(pid),
		Period:    b.current.period.text(b.kind),
		Effective: b.current.effective,
	})
}

// object names the current transaction's subject. It leaves out numbers and
// dates, which a corrected resend changes.
func (b *business) object(pid string) string {
	d := &b.current
	if b.kind == "PARTIN" {
		return ""
	}
	if b.zoeDocument || pid == "55071" || pid == "55072" {
		if parts := []string{d.gebiet, d.bilanzkreis, d.series, d.party}; cmp.Or(parts...) != "" {
			return strings.Join(parts, "/")
		}
	}
	if d.transfer && d.location != "" {
		return strings.Join([]string{d.location, d.origin, d.gebiet, d.series}, "/")
	}
	return d.location
}

// keepFirst stores component c of element e in dst, unless dst has a value already.
func keepFirst(dst *string, seg segment, e, c int) {
	if *dst == "" {
		*dst = seg.value(e, c, maxReference)
	}
}
