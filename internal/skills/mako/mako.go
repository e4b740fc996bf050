// Package mako holds what the skills for market communication share: the facts
// about exchanges and partners, the fold that makes them from EDIFACT, the
// ledgers as checks read them, and what tools for mail and the market system are made of.
package mako

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/mail"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Site is what the skills know about the deployment.
type Site struct {
	// Self holds our MP-IDs.
	Self     []string
	Calendar *calendar.Calendar
	// WatchFrom, unless zero, is the time before which a file gives facts and no findings.
	WatchFrom time.Time
	// ObjectKey keys the hash that stands for a MaLo or any other object in the facts.
	ObjectKey []byte

	// Market is nil without a connector, and Mail without a mail server.
	Market   *connector.Client
	Mail     mail.Sender
	MailFrom string
	// Addresses maps a partner's MP-ID to a mail address that overrules an import and its PARTIN.
	Addresses map[string]string
}

// Ours reports whether an MP-ID is one of our own.
func (s *Site) Ours(mpid string) bool { return slices.Contains(s.Self, mpid) }

// Watched reports whether a file from that time can give a finding.
func (s *Site) Watched(t time.Time) bool { return !t.Before(s.WatchFrom) }

// Strom returns the MP-ID under which we act as a BKV: the first that is not for Gas.
func (s *Site) Strom() string {
	return s.Self[max(slices.IndexFunc(s.Self, func(id string) bool { return !strings.HasPrefix(id, "98") }), 0)]
}

// AfterWerktage returns the end of the n-th Werktag after the day of t.
func (s *Site) AfterWerktage(t time.Time, n int) time.Time {
	return s.Calendar.Add(calendar.DateOf(t), n).At(24, 0).UTC()
}

// A Mako is a site together with the parts that its skills share.
type Mako struct {
	Site
	Fold              *skill.Fold
	Chase, SendPARTIN *skill.Tool
	Reads             []*skill.Read
}

// New prepares the shared parts.
func New(site Site) *Mako {
	m := &Mako{Site: site}
	m.Fold = &skill.Fold{Event: event.TypeInterchange, Accept: m.accept, Source: source, Run: m.fold}
	m.Chase, m.SendPARTIN, m.Reads = MailTool[Chase](&m.Site, "chase", aboutChase), m.sendPARTIN(), m.reads()
	return m
}

// The types of subject that checks are about.
const (
	// SubjectExchange is an interchange with its answers. Its id is a [Ref].
	SubjectExchange = "exchange"
	// SubjectPartner is a partner as one of our MP-IDs knows it. Its id is a [Link].
	SubjectPartner = "partner"
	// SubjectFormat is a version of CONTRL or APERAK that we do not know, such as APERAK:9.9.
	SubjectFormat = "format"
)

// A Link is one direction between two MP-IDs.
type Link struct {
	Sender, Receiver string
}

// String gives sender:receiver. A colon in a malformed MP-ID is escaped.
func (l Link) String() string { return url.QueryEscape(l.Sender) + ":" + url.QueryEscape(l.Receiver) }

// Partner returns the receiver as a subject.
func (l Link) Partner() facts.Subject { return facts.Subject{Type: SubjectPartner, ID: l.String()} }

// Source returns the subject that stands for all files between the two, in either direction.
func (l Link) Source() facts.Subject {
	return facts.Subject{Type: "source", ID: Link{min(l.Sender, l.Receiver), max(l.Sender, l.Receiver)}.String()}
}

// A Ref names an interchange by its UNB.
type Ref struct {
	Link
	Reference string
}

// String gives sender:receiver:reference.
func (r Ref) String() string { return r.Link.String() + ":" + r.Reference }

// Subject returns the interchange's exchange.
func (r Ref) Subject() facts.Subject { return facts.Subject{Type: SubjectExchange, ID: r.String()} }

// ParseRef reads the id of an exchange or, leaving Reference empty, of a partner.
func ParseRef(id string) Ref {
	sender, rest, _ := strings.Cut(id, ":")
	receiver, reference, _ := strings.Cut(rest, ":")
	sender, _ = url.QueryUnescape(sender)
	receiver, _ = url.QueryUnescape(receiver)
	return Ref{Link{sender, receiver}, reference}
}
