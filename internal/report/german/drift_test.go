package german

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// sources are the files and folders under internal whose prose a page can show.
var sources = []string{
	"engine", "skill", "skills", "serve/api", "report/crew", "market/deadline", "market/edifact", "market/partner",
	"market/sheet", "market/mabis", "market/letter", "market/calendar/month.go",
	"port/connector", "port/mcpclient", "port/mail/mail.go", "port/mail/smtp/smtp.go", "port/policy", "port/auth/auth.go",
	"record/feed", "host/files", "host/watch/target.go", "record/facts/source.go", "record/facts/time.go", "record/facts/reader.go", "record/store/doc.go",
	"record/journal/journal.go",
	"host/app/agents.go", "host/cloud/api.go", "host/cloud/core.go", "host/cloud/drop.go", "host/cloud/producers.go", "host/cloud/receive.go", "host/cloud/work.go",
	"host/cloud/relay", "host/local/deliver.go", "report/notices/state.go", "report/notices/webhook.go",
	"report/notices/heartbeat.go", "report/notices/monitor.go",
	"report/webhooks/out.go", "port/witness/witness.go", "record/merkle/checkpoint.go",
}

// ownGerman is the folder of the specialists, which declare both languages.
const ownGerman = "skills/domains/"

// exempt lists the places whose prose needs no German: a "file", a "file declaration" or a "call()".
var exempt = []string{
	// Logs and the OpenAPI document are English.
	"InfoContext()", "WarnContext()", "ErrorContext()", "Error()", "Warn()",
	"operation()", "creating()", "admitting()", "workRoute()", "remarkRoute()", "serve/api/document.go", "serve/api/partner_imports.go exampleList",
	"serve/api/onboarding.go exampleMail", "serve/api/calendar.go calendarFeed",
	// Only `klaerfall check` prints a file's warnings.
	"warn()", "warnSyntax()", "market/edifact/warnings.go",
	// A CONTRL's location has the partner's reference in it, and so is quoted.
	"market/edifact/contrl.go",
	// A fault in the configuration stops the start.
	"engine/agents/definition.go", "engine/agents/staff.go", "engine/agents/tiers.go", "engine/agents/trigger.go", "engine/agents/window.go", "engine/agents/agent.go assemble",
	"engine/agents/desk.go checkDesk", "skills/dayahead/settings.go", "skills/settlement/settings.go", "skills/onboarding/skill.go Check",
	"port/connector/config.go", "port/connector/route.go", "port/connector/probe.go", "port/connector/client.go New", "port/policy/policy.go Only", "port/auth/auth.go New",
	"host/app/agents.go agents", "host/app/agents.go seed", "host/cloud/api.go prepare", "host/cloud/producers.go checkAccounts", "port/policy/producers.go Check", "host/files/files.go CheckPatterns",
	"skills/arms.go", "skills/specialist/limit.go", "skills/specialist/specialisttest/specialisttest.go", "host/cloud/api.go deployed",
	// These speak to the authors of a producer.
	"skills/specialist/fold.go", "skills/specialist/record.go",
	"serve/api/cloudevents.go", "serve/api/events.go", "engine/admission/open.go openInterchange",
	"skills/dayahead/fold.go", "skills/onboarding/facts.go", "skills/settlement/fold_lists.go",
	// Only the command line has events read again.
	"engine/admission/reread.go Reread", "engine/admission/reread.go readsOtherwise",
	// Models are spoken to in English.
	"engine/inquiry/form.go", "engine/inquiry/ground.go", "engine/inquiry/group.go", "engine/inquiry/investigate.go", "engine/inquiry/plan.go",
	"engine/inquiry/read.go", "engine/inquiry/talk.go", "engine/counsel/session.go look", "skill/brief.go", "skills/mako/fields.go", "skills/mako/reads.go",
	"skills/mako/ask.go", "skills/acknowledgements/tools.go", "skills/acknowledgements/brief.go knowledge",
	"skills/acknowledgements/brief.go circumstances", "briefDuty()", "skills/registration/skill.go brief",
	"skills/onboarding/verdicts.go", "skills/mako/ledgers/tools.go tool",
	"engine/inquiry/draft.go", "engine/changes/instruct.go instruction",
	"engine/inquiry/analyse.go", "engine/inquiry/assist.go", "engine/inquiry/exchange.go", "engine/talks/matters.go", "skills/staff.go",
	// A suggested rule is written in its agent's language.
	"engine/changes/reflect.go germanSuggestion",
	// Only the command line explains policy, and takes a definition as a file.
	"serve/api/policy.go", "engine/agents/file.go",
	// The catalog has its sentences as they are put together.
	"port/policy/condition.go Compile",
	// Only the command line replays, and lists what may leave.
	"engine/counsel/tape.go", "engine/rounds/replay.go", "engine/counsel/egress.go", "engine/agents/models.go", "engine/budgets/amount.go",
	"engine/counsel/exits.go", "serve/api/egress.go", "port/policy/request.go egressPermit",
	// Only the command line erases and exports, and only systems call a webhook.
	"engine/erasure/holds.go", "engine/erasure/request.go Ask", "engine/erasure/request.go Confirm", "engine/erasure/request.go known",
	"engine/erasure/request.go byPerson", "engine/erasure/request.go hasSpoken", "engine/notary/notary.go ErrUnattested", "record/merkle/checkpoint.go Open", "port/witness/witness.go ParseKey", "port/witness/witness.go Error", "Appendf()", "serve/api/log.go", "serve/api/webhooks.go",
	// These never leave the program.
	"port/connector/identity.go", "record/journal/journal.go Statement", "engine/admission/blob.go",
	"skill/guard.go Prohibited", "market/letter/history.go", "market/sheet/month.go monthLayouts",
	"port/connector/connectortest/connectortest.go",
	"engine/admission/admission.go errSeveralChunks", "engine/admission/fold.go errShiftOver",
	"engine/counsel/counsel.go", "engine/counsel/steps.go", "engine/counsel/quarantine.go ErrQuarantined", "divergence()",
	// A plan is shown as it is sent, and HTTP is not prose.
	"engine/proposals/plan.go lines", "skills/mako/mail.go compose", "skills/mako/mail.go spell", "skills/mako/chase.go overdue", "skills/mako/chase.go unknown",
	"skills/dayahead/letters.go", "skills/onboarding/letters.go", "skills/settlement/letters.go",
	"port/connector/transport.go request", "Set()",
}

// parts are literals that the code builds into longer sentences. Each must be
// inside a pattern, where any other literal must be all of one.
var parts = []string{
	"cannot be used", "cannot be settled as sent", "mail server", ", with the reference {…}",
	"The problem is still there after the action", ", and an answer was due {…}",
	"{…} of {…} transactions in", "our {…}", "the resend {…}", "The partner writes",
	"{…}, so nothing was stored; send it again after Retry-After, or raise limits.",
}

// prose has a word next to another word or a gap.
var prose = regexp.MustCompile(`\b[A-Za-z][a-z]+[,:;]? (\pL|\{…\})|\{…\}[,:;]? [a-z]{2}`)

// gaps may be one hole in a pattern.
var gaps = regexp.MustCompile(`\{…\}( \{…\})+`)

func TestProseHasGerman(t *testing.T) {
	var known []string
	for _, e := range entries() {
		known = append(known, sentencesOf(e.english)...)
	}
	unused := slices.Clone(parts)
	for _, l := range literals(t) {
		for _, s := range sentencesOf(l.text) {
			if l.exempt || !prose.MatchString(s) {
				continue
			}
			form := strings.ReplaceAll(regexp.QuoteMeta(gaps.ReplaceAllString(strings.TrimPrefix(s, gap+": "), gap)), regexp.QuoteMeta(gap), ".*")
			if slices.Contains(parts, s) {
				unused = slices.DeleteFunc(unused, func(part string) bool { return part == s })
			} else {
				form = `^(.*: |\{\w+\} )?` + form + "$"
			}
			if !slices.ContainsFunc(known, regexp.MustCompile(form).MatchString) {
				t.Errorf("%s has no German. Add this to a file in internal/report/german/catalog:\n\n[%s]\n%s\n\tTHE GERMAN\n\n%s",
					l.position, headingOf(s), s, howToAdd)
			}
		}
	}
	for _, part := range unused {
		t.Errorf("%q is no longer in the source; remove it from parts", part)
	}
}

const howToAdd = "Give each " + gap + " a kind, as german.go explains. If the literal is only part of a sentence, add the whole " +
	"sentence, and list the literal in parts. If no operator sees it, list its place in exempt."

func headingOf(sentence string) string {
	switch {
	case strings.HasSuffix(sentence, "."):
		return "sentence"
	case sentence[0] >= 'a' && sentence[0] <= 'z' || strings.HasPrefix(sentence, gap+": "):
		return "error"
	}
	return "line"
}

var word = regexp.MustCompile(`[\pL_]+`)

// TestEnglishIsInSource requires that a pattern's words can be put together from whole runs of words in the source.
func TestEnglishIsInSource(t *testing.T) {
	runs := map[string]bool{}
	for _, l := range literals(t) {
		for _, s := range sentencesOf(l.text) {
			for run := range strings.SplitSeq(s, gap) {
				runs[strings.Join(word.FindAllString(run, -1), " ")] = true
			}
		}
	}
	for _, e := range entries() {
		if e.file == "catalog/validation.txt" {
			continue
		}
		for _, run := range parse(e.english).words {
			if !madeOf(runs, word.FindAllString(run, -1)) {
				t.Errorf("%s: the source no longer says %q. Reword or remove this pattern and its German:\n%s", e.file, run, e.english)
			}
		}
	}
}

func madeOf(runs map[string]bool, words []string) bool {
	for n := len(words); n > 0; n-- {
		if runs[strings.Join(words[:n], " ")] && madeOf(runs, words[n:]) {
			return true
		}
	}
	return len(words) == 0
}
