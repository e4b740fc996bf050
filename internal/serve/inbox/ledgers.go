package inbox

import (
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

// A ledgerForm says which fields the entries of a ledger have.
type ledgerForm struct {
	Name, Right string
	Fields      []string
}

var ledgerForms = []ledgerForm{
	{"follow_up", "case.work", []string{"until", "text"}},
	{"log_note", "case.work", []string{"text"}},
	{"exception", "case.work", []string{"key", "until", "text"}},
	{"resend_note", "case.work", []string{"text"}},
	{"contract_state", "case.work", []string{"value", "text"}},
	{"contact_address", "partner.write", []string{"value", "text"}},
}

func (f ledgerForm) choices(field string) []string {
	switch {
	case field == "key":
		return mako.ExceptableKinds
	case field == "value" && f.Name == "contract_state":
		return ledgers.ContractStates
	}
	return nil
}

func enterLedger(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	id := v.r.PathValue("id")
	_, err := v.api.ChangeLedger(v.ctx(), id, client.LedgerChange{
		Ledger: v.typed("ledger"), Lift: v.typed("lift") != "",
		Key: v.typed("argument.key"), Value: v.typed("argument.value"), Until: v.typed("argument.until"), Text: v.typed("argument.text"),
	})
	if err != nil {
		v.stepUp()
		return v.again(err, showPartner)
	}
	return v.redirect(partnerPageLink(id), notice{Key: "ledger.done"})
}

// typedFor returns a field of the refused form, if that was the ledger's.
func (v *visit) typedFor(ledger, field string) string {
	if v.typed("ledger") != ledger {
		return ""
	}
	return v.typed("argument." + field)
}
