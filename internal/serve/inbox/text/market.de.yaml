nav.onboarding: Erstkontakt
nav.settlement: Abrechnung
nav.calendar: Kalender
nav.knowledge: Wissen

category.data_missing: Daten fehlen
category.pattern: Häufung
category.follow_up: Nachfassen
category.contract: Vertrag
category.settlement: Abrechnung
category.onboarding: Erstkontakt
category.reply: Antwort

kind.partin_unanswered: PARTIN unbeantwortet
kind.rejection_pattern: Viele Partner melden den Code
kind.follow_up_due: Nachfassen fällig
kind.activation_missing: Nicht aktiviert
kind.series_unexpected: Unerwartete Zeitreihe
kind.day_at_risk: Liefertag gefährdet
kind.schedule_changed: Fahrplan geändert
kind.contract_limit: Vertragsgrenze
kind.not_contacted: Nicht angeschrieben
kind.no_reply: Keine Antwort
kind.partin_missing: Unsere PARTIN fehlt
kind.zoe_missing: Unsere ZOE fehlt
kind.master_data_missing: PARTIN des Partners fehlt
kind.reply: Antwort
kind.series_missing: Zeitreihe fehlt
kind.series_faulty: Zeitreihe fehlerhaft
kind.amount_deviates: Menge weicht ab
kind.version_pending: Version gilt noch nicht
kind.price_gaps: Lücken im reBAP

tool.resend_noted: Nachversand
tool.send_partin: Unsere PARTIN
tool.assign: Zuordnungsermächtigung
tool.stop_service: Dienst anhalten
tool.notify_customer: Mail an den Kunden
tool.first_contact: Erstkontakt
tool.remind: Erinnerung
tool.inform: Auskunft
tool.request_master_data: Stammdaten-Anfrage
tool.enquire_biko: Anfrage an den BIKO
tool.request_correction: Korrektur-Mail
tool.chase_activation: Aktivierungs-Nachfass
tool.set_deferral: Zurückstellung
tool.set_exception: Ausnahme
tool.set_resend_note: Nachversand-Vormerkung
tool.set_follow_up: Nachfasstermin
tool.set_contact_address: Kontaktadresse
tool.set_contract_state: Vertragsstand
tool.log_note: Protokoll-Notiz

offer.stop_service: Das Marktsystem erstellt und meldet keine Fahrpläne mehr. Kurz vor dem Anmeldeschluss nicht möglich.
offer.notify_customer: Teilt dem Kunden mit, dass der Liefertag gefährdet ist.
offer.set_deferral: Solange sie gilt, geht nichts an diesen Partner.
offer.set_exception: Schaltet diese Prüfung für diesen Partner ab.
offer.set_resend_note: Der Partner hat uns eingerichtet, Abgelehntes kann erneut gesendet werden.
offer.set_follow_up: Legt den Partner an diesem Tag einer Person wieder vor.
offer.set_contact_address: Alle weiteren Mails an diesen Partner gehen dorthin.
offer.set_contract_state: Hält fest, wie weit der Vertrag ist.
offer.log_note: Eine Notiz, die den Fall überdauert.

action.request: Andere Aktion vorschlagen

about.request: Als Nächstes sehen Sie den Plan, den eine andere Person freigeben muss. Er ersetzt einen wartenden Vorschlag, der nach der Ausführung zurückkehrt.

submit.request: Vorschau und vorschlagen

done.request: Vorgeschlagen. Eine andere Person muss freigeben.

argument.until: Tag
argument.text: Text
argument.value: Wert
argument.key: Prüfung

choice.requested: Angefordert
choice.sent: Versendet
choice.signed: Unterzeichnet
choice.terminated: Beendet
choice.unanswered: Unbeantwortet
choice.partin_unanswered: PARTIN unbeantwortet
choice.activation_missing: Nicht aktiviert
choice.not_contacted: Nicht angeschrieben
choice.no_reply: Keine Antwort
choice.partin_missing: Unsere PARTIN fehlt
choice.zoe_missing: Unsere ZOE fehlt
choice.master_data_missing: PARTIN des Partners fehlt

ledger.title: Vermerke
ledger.none: Nichts vermerkt.
ledger.add: "Eintragen: {{.Name}}"
ledger.save: Eintragen
ledger.lift: Aufheben
ledger.done: Der Vermerk ist geändert.
ledger.exception: Ausnahme
ledger.resend_note: Nachversand-Vormerkung
ledger.follow_up: Nachfasstermin
ledger.contact_address: Kontaktadresse
ledger.contract_state: Vertragsstand
ledger.log_note: Protokoll-Notiz

partners.source.ledger: Vermerk

sources.carries.events: Ereignisse, die keine Dateien sind

standing.title: Offene Ablehnungen
standing.stream: Nachrichtenstrom
standing.since: Seit
standing.partial: Nur die jüngsten abgelehnten Dateien wurden geprüft.

onboarding.lead: Jeder Netzbetreiber mit einem unserer Kunden, von der ersten Mail bis zu unserer ZOE.
onboarding.none: Kein Erstkontakt offen
onboarding.none_text: Ein Netzbetreiber erscheint hier, sobald ein Ereignis eine Belieferung in seinem Netz bestätigt oder er uns schreibt.
onboarding.partner: Netzbetreiber
onboarding.stage: Stand
onboarding.written: Angeschrieben
onboarding.replied: Antworten
onboarding.partin: PARTIN
onboarding.zoe: ZOE
onboarding.follow_up: Nachfassen
onboarding.supply: Belieferung ab {{.Date}}

stage.new: Neu
stage.written: Angeschrieben
stage.answered: Hat geantwortet
stage.known: Kennt uns
stage.has_partin: Hat unsere PARTIN
stage.done: Fertig

delivery.none: Nicht gesendet
delivery.sent: Gesendet
delivery.accepted: Angenommen

verdict.confirmed: Hat uns eingerichtet
verdict.in_progress: In Bearbeitung
verdict.needs_data: Braucht unsere Daten
verdict.needs_contract: Verlangt einen Vertrag
verdict.other_address: Nennt eine andere Adresse
verdict.not_responsible: Nicht zuständig
verdict.out_of_office: Abwesenheitsnotiz
verdict.bounce: Unzustellbar
verdict.other: Sonstiges

reply.title: Antwort
reply.open: Mail lesen und einstufen
reply.unsorted: Nicht eingestuft
reply.attachments: "Anhänge, die nicht gespeichert werden: {{.Name}}"
reply.by_pattern: Nach Mustern, mit einer Sicherheit von {{.Value}} %
reply.by_nothing: Kein Muster passt
reply.by_model: Vom Modell, mit einer Sicherheit von {{.Value}} %
reply.by_person: Von {{.Name}}
reply.disagreement: "Die Muster sagen etwas anderes: {{.Name}}."
reply.waits: Diese Einstufung gilt noch nicht.
reply.sort: Einstufen
reply.done: Die Antwort ist eingestuft.

settlement.title: Abrechnung {{.Name}}
settlement.lead: Letzter Tag des Clearings ist der {{.Date}}. Der reBAP hat {{.Have}} von {{.All}} Preisen.
settlement.earlier: Früher
settlement.later: Später
settlement.export: CSV herunterladen
settlement.none: Für diesen Monat wird keine Zeitreihe erwartet
settlement.none_text: Importieren Sie die Liste der erwarteten Zeitreihen, dann beginnt die Überwachung.
settlement.state: Stand
settlement.values: Werte
settlement.kwh: kWh
settlement.previous: Vorversion
settlement.own: Eigene Summe
settlement.difference: Differenz
settlement.version: Version {{.Number}} vom {{.Date}}
settlement.list: Erwartete Zeitreihen oder eigene Summen, als CSV
settlement.import: Importieren
settlement.columns: Erwartete Zeitreihen brauchen die Spalten Zählpunkt, Bilanzierungsgebiet, MP-ID und Von, eigene Summen Zählpunkt, Monat und kWh. Eine Datei mit einer fehlerhaften Zeile ändert nichts.
settlement.imported: "Importierte Zeilen: {{.Name}}. Eine lange Liste erscheint erst nach einem Moment."

series.missing: Liegt nicht vor
series.faulty: Fehlerhaft
series.pending: Gilt noch nicht
series.counts: Gilt
series.daily: Täglich

knowledge.lead: Prozesse und Codes des Marktes, jeweils geprüft gegen eine Version ihrer Quellen.
knowledge.processes: Prozesse
knowledge.codes: Codes
knowledge.process: So läuft dieser Prozess
knowledge.source: Geprüft gegen {{.Name}}, {{.Version}}.
knowledge.secondary: Diese Quelle ist nur aus zweiter Hand bekannt.

calendar.lead: Die nächsten sechs Wochen, in Berliner Zeit. Das Abo enthält die Termine des Marktes, keine Fälle.
calendar.feed: iCalendar-Abo
calendar.none: Keine Frist steht an
calendar.none_text: Anmeldeschluss und MaBiS-Kalender erscheinen, sobald ihre Agenten angebunden sind.
calendar.case: Fall
calendar.partial: Es sind zu viele Fälle offen, um jede Frist zu zeigen.

weekday.monday: Montag
weekday.tuesday: Dienstag
weekday.wednesday: Mittwoch
weekday.thursday: Donnerstag
weekday.friday: Freitag
weekday.saturday: Samstag
weekday.sunday: Sonntag

analytics.share_total: Von {{.N}}, beim letzten Durchlauf.
analytics.first_reading: Der Ausgangswert ist {{.Value}}, die erste Messung vom {{.Date}}.

fact.accepted: Angenommen
fact.attachments: Anhänge
fact.backup: Auf Ersatzprognose
fact.bilanzierungsgebiet: Bilanzierungsgebiet
fact.by: Ermittelt durch
fact.code: Code
fact.confidence: Sicherheit
fact.date: Datum
fact.day: Tag
fact.days: Unvollständige Tage
fact.detail: Angabe
fact.exceeded: Überschritten
fact.expected: Viertelstunden
fact.from: Von
fact.gaps: Ausgelassen
fact.have: Mit Wert
fact.imbalances: Unausgeglichen
fact.limit: Grenze
fact.missing: Nicht angemeldet
fact.missing_days: Fehlende Tage
fact.mwh: MWh
fact.overlaps: Mehrfach belegt
fact.own: Eigene Summe in kWh
fact.partner: Partner
fact.quarter_hours: Viertelstunden
fact.quotation: Zitat
fact.receiver: Empfänger
fact.regelzone: Regelzone
fact.sender: Absender
fact.status: Datenstatus
fact.subject: Betreff
fact.submissions: Anmeldungen
fact.text: Text
fact.to: An
fact.total: Summe in kWh
fact.unit: Einheit
fact.unreadable: Nicht lesbar
fact.until: Tag
fact.valueless: Ohne Wert
fact.verdict: Einstufung
fact.versions: Versionen
fact.warnings: Warnungen
fact.zaehlpunkt: Zählpunkt
