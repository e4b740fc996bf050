package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cedar-policy/cedar-go"
)

// AgentPrefix starts the identity of every agent.
const AgentPrefix = "agent:"

// A Principal is who asks. The zero value is a caller without a token.
type Principal struct {
	// ID is a verified token's subject, or an agent's identity.
	ID    string   `json:"id"`
	Name  string   `json:"name,omitempty"`
	Roles []string `json:"roles,omitempty"`
	// For is set while a deputy acts in an absent person's right.
	For *Mandate `json:"for,omitempty"`
}

// OutsideAgent is the role of someone else's agent.
const OutsideAgent = "outside-agent"

// Caller returns whom a verified token stands for. With the role [OutsideAgent] that is an agent, whatever other roles it has (G5).
func Caller(subject, name string, roles []string) Principal {
	if slices.Contains(roles, OutsideAgent) {
		return Principal{ID: AgentPrefix + "outside/" + subject, Name: cmp.Or(name, subject) + " (agent)", Roles: roles}
	}
	return Principal{ID: subject, Name: name, Roles: roles}
}

// IsAgent reports whether the principal is an agent, whatever its roles say.
func (p Principal) IsAgent() bool { return strings.HasPrefix(p.ID, AgentPrefix) }

// String returns the name that people know the principal by.
func (p Principal) String() string {
	if p.Name != "" {
		return p.Name
	}
	return p.ID
}

func (p Principal) entity() cedar.Entity {
	kind := cedar.EntityType("Person")
	switch {
	case p.ID == "":
		kind, p.Roles = "Anonymous", nil // a role belongs to someone
	case p.IsAgent():
		kind = "Agent"
	}
	roles := make([]cedar.EntityUID, len(p.Roles))
	for i, role := range p.Roles {
		roles[i] = cedar.NewEntityUID("Role", cedar.String(role))
	}
	return cedar.Entity{UID: cedar.NewEntityUID(kind, cedar.String(p.ID)), Parents: cedar.NewEntityUIDSet(roles...)}
}

// An Action is a right, as the schema names it.
type Action string

// The actions on routes.
const (
	ReadService  Action = "service.read"
	PublishEvent Action = "event.publish"
	ReadEvent    Action = "event.read"
	ReadCase     Action = "case.read"
	WorkCase     Action = "case.work"
	DecideCase   Action = "case.decide"
	ReadJournal  Action = "journal.read"
	ReadAgent    Action = "agent.read"
	RunAgent     Action = "agent.run"

	ReadSelf      Action = "self.read"
	ReadDeadline  Action = "deadline.read"
	ReadAnalytics Action = "analytics.read"
	ReadPartner   Action = "partner.read"
	WritePartner  Action = "partner.write"

	ReadAbsence Action = "absence.read"
	// WriteAbsence is for one's own absences and for confirming, and ManageAbsence also for those of others.
	WriteAbsence  Action = "absence.write"
	ManageAbsence Action = "absence.manage"
	StandIn       Action = "absence.stand_in"

	RequestErasure Action = "erasure.request"
	ConfirmErasure Action = "erasure.confirm"
	WriteHold      Action = "hold.write"
	// Resume releases sending after a restore, and begins a new log after a fork.
	Resume Action = "restore.resume"

	// DraftChange proposes a change to an agent or a rule, and AdoptChange signs one.
	DraftChange Action = "agent.draft"
	AdoptChange Action = "agent.adopt"
	// HaltAgent pauses an agent, ends that pause, and stops all agents. LiftStop lets them go on.
	HaltAgent Action = "agent.halt"
	LiftStop  Action = "agent.start"
	// GrantTier is what one of the two must have who sign a change to the crew's tiers.
	GrantTier Action = "agent.grant"
	// AskAgent is for one's own conversations and remembered facts.
	AskAgent Action = "agent.ask"
)

// The actions on tools.
const (
	Propose Action = "tool.propose"
	Approve Action = "tool.approve"
	Execute Action = "tool.execute"
)

// SendToModel is the action on a model.
const SendToModel Action = "model.send"

// An Egress describes data of one class on its way to a model.
type Egress struct {
	// Model is the name in the configuration, and ID the provider's.
	Model, Driver, ID     string
	Agent, Purpose, Class string
}

// AllowEgress returns nil, or an error that wraps [ErrDenied] and says why.
func (s *Set) AllowEgress(who Principal, e Egress) error {
	_, err := s.askEgress(who, e)
	return err
}

const egressPermit = `@id(%s)
permit (principal == %s, action == Action::"model.send", resource == %s)
when { context.purpose == %s && context.class == %s };`

// MissingPermit returns a policy that would allow e and no more. It is empty if e is allowed, or if no permit could help.
func (s *Set) MissingPermit(who Principal, e Egress) string {
	if unmentioned, _ := s.askEgress(who, e); !unmentioned {
		return ""
	}
	quoted := func(text string) []byte { return cedar.String(text).MarshalCedar() }
	return fmt.Sprintf(egressPermit, quoted(e.Agent+"-"+e.Purpose+"-"+e.Class),
		who.entity().UID, cedar.NewEntityUID("Model", cedar.String(e.Model)), quoted(e.Purpose), quoted(e.Class))
}

func (s *Set) askEgress(who Principal, e Egress) (unmentioned bool, _ error) {
	model := cedar.Entity{
		UID:        cedar.NewEntityUID("Model", cedar.String(e.Model)),
		Attributes: cedar.NewRecord(cedar.RecordMap{"driver": cedar.String(e.Driver), "id": cedar.String(e.ID)}),
	}
	return s.ask(who, SendToModel, model, cedar.RecordMap{
		"agent": cedar.String(e.Agent), "purpose": cedar.String(e.Purpose), "class": cedar.String(e.Class),
	})
}

// AllowRoute returns nil, or an error that wraps [ErrDenied] and says why.
func (s *Set) AllowRoute(who Principal, action Action, operation string) error {
	return s.decide(who, action, cedar.Entity{UID: cedar.NewEntityUID("Route", cedar.String(operation))}, nil)
}

// An Effect describes a use of a tool.
type Effect struct {
	Tool, ToolPolicy    string
	Agent, Autonomy     string
	Kind, Risk, Partner string
	Targets, Approvals  int
	// Requester is the id of the person who asked for the action, if one did.
	Requester string
	// RiskFound is the check's own risk, if a rule has raised it. Both must then be allowed, so that no rule lifts a forbid.
	RiskFound string
}

// AllowEffect returns nil, or an error that wraps [ErrDenied] and says why.
func (s *Set) AllowEffect(who Principal, action Action, e Effect) error {
	if found := e; e.RiskFound != "" {
		found.Risk, found.RiskFound = e.RiskFound, ""
		if err := s.AllowEffect(who, action, found); err != nil {
			return err
		}
	}
	tool := cedar.Entity{
		UID:        cedar.NewEntityUID("Tool", cedar.String(e.Tool)),
		Attributes: cedar.NewRecord(cedar.RecordMap{"policy": cedar.String(e.ToolPolicy)}),
	}
	return s.decide(who, action, tool, cedar.RecordMap{
		"agent":     cedar.String(e.Agent),
		"autonomy":  cedar.String(e.Autonomy),
		"kind":      cedar.String(e.Kind),
		"risk":      cedar.String(e.Risk),
		"partner":   cedar.String(e.Partner),
		"targets":   cedar.Long(e.Targets),
		"approvals": cedar.Long(e.Approvals),
		"requester": cedar.Boolean(who.Speaks(e.Requester)),
	})
}
