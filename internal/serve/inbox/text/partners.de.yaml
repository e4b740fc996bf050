partners.lead: Aus ihrer PARTIN, Ihren Listen und der Konfiguration.
partners.search: Name, MP-ID, Rolle
partners.partial: Das Verzeichnis hat mehr als 10.000 Partner. Nur die zuletzt geänderten werden gezeigt und durchsucht.
partners.none: Noch keine Partner
partners.none_text: Ein Partner erscheint hier, sobald seine PARTIN eintrifft oder eine Liste ihn nennt.
partners.no_match: Kein Partner passt
partners.no_match_text: Versuchen Sie es mit weniger Wörtern oder einem Teil der MP-ID.
partners.no_email: Keine Adresse
partners.field.name: Name
partners.field.role: Marktrolle
partners.field.email: E-Mail
partners.field.contact: Ansprechpartner
partners.field.phone: Telefon
partners.role.NB: Netzbetreiber (NB)
partners.role.ÜNB: Übertragungsnetzbetreiber (ÜNB)
partners.role.BIKO: Bilanzkoordinator (BIKO)
partners.role.BKV: Bilanzkreisverantwortlicher (BKV)
partners.role.LF: Lieferant (LF)
partners.role.MSB: Messstellenbetreiber (MSB)

partners.values: Stammdaten
partners.no_values: Noch ist nichts bekannt. Stammdaten kommen mit der PARTIN des Partners oder aus einer Liste.
partners.source: Quelle
partners.source.configuration: Konfiguration
partners.source.import: Import
partners.source.partin: PARTIN
partners.from_import: Import, zuletzt von {{.Name}} am {{.Date}}
partners.from_partin: PARTIN {{.Name}} vom {{.Date}}
partners.overruled: Gilt nicht
partners.precedence: Zuerst gilt die Konfiguration, dann Vermerk, Import und PARTIN. Mails gehen an die Adresse, die gilt.
partners.contacts: Ansprechpartner laut PARTIN
partners.topic.MS: Absender der Nachricht
partners.topic.Z10: Datenaustausch
partners.topic.Z11: Rahmenverträge
partners.topic.Z12: Kündigungen
partners.topic.Z13: Wechselprozesse
partners.topic.Z14: Stammdaten
partners.topic.Z16: Einspeisung
partners.topic.Z17: Abrechnung
partners.topic.Z18: Mehr- und Mindermengen
partners.topic.Z19: Bewegungsdaten
partners.topic.Z20: Sperren und Entsperren
partners.topic.Z21: Bilanzierung
partners.topic.Z33: Netzanschluss

partners.cases: Fälle
partners.no_cases: Zu diesem Partner gibt es keinen Fall.
partners.more_cases: Es kann weitere geben. Die beiden Links oben führen zu allen.
partners.exchanges: Nachrichtenaustausch
partners.no_exchanges: Von diesem Partner und an ihn liegt keine Datei vor.
partners.file: Datei
partners.time: Zeit
partners.direction.sent: Gesendet
partners.direction.received: Empfangen
partners.verdict: Ergebnis
partners.verdict.accepted: Angenommen
partners.verdict.rejected: Abgelehnt
partners.verdict.partly_rejected: Teils abgelehnt
partners.verdict.pending: Ausstehend
partners.verdict.overdue: Antwort überfällig
partners.verdict.answered: Beantwortet
partners.verdict.test: Testdatei
partners.verdict.unknown: Nicht bekannt
partners.rejected_of: "{{.Rejected}} von {{.All}} Vorgängen"
partners.due_sent: Frist des Partners {{.Time}}
partners.due_received: Unsere Frist {{.Time}}
partners.resent_as: Erneut gesendet als {{.Name}}
partners.replaces: Ersetzt {{.Name}}

deferral.defer: Zurückstellen
deferral.change: Zurückstellung ändern
deferral.lift: Zurückstellung aufheben
deferral.about_defer: Bis zum Ende dieses Tages sendet Klärfall diesem Partner keine Mail, keinen Neuversand und keine Quittung. Diese Fälle gehen an eine Person.
deferral.about_lift: Klärfall schlägt wieder Aktionen gegenüber diesem Partner vor, auch für die jetzt offenen Fälle.
deferral.last_day: Bis einschließlich
deferral.reason: Grund
deferral.optional_reason: Grund (optional)
deferral.done_defer: "{{.Name}} ist zurückgestellt."
deferral.done_lift: Die Zurückstellung von {{.Name}} ist aufgehoben.
deferral.gone: Die Zurückstellung ist schon beendet
deferral.until: Zurückgestellt bis {{.Date}}
deferral.lifted: Aufgehoben
deferral.effect: Klärfall sendet diesem Partner nichts. Diese Fälle gehen an eine Person.
deferral.history: Zurückstellungen
deferral.none: Dieser Partner war noch nie zurückgestellt.

import.title: Liste importieren
import.lead: Sie sehen, was sich ändern würde, bevor etwas gespeichert wird.
import.file: CSV-Datei
import.about: Speichern Sie die Liste in Excel als CSV, mit bis zu 2.000 Partnern und 1 MB. Nötig ist nur die Spalte MP-ID; formatieren Sie sie als Text. Eine leere Zelle entfernt den früher importierten Wert. Partner und Spalten, die in der Datei fehlen, bleiben unverändert.
import.show_preview: Vorschau anzeigen
import.no_right: Sie dürfen keine Listen importieren. Wenden Sie sich an die Administration.
import.no_file: Es ist keine Datei angekommen. Wählen Sie eine aus und senden Sie das Formular erneut.
import.too_large: Die Datei hat mehr als 1 MB. Teilen Sie sie, oder entfernen Sie Spalten, die nicht importiert werden.
import.history: Bisherige Importe
import.rows: Zeilen
import.row: Zeile {{.Name}}
import.incomplete: "Vorzeitig beendet, gespeichert: {{.Name}}"
import.preview: Vorschau des Imports
import.other_file: Andere Datei wählen
import.status.new: neu
import.status.changed: geändert
import.status.unchanged: unverändert
import.status.faulty: fehlerhaft
import.consequence: Noch ist nichts gespeichert. Importiert werden genau die Änderungen unten, unter Ihrem Namen.
import.nothing: Keine Zeile ist neu oder geändert, es gibt also nichts zu importieren.
import.left_out:
  one: Die fehlerhafte Zeile wird ausgelassen.
  other: Die {{.Count}} fehlerhaften Zeilen werden ausgelassen.
import.ignored: "Nicht importierte Spalten: {{.Name}}."
import.faulty: Nicht importierbare Zeilen
import.changes: Neue und geänderte Zeilen
import.unchanged: Unveränderte Zeilen
import.removed: "(entfernt)"
import.overruled: Es gilt weiter {{.Name}} aus der Konfiguration.
import.back_to_partin: Die Zelle ist leer, daher gilt wieder die PARTIN.
import.apply:
  one: "{{.Count}} Partner importieren"
  other: "{{.Count}} Partner importieren"
import.partners:
  one: "{{.Count}} Partner"
  other: "{{.Count}} Partner"
import.done: Sie haben {{.Name}} importiert.
import.stopped: Der Import wurde vorzeitig beendet
import.stopped_text: "Gespeichert: {{.Name}}. Diese Vorschau zeigt, was noch fehlt."
