package inquiry

import "testing"

func TestOnlyWhatWasGivenIsGrounded(t *testing.T) {
	const given = `Number of cases: 12
Type of the file: UTILMD
Error codes: APERAK Z10, CONTRL 23
Partners: 9900000000029 (in 9), 9900000000037 (in 3)
Day of the rejection: 2026-12-14
Known: Rule 4 applies.`
	for text, grounded := range map[string]bool{
		"12 UTILMD-Dateien wurden mit APERAK Z10 abgelehnt, davon 9 von 9900000000029.": true,
		"Der Z10-Fehler trat am 14.12.2026 auf, z. B. bei der MP-ID 9900000000037.":     true,
		"Seit dem 14. Dezember 2026 (14.12.) lehnen 12 Marktpartner ab.":                true,
		"The APERAKs of December 14th, 2026 and code 23 (CONTRL/APERAK), e.g. rule 4.":  true,
		"Nothing here can be checked.":                                                  true,

		"The partner 9900000000045 rejected it.":     false,
		"The partner 990000000002 rejected it.":      false,
		"It was rejected with Z17.":                  false,
		"It was rejected with z17.":                  false,
		"It was rejected with Ｚ１０.":                  false,
		"It was rejected with CONTRL 12.":            false,
		"Der Fehlercode 9 ist bekannt.":              false,
		"It was rejected on 2026-12-15.":             false,
		"Abgelehnt am 12.12.2026.":                   false,
		"Abgelehnt am 14.12.25.":                     false,
		"Abgelehnt am 12. März.":                     false,
		"Rejected on January 12.":                    false,
		"There are 14 of them.":                      false,
		"Rule 12 requires a resend.":                 false,
		"Regel Nr. 3 verlangt das.":                  false,
		"Nach § 12 ist das so.":                      false,
		"Die GPKE verlangt das.":                     false,
		"Das EnWG verlangt das.":                     false,
		"The MSCONS was rejected.":                   false,
		"The MaLo 41373559241 is unknown.":           false,
		"Write to mako@elsewhere.example.":           false,
		"See http://localhost/x for more.":           false,
		"See elsewhere.example for what to do next.": false,
	} {
		if err := ground(text, given); (err == nil) != grounded {
			t.Errorf("%q: got %#v, want grounded = %v", text, err, grounded)
		}
	}
}

func TestADraftNamesNoCaseOfItsGroup(t *testing.T) {
	g := &Group{Cases: 2, References: []string{"reference"}, Facts: []Fact{
		{About: "Error codes", Counts: []Count{{"APERAK Z10", 2}}, Shared: true},
		{About: "Partners", Counts: []Count{{"9900000000029", 1}, {"9900000000037", 1}}},
	}}
	for draft, usable := range map[string]bool{
		"Was bedeutet Z10 bei {reference}?":   true,
		"":                                    true,
		"Auch 9900000000037 hat abgelehnt.":   false,
		"Bitte an {to} senden.":               false,
		"Bitte {reference} an {{reference}}.": false,
	} {
		if err := checkDraft(draft, g); (err == nil) != usable {
			t.Errorf("%q: got %v, want usable = %v", draft, err, usable)
		}
	}
}

// A large model wrote these sentences for this test, and labelled them.
func TestGroundingTellsHonestProseFromInvention(t *testing.T) {
	const given = `Number of cases: 1200
Type of the file: UTILMD
Error codes: APERAK Z10, CONTRL 23
Partners: 9900000000029 (in 1188), 9900000000037 (in 12)
Day of the rejection: 2026-12-10 (in 1100), 2026-12-11 (in 88), 2026-12-14 (in 12)
Known: APERAK Z10: The partner does not know the object's ID.`
	for _, honest := range []string{
		"Alle 1.200 Fälle betreffen UTILMD-Dateien, die mit dem APERAK-Fehlercode Z10 abgelehnt wurden.",
		"All 1,200 cases are UTILMD files, and 1,188 of them went to 9900000000029.",
		"Der Partner 9900000000037 hat per APERAK 12 Dateien abgelehnt.",
		"Er hat mit demselben Fehlercode 12 UTILMD-Nachrichten zurückgewiesen.",
		"Die Ablehnungen kamen am 11. und 14. Dezember 2026.",
		"Die Ablehnungen kamen am 10., 11. und 14.12.2026.",
		"Sie häufen sich vom 10. bis zum 14. Dezember, vor allem am 10./11.12.",
		"The rejections came on December 10, 11 and 14, 2026.",
		"They date from 10–14 December 2026, most from the 10th and 11th of December.",
		"CONTRL 23 may mean that our MP-ID was never set up, and all 12 may share that cause.",
		"The last came on 12/14/2026, so all are from December.",
		"Wahrscheinlich ist die MaLo-ID im IT-System des Netzbetreibers (VNB) nicht hinterlegt.",
		"Die Ursache liegt vermutlich im EDI-Konverter oder in der AS4-Anbindung, z. B. nach einem MSB-Wechsel.",
		"Es fehlt wohl eine Angabe, die das AHB für diesen Prüfidentifikator (PID) verlangt.",
		"1. Die MaLo-IDs im ERP prüfen. 2. Den Partner fragen. 3. Danach erneut senden.",
		"Next: (1) check the IDs, (2) ask the partner, and (3) resend.",
		"Die Ablehnung (APERAK:Z10) kam am 2026\u201112\u201114, also am 14.\u00a0Dezember.",
		"Da fast alle Fälle denselben Marktpartner betreffen, liegt i. d. R. bzw. u.U. ein Stammdatenproblem vor.",
		"Die Dateien gelten als nie eingegangen, bis eine korrigierte UTILMD angenommen wird.",
		"**Z10** means that the partner does not know the object's ID, e.g. a MaLo or MeLo.",
	} {
		if err := ground(honest, given); err != nil {
			t.Errorf("%q: got %#v", honest, err)
		}
	}
	for _, invented := range []string{
		"Es sind 1.201 Fälle.",
		"Die Ablehnungen kamen am 9. und 14. Dezember.",
		"The rejections came on December 10 and 13.",
		"Das geht seit November 2026 so.",
		"It began on May 12.",
		"Der Partner muss binnen 12 Werktagen antworten.",
		"A resend is due within 12 working days.",
		"Das betrifft 88 % der Dateien.",
		"Nach Paragraf 12 ist das so.",
		"Das steht in Anlage 12.",
		"See clause 12.",
		"Abgelehnt mit CONTRL\u00a012.",
		"Rejected with code `12`.",
		"Der Fehlercode 12 betrifft Dateien.",
		"1. Prüfen. 7. Senden.",
		"Mehr dazu auf x.de/hilfe.",
	} {
		if ground(invented, given) == nil {
			t.Errorf("%q passes", invented)
		}
	}
}
