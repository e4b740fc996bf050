package onboarding

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/klaerfall/klaerfall/internal/market/letter"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// The nine verdicts on a reply. They are our own.
const (
	Confirmed      = "confirmed"
	InProgress     = "in_progress"
	NeedsData      = "needs_data"
	NeedsContract  = "needs_contract"
	OtherAddress   = "other_address"
	NotResponsible = "not_responsible"
	OutOfOffice    = "out_of_office"
	Bounce         = "bounce"
	Other          = "other"
)

// Verdicts says to a model what each means.
var Verdicts = []skill.Meaning{
	{Name: Confirmed, About: "The partner has set us up as a market partner, and asks for nothing."},
	{Name: InProgress, About: "The partner has our mail or is working on it, and has not set us up yet."},
	{Name: NeedsData, About: "The partner asks for our data, such as a contact sheet, a certificate or a Bilanzkreis."},
	{Name: NeedsContract, About: "The partner wants a contract or a Zuordnungsvereinbarung signed first."},
	{Name: OtherAddress, About: "The partner wants us to write to another address from now on."},
	{Name: NotResponsible, About: "The partner refuses, or says that it does not operate this grid."},
	{Name: OutOfOffice, About: "An automatic note that someone is away."},
	{Name: Bounce, About: "A mail server says that our mail could not be delivered."},
	{Name: Other, About: "Anything else, or several of these at once."},
}

// A pattern finds a verdict in one sentence.
type pattern struct {
	verdict string
	finds   *regexp.Regexp
}

// patterns are compiled on first use, since most functions never read a mail.
var patterns = sync.OnceValue(func() (all []pattern) {
	for _, p := range [][2]string{
		{Bounce, `unzustellbar|nicht zugestellt werden|undeliver|delivery (has )?failed|could not be delivered|delivery status notification \(failure`},
		{OutOfOffice, `abwesenheit|out of (the )?office|außer haus|nicht im (büro|haus)|im urlaub|on (annual )?leave|on vacation`},
		{NotResponsible, `nicht (mehr )?zuständig|nicht (mehr )?(der|ihr) (zuständige )?netzbetreiber|betreiben (dieses netz nicht|kein)|not responsible|no longer (operate|responsible)|lehnen .{0,60} ab`},
		{NeedsContract, `(zuordnungsvereinbarung|vertrag|vereinbarung|contract|agreement).{0,80}(unterzeichn|unterschr|abschlie|\bsign)|(unterzeichn|unterschr|\bsign).{0,80}(vertrag|vereinbarung|contract|agreement)`},
		{OtherAddress, `(wenden sie sich|richten sie|senden sie|schreiben sie|nutzen sie|verwenden sie|neue (e-?mail-?)?adresse|please (contact|use|write|send)|new (e-?mail )?address).{0,100}\S@\S`},
		{NeedsData, `(benötigen|brauchen|fehl(t|en)|senden sie uns|teilen sie uns|übermitteln sie|we (still )?(need|require)|please (send|provide)).{0,100}(datenblatt|stammdaten|zertifikat|bilanzkreis|mp-id|codenummer|\beic\b|kontaktdaten|master data|certificate|data sheet|contact (sheet|details))`},
		{Confirmed, `\b(angelegt|eingerichtet|hinterlegt|eingepflegt|freigeschaltet|set (you |it )?up|registered|onboarded)\b`},
		{InProgress, `in bearbeitung|(wird|werden) .{0,60}(bearbeite|prüfen|geprüft|angelegt|eingerichtet)|noch nicht (angelegt|eingerichtet)|melden uns|ticket|eingangsbestätigung|ist (bei uns )?eingegangen|we have received|get back to you|being processed|will be set up|not yet (been )?set up`},
	} {
		all = append(all, pattern{p[0], regexp.MustCompile(`(?i)` + p[1])})
	}
	return all
})

// hedges turn a confirmation into a denial, a promise or a question.
var hedges = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\?|n't|\b(nicht|kein\w*|nie|sobald|wenn|falls|ob|bevor|erst|wird|werden|soll\w*|muss|müssen|bitte|not|no|never|once|when|if|before|will|must|should|please|cannot|unable)\b`)
})

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?]\s|\n\n`) })

// What the patterns claim for themselves. The numbers are ours, and no measured rates.
const (
	byHeaders = 0.99
	oneMatch  = 0.8
	several   = 0.5
)

// guess sorts a reply by patterns alone. It is unsure unless exactly one verdict is left.
func guess(l letter.Letter) Verdict {
	if l.Bounce {
		return Verdict{Name: Bounce, Confidence: byHeaders, Quotation: l.Subject, By: ByPattern}
	}
	var found []Verdict
	for _, p := range patterns() {
		for _, sentence := range sentences(l) {
			if p.finds.MatchString(sentence) && (p.verdict != Confirmed || sentence != l.Subject && !hedges().MatchString(sentence)) {
				found = append(found, Verdict{Name: p.verdict, Confidence: oneMatch, Quotation: fmt.Sprintf("%.200s", sentence), By: ByPattern})
				break
			}
		}
	}
	if len(found) == 0 {
		return Verdict{Name: Other, By: ByPattern}
	}
	// A note from a program may name a deputy or a ticket, and means no more for that. A person's may mean both.
	first := found[0]
	automatic := first.Name == Bounce || first.Name == OutOfOffice && l.Automatic
	asksAndWaits := len(found) == 2 && found[1].Name == InProgress && first.Name != Confirmed
	if len(found) > 1 && !automatic && !asksAndWaits {
		first.Confidence = several
	}
	return first
}

func sentences(l letter.Letter) (all []string) {
	from := 0
	for _, end := range append(sentenceEnd().FindAllStringIndex(l.Text, -1), []int{0, len(l.Text)}) {
		all, from = append(all, strings.Join(strings.Fields(l.Text[from:end[1]]), " ")), end[1]
	}
	return append(all, l.Subject)
}
