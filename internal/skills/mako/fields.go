package mako

import (
	"regexp"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// The fields that may reach a model. A UNB reference is not among them, since its sender can write words in it.
var (
	FieldPartner   = market("partner", "Partners", passes(ident.CheckMPID))
	FieldSuccessor = market("successor", "Successors that the partner names", passes(ident.CheckMPID))
	FieldType      = grouping(market("message_type", "Type of the file", oneOf(messageTypes...)))
	FieldAnswer    = grouping(market("answer", "Answer that is missing", edifact.IsAnswer))
	FieldCode      = grouping(market("code", "Error codes", codeForm.MatchString))
	FieldPID       = market("pid", "Prüfidentifikatoren", passes(ident.CheckPID))
	FieldCount     = market("transactions", "Transactions in the file", countForm.MatchString)
	FieldFileDay   = market("file_day", "Day of the file", isDay)
	FieldDueDay    = market("due_day", "Day on which the answer was due", isDay)
	FieldRejected  = market("rejection_day", "Day of the rejection", isDay)
	FieldAccepted  = market("acceptance_day", "Day on which the partner last accepted a file of ours", isDay)
	FieldResent    = market("resend_day", "Day of a resend", isDay)
	FieldDeferred  = market("deferral_day", "Day until which the partner is not to be chased", isDay)
	FieldObject    = &skill.Field{Name: "object", About: "Locations that the partner objects to", Class: skill.Location, Valid: isLocation}
)

// Fields lists them.
var Fields = []*skill.Field{
	FieldType, FieldAnswer, FieldCode, FieldPartner, FieldSuccessor, FieldPID, FieldCount,
	FieldFileDay, FieldDueDay, FieldRejected, FieldAccepted, FieldResent, FieldDeferred, FieldObject,
}

var (
	messageTypes = []string{
		"APERAK", "COMDIS", "CONTRL", "IFTSTA", "INSRPT", "INVOIC", "MSCONS", "ORDCHG", "ORDERS",
		"ORDRSP", "PARTIN", "PRICAT", "QUOTES", "REMADV", "REQOTE", "UTILMD", "UTILTS",
	}
	codeForm      = regexp.MustCompile(`^(CONTRL|APERAK) [A-Z]?\d{1,3}$`)
	countForm     = regexp.MustCompile(`^\d+$`)
	referenceForm = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	// meteringPoint is narrower than a MeLo's own form, whose last twenty characters could spell words.
	meteringPoint = regexp.MustCompile(`^DE\d{11}(\d*[A-Z]){0,6}\d*$`)
)

func market(name, about string, valid func(string) bool) *skill.Field {
	return &skill.Field{Name: name, About: about, Class: skill.Market, Valid: valid}
}

func grouping(f *skill.Field) *skill.Field {
	f.Groups = true
	return f
}

func passes(check func(string) error) func(string) bool {
	return func(text string) bool { return check(text) == nil }
}

func oneOf(texts ...string) func(string) bool {
	return func(text string) bool { return slices.Contains(texts, text) }
}

func isDay(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func isLocation(text string) bool {
	return ident.CheckMaLo(text) == nil || ident.CheckMeLo(text) == nil && meteringPoint.MatchString(text)
}

// Day spells a time for a field. It is empty for the zero time.
func Day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return calendar.DateOf(t).String()
}

// NewBrief begins the brief of a finding.
func NewBrief(f *skill.Finding) *skill.Brief {
	b := &skill.Brief{References: map[string]string{}}
	b.Values.Add(FieldPartner, f.Partner)
	if FieldPartner.Valid(f.Partner) {
		b.References["partner"] = f.Partner
	}
	if len(f.Reference) <= 14 && referenceForm.MatchString(f.Reference) {
		b.References["reference"] = f.Reference
	}
	return b
}
