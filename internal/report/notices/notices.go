// Package notices tells people of the cases that wait for them, by mail and in chats.
//
// The commit that changes a case names its new records in a task (G10).
// [Office.Queue] puts those that matter into the queue of each channel, and
// [Office.Post] sends what is ripe there as one message. A queue holds ids and
// times. What a message says is read when it is sent, and its entries are removed
// only afterwards, so a notice may arrive twice and is never lost.
package notices

import (
	"log/slog"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// An Office serves the channels. It is safe for concurrent use, also across processes.
type Office struct {
	DB  *store.DB
	Log *slog.Logger
	// URL is the base of the links.
	URL      string
	Agents   *agents.Live
	Channels []*Channel
}

// A Channel is one mailbox or chat.
type Channel struct {
	Name string
	// Desks are the roles whose cases it hears of. Without any, it hears of all.
	Desks []string
	// Log has it list every record of those cases, whatever has become of them.
	Log bool
	// OnCall, if set, takes the place of Schedule.
	OnCall   *OnCall
	Language *Language
	Schedule Schedule
	Way      Way
}

// serves takes a case without roles for everyone's.
func (ch *Channel) serves(roles []string) bool {
	return len(ch.Desks) == 0 || len(roles) == 0 || slices.ContainsFunc(roles, func(role string) bool { return slices.Contains(ch.Desks, role) })
}

// desk returns the roles that a case goes to, and those that it escalates to.
func (o *Office) desk(c *cases.Case) (roles, wider []string) {
	a, err := o.Agents.Now().Catalog.Get(c.Agent)
	if err != nil {
		return nil, nil // the case is Klärfall's own, or its agent is gone
	}
	return a.Desk.Routed(c.Finding.Ruling.Routes()...).Of(c.Escalated), a.Desk.EscalateTo
}
