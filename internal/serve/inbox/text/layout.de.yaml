language.code: en
language.name: English

format.moment: "02.01.2006, 15:04"
format.date: "02.01.2006"
format.thousands: "."
span.moment: unter 1 Min.
span.minutes: "{{.Count}} Min."
span.hours: "{{.Count}} Std."
span.days: "{{.Count}} Tg."
time.now: gerade eben
time.ago: vor {{.Span}}
time.left: noch {{.Span}}
time.overdue: "{{.Span}} überfällig"

nav.skip: Zum Inhalt springen
nav.menu: Menü
nav.to_approve: Freizugeben
nav.for_person: Manuell zu klären
nav.improvements: Verbesserungen
nav.failed: Fehlgeschlagen
nav.snoozed: Wiedervorlage
nav.open: Alle offenen
nav.done: Erledigt
nav.missed: Verpasste Fristen
nav.partners: Marktpartner
nav.analytics: Auswertung
nav.activity: Aktivität
nav.runs: Läufe
nav.sources: Quellen
nav.sign_out: Abmelden

notice.show: Anzeigen
dialog.close: Schließen
dialog.cancel: Abbrechen
paging.label: Seiten
paging.first: Erste Seite
paging.next: Nächste Seite
connection.expired: Ihre Anmeldung ist abgelaufen, daher wird diese Seite nicht mehr aktualisiert. Ihre Eingaben bleiben erhalten.
connection.offline: Klärfall antwortet nicht, daher kann diese Seite veraltet sein. Es wird weiter versucht.

keys.button: Tasten
keys.title: Tastenkürzel
keys.moving: Navigieren
keys.next: Nächster Fall
keys.previous: Vorheriger Fall
keys.open: Öffnen
keys.back: Zurück zur Liste
keys.search: Suchen
keys.filter: Filtern
keys.bulk: Gemeinsam prüfen
keys.views: Ansicht wechseln
keys.acting: Im Fall
keys.approve: Freigeben
keys.reject: Ablehnen
keys.edit: Bearbeiten
keys.claim: Übernehmen oder abgeben
keys.assign: Zuweisen
keys.comment: Kommentieren
keys.snooze: Auf Wiedervorlage
keys.did: Selbst erledigt
keys.send: Formular absenden
keys.enabled: Diese Kürzel in diesem Browser verwenden

error.failed: Das hat nicht geklappt
error.forbidden: Dafür fehlt Ihnen die Berechtigung
error.not_found: Nicht gefunden
error.busy: Zu viel auf einmal
error.refused: So ist das nicht möglich
error.see_log: Versuchen Sie es erneut. Bleibt der Fehler, steht die Ursache im Protokoll des Servers.
error.no_page: Diese Seite gibt es im Posteingang nicht. Prüfen Sie die Adresse.
error.bad_form: Das Formular kam unvollständig an. Laden Sie die Seite neu und senden Sie es noch einmal.
error.too_large: Das Formular ist größer als 256 KB. Kürzen Sie den Text und senden Sie es noch einmal.
error.home: Zum Posteingang
error.again: Erneut versuchen
conflict.now: "Für Sie wurde nichts erfasst. So steht der Fall jetzt: {{.Note}}"
conflict.stale: Der Plan hat sich geändert, seit Sie ihn gelesen haben, oder wurde zurückgezogen
conflict.expired: Der Vorschlag ist abgelaufen
conflict.already_decided: Darüber wurde bereits entschieden
conflict.wrong_state: Der Fall hat sich inzwischen geändert

signed_out.sign_in: Anmelden
signed_out.done: Sie sind abgemeldet
signed_out.done_text: Ihre Fälle warten, bis Sie zurück sind.
signed_out.denied: Die Anmeldung wurde abgelehnt
signed_out.denied_text: Versuchen Sie es erneut, oder bitten Sie Ihre Administration um Zugang zu Klärfall.
signed_out.expired: Ihre Anmeldung ist abgelaufen
signed_out.expired_text: Melden Sie sich erneut an. Ihre Eingaben in diesem Tab bleiben erhalten.
signed_out.unavailable: Die Anmeldung ist gerade nicht möglich
signed_out.unavailable_text: Der Anmeldedienst antwortet nicht. Versuchen Sie es gleich noch einmal.
signed_out.too_large: Ihre Anmeldung ist zu groß zum Speichern
signed_out.too_large_text: Das Token passt nicht in die Cookies des Browsers. Bitten Sie Ihre Administration, weniger Gruppen oder Claims aufzunehmen.
custody.held: Die Daten wurden wiederhergestellt. Es wird nichts gesendet, bis die Administration den Versand freigibt.
custody.unattested: Diese Installation ist nicht attestiert. Ihre Aufzeichnungen sind nicht signiert und lassen sich daher nicht unabhängig prüfen.
