action.approve: Freigeben
done.approve_first: Sie haben {{.Name}} freigegeben. Eine zweite Person muss noch freigeben.
done.approve_send: Sie haben {{.Name}} freigegeben. Es wird noch einmal geprüft und dann gesendet.
done.approve_advise: Sie haben {{.Name}} freigegeben. Es wird nichts gesendet; die Arbeit liegt nun bei einer Person.
done.approve_dry_run: Sie haben {{.Name}} freigegeben. Im Probelauf wird nichts gesendet.

action.reject: Ablehnen
about.reject: Es wird nichts gesendet, und der Fall geht an eine Person.
submit.reject: Ablehnen
done.reject: Sie haben den Vorschlag zu {{.Name}} abgelehnt. Es wird nichts gesendet.

action.edit: Bearbeiten
about.edit: Sie sehen den neuen Plan, bevor Sie ihn freigeben. Frühere Freigaben gelten nicht mehr.
submit.edit: Neuen Plan anzeigen
done.edit: Der neue Plan liegt vor und ist noch nicht freigegeben. Prüfen Sie die Änderung und geben Sie dann frei.
argument.transactions: Zu sendende Vorgänge
argument.to: Empfänger
argument.note: Hinweis an den Empfänger
error.no_items: Es bleibt nichts zu senden. Behalten Sie mindestens einen Eintrag, oder lehnen Sie den Vorschlag ab.
error.no_change: Es wurde nichts geändert. Ändern Sie ein Feld, oder geben Sie den Plan unverändert frei.

action.settle: Versand klären
about.settle: Klärfall kann nicht feststellen, ob dies gesendet wurde. Sehen Sie im sendenden System nach und tragen Sie das Ergebnis ein.
submit.settle: Festhalten
done.settle: Der Versand zu {{.Name}} ist geklärt.
settle.question: Wurde es gesendet?
settle.yes: Ja, es ging hinaus
settle.no: Nein, es ging nichts hinaus
settle.reference: UNB-Referenz
settle.at: Wann, deutsche Zeit (optional)

action.did: Selbst erledigt
about.did: Klärfall sendet nichts. Der Fall wird geschlossen, sobald die Dateien Ihre Arbeit bestätigen, und kommt sonst zurück.
submit.did: Selbst erledigt
done.did: Vermerkt. {{.Name}} wird geschlossen, sobald die Dateien es bestätigen.

action.propose-again: Erneut vorschlagen
about.propose-again: Der Agent prüft neu und erstellt eine neue Vorschau. Sofern das nicht nur einen abgelaufenen oder fehlgeschlagenen Vorschlag erneuert, müssen andere freigeben.
submit.propose-again: Erneut vorschlagen
done.propose-again: Der Agent bereitet einen neuen Vorschlag vor.

action.retry: Erneut versuchen
about.retry: Was fehlschlug, wird jetzt erneut versucht. Ohne Freigabe wird nichts gesendet.
submit.retry: Jetzt versuchen
done.retry: Es wird erneut versucht.

action.claim: Übernehmen
done.claim: Sie haben den Fall übernommen.
action.release: Abgeben
done.release: Der Fall ist wieder frei.

action.assign: Zuweisen
about.assign: Die Liste enthält alle, die schon an Fällen gearbeitet haben.
submit.assign: Zuweisen
done.assign: Der Fall ist zugewiesen.
assign.to: Person
assign.choose: Auswählen …

action.comment: Kommentieren
about.comment: Der Kommentar steht mit Ihrem Namen im Verlauf. Der Partner sieht ihn nicht.
submit.comment: Kommentar speichern
done.comment: Ihr Kommentar steht im Verlauf.

action.snooze: Auf Wiedervorlage
about.snooze: Der Fall verlässt für alle seine Ansicht und kommt von selbst zurück.
submit.snooze: Auf Wiedervorlage legen
done.snooze: "{{.Name}} liegt auf Wiedervorlage."
snooze.hour: "1 Stunde"
snooze.hours: "4 Stunden"
snooze.tomorrow: Morgen, 08:00
snooze.week: In einer Woche
snooze.until: Bis, deutsche Zeit
snooze.limit: Vor dem {{.Time}}, denn dann läuft die Frist oder der Vorschlag ab.
action.wake: Jetzt zurückholen
done.wake: Der Fall ist zurück in seiner Ansicht.

action.dismiss: Verwerfen
about.dismiss: Der Fall wird geschlossen, und es wird nichts gesendet. Er kommt nur mit neuen Belegen zurück.
submit.dismiss: Fall verwerfen
done.dismiss: "{{.Name}} ist verworfen."

action.close: Mit Ergebnis schließen
about.close: Der Fall wird auf Ihr Wort hin geschlossen, ohne Bestätigung durch die Dateien.
submit.close: Fall schließen
done.close: "{{.Name}} ist geschlossen."

form.reason: Begründung
form.remark: Anmerkung für den Verlauf (optional)
form.comment: Kommentar
error.no_text: Der Text ist leer. Schreiben Sie ein paar Worte und senden Sie erneut.
error.no_choice: Es wurde nichts gewählt. Wählen Sie eine der Möglichkeiten.
error.bad_time: Das ist kein Datum mit Uhrzeit. Wählen Sie eines, oder schreiben Sie 2026-12-14T09:30.
