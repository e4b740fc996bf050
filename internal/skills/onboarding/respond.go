package onboarding

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

type replyEvidence struct {
	From        string    `json:"from"`
	Subject     string    `json:"subject,omitempty"`
	Date        time.Time `json:"date"`
	Text        string    `json:"text,omitempty"`
	Attachments []string  `json:"attachments,omitempty"`
	Verdict
}

// reply finds a mail that a person must sort, or whose verdict asks something of us.
func (o *onboarding) reply(ctx context.Context, env *skill.Env, id string) (skill.Result, error) {
	r, err := ReadReply(ctx, env, id)
	if errors.Is(err, store.ErrNotFound) {
		return skill.Result{}, nil // it has been erased
	}
	if err != nil || !o.Watched(r.Date) {
		return skill.Result{}, err
	}
	result := skill.Result{Ask: r.question(env), Remedied: r.Verdict.By == ByPerson, Because: "The reply is sorted, and asks nothing more of us."}
	if r.Reading {
		return result, nil
	}
	f := &skill.Finding{
		Category: "reply", Score: 40, Partner: r.Partner, Next: skill.Person, Ours: true,
		Evidence:    canon.JSON(replyEvidence{r.From, r.Subject, r.Date, r.Text, r.Attachments, r.Verdict}),
		Explanation: fmt.Sprintf("The mail is from %s.", calendar.Spell(r.Date)),
	}
	if r.Verdict.Quotation != "" {
		f.Explanation += fmt.Sprintf(" It says %q.", r.Verdict.Quotation)
	}
	open := true
	if r.Sorted() {
		open, err = o.respond(ctx, env, f, r)
	} else {
		unsorted(f, r)
	}
	if open {
		result.Finding = f
	}
	return result, err
}

func unsorted(f *skill.Finding, r *Reply) {
	f.Summary, f.Advice = fmt.Sprintf("A reply from %s needs a verdict", r.Partner), "Read the mail, and give it a verdict."
	switch {
	case r.Partner == "":
		f.Summary, f.Advice = "A reply names no single partner", "Read the mail, and give it a partner and a verdict."
	case r.Verdict.Name == Other:
		f.Explanation += " It fits none of the verdicts."
	default:
		f.Explanation += fmt.Sprintf(" The likeliest verdict has a confidence of %d percent, and it takes %d.", int(100*r.Verdict.Confidence), int(100*Sure))
	}
}

// respond completes the finding of a sorted reply, and reports whether anything is left to do.
func (o *onboarding) respond(ctx context.Context, env *skill.Env, f *skill.Finding, r *Reply) (open bool, _ error) {
	if r.Partner == "" {
		return false, nil
	}
	sent, err := facts.Collect[Sent](ctx, env.Facts, facts.Range{Subject: onboardingOf(r.Partner), Prefix: mailPrefix})
	if err != nil {
		return false, err
	}
	switch r.Verdict.Name {
	case Confirmed:
		return o.noteResend(ctx, env, f, r)
	case NeedsContract:
		return o.noteContract(ctx, env, f, r)
	case OtherAddress, Bounce:
		return o.changeAddress(ctx, env, f, r, sent)
	case NotResponsible:
		f.Score, f.Summary = 60, fmt.Sprintf("%s refuses, or says that it is not responsible", r.Partner)
		f.Advice = "Find out who operates the customer's grid, have the market system corrected, and close the case."
		return true, nil
	case NeedsData:
		f.Summary, f.Advice = fmt.Sprintf("%s asks for our data", r.Partner), "Send the partner our data, and add whatever else it asks for."
		informed := slices.ContainsFunc(sent, func(s Sent) bool { return s.Kind == information && !s.At.Before(r.Date) })
		return !informed, o.MailOrHandOver(ctx, env, f, o.inform, "Close the case afterwards.", func(to string) mako.Mail {
			return Information{o.introduce(to, r.Partner), r.ID}
		})
	}
	return false, nil
}

// noteResend lets the files go again that the partner had refused with CONTRL 23 before it wrote.
func (o *onboarding) noteResend(ctx context.Context, env *skill.Env, f *skill.Finding, r *Reply) (bool, error) {
	link := o.link(r.Partner)
	accepted, err := mako.LastAcceptance(ctx, env, link)
	if err != nil {
		return false, err
	}
	refusal, err := mako.FirstRefusal(ctx, env, link, accepted)
	if err != nil || refusal.At.IsZero() || refusal.At.After(r.Date) {
		return false, err
	}
	note, err := mako.ReadEntry(ctx, env.Facts, r.Partner, mako.ResendNotes, "")
	f.Summary, f.Advice = fmt.Sprintf("%s has set us up, and can be sent again what it refused", r.Partner), "Enter a resend note for the partner."
	f.Next, f.Remedy = skill.Act, o.ledgers.ResendNote.Call(ledgers.Change{About: r.Partner, After: note.Revision})
	return note.At.Before(r.Date), err
}

func (o *onboarding) noteContract(ctx context.Context, env *skill.Env, f *skill.Finding, r *Reply) (bool, error) {
	const requested = "requested"
	state, err := mako.ReadEntry(ctx, env.Facts, r.Partner, mako.ContractStates, "")
	f.Summary, f.Advice = fmt.Sprintf("%s wants a contract first", r.Partner), "Have the contract signed and sent, and record that as its state."
	if state.At.Before(r.Date) {
		f.Next, f.Remedy = skill.Act, o.ledgers.ContractState.Call(ledgers.Change{About: r.Partner, Value: requested, After: state.Revision})
		return true, err
	}
	return state.Value == requested, err
}

// changeAddress takes a new address from the text by code, and only if there is exactly one (G6).
func (o *onboarding) changeAddress(ctx context.Context, env *skill.Env, f *skill.Finding, r *Reply, sent []Sent) (bool, error) {
	p, err := o.Profile(ctx, env.Facts, r.Partner)
	if err != nil || !p.Entered.At.Before(r.Date) {
		return false, err
	}
	current := p.Value(partner.Email).Text
	if r.Verdict.Name == Bounce {
		f.Score, f.Summary = 55, fmt.Sprintf("Our mail to %s could not be delivered", r.Partner)
		f.Advice = "Find the partner's current address, and enter it as its contact address."
		sent = slices.DeleteFunc(sent, func(s Sent) bool { return s.At.After(r.Date) || s.To == "" })
		return len(sent) == 0 || strings.EqualFold(sent[len(sent)-1].To, current), nil
	}
	f.Summary, f.Advice = fmt.Sprintf("%s names another address", r.Partner), "Make sure that the mail is really from the partner, and enter the new contact address."
	named := addresses(r.redirection())
	if len(named) == 1 && named[0] != strings.ToLower(current) {
		f.Next, f.Remedy = skill.Act, o.ledgers.ContactAddress.Call(ledgers.Change{About: r.Partner, Value: named[0], After: p.Entered.Revision})
	}
	return len(named) != 1 || f.Remedy != nil, nil
}

// redirection returns the sentence in which the patterns have found a new address, or all of
// the text if they have not. It never ends within a word, as the quotation and the stored text may.
func (r *Reply) redirection() string {
	l := r.Letter
	if utf8.RuneCountInString(l.Text) == maxRead {
		l.Text = strings.TrimRightFunc(l.Text, func(c rune) bool { return !unicode.IsSpace(c) })
	}
	if r.Pattern.Name != OtherAddress {
		return l.Text
	}
	for _, sentence := range sentences(l) {
		if strings.HasPrefix(sentence, r.Pattern.Quotation) {
			return sentence
		}
	}
	return ""
}

func addresses(text string) (found []string) {
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`<>()[]"',;:!?`, r) }) {
		if word = strings.TrimRight(word, "."); ident.CheckEmail(word) == nil && !slices.Contains(found, word) {
			found = append(found, word)
		}
	}
	return found
}

// ReplyKind is that of a finding about a mail.
const ReplyKind = "reply"

// Bounced reports whether such a finding is about a mail of ours that has come back.
func Bounced(f *skill.Finding) bool {
	var e replyEvidence
	return json.Unmarshal(f.Evidence, &e) == nil && e.Name == Bounce
}
