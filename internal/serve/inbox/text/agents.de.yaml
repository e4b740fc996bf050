nav.agents: Agenten
roster.lead: Wer für Sie arbeitet, womit und wann.
roster.working: Arbeitet
roster.paused: Pausiert
roster.stopped: Gestoppt
roster.off: Abgeschaltet
roster.faulty: Muss repariert werden
roster.unconnected: Wartet auf seine Quelle
roster.account: Konto
roster.tools: Werkzeuge
roster.cadence: Takt
roster.on_events: Nur bei Ereignissen
roster.last_pass: Letzter Durchgang
roster.next_pass: Nächster Durchgang
roster.budget: Verbrauchtes Budget
roster.no_model: Nutzt kein Modell
roster.run: Jetzt ausführen
roster.pause: Pausieren
roster.about_pause: Der Agent prüft und sendet nichts, auch nichts Freigegebenes. Danach holt er alles nach.
roster.unpause: Fortsetzen
roster.stop: Alle Agenten stoppen
roster.about_stop: Kein Agent prüft oder sendet etwas, auch nichts Freigegebenes, und die Marktfristen laufen weiter. Nur die Administration kann den Stopp beenden.
roster.all_stopped: Alle Agenten sind gestoppt. Nichts wird geprüft oder gesendet.
roster.done_run: "{{.Name}} hat einen Durchgang begonnen."
roster.done_pause: "{{.Name}} ist pausiert."
roster.done_unpause: "{{.Name}} arbeitet weiter und holt alles nach."
roster.done_stop: Der Stopp gilt.
roster.done_unstop: Die Agenten arbeiten weiter und holen alles nach.
pass.checked: "{{.Count}} geprüft"
pass.unchanged: Nichts hatte sich geändert
pass.incomplete: Unvollständig
pass.unknown: Unbekannt

rules.title: Regeln
rules.shared: Gemeinsame Regeln
rules.lead: Eine Regel kann einen Agenten nur einschränken. Ihre Wirkung setzt Code durch, ohne Modell.
rules.new: Neue Regel
rules.acted: Angewandte Regeln
rules.show: Regel und ihre Fälle zeigen
rules.cited: "Fälle in 13 Wochen: {{.Count}}"
rules.text: Die Regel in Ihren Worten
rules.no_names: Sie bleibt dauerhaft gespeichert. Nennen Sie daher keine Person.
rules.when: Wenn all dies zutrifft
rules.partner: Partner (MP-ID)
rules.codes: Hat die Codes
rules.risk: Risiko
rules.remedy: Abhilfe
rules.tool: Werkzeug
rules.more: Weitere Bedingung
rules.expression: Ein Cedar-Ausdruck. context hat agent, kind, category, partner, codes, risk, score und tool.
rules.effect: Dann
rules.desk: Rolle des Teams
rules.retire: Regel aufheben
effect.none: Nur den Text zeigen
effect.hold: Für einen Menschen zurückhalten
effect.close: Fall schließen
effect.route: An {{.Name}} leiten
effect.raise_medium: Risiko auf mittel anheben
effect.raise_high: Risiko auf hoch anheben
effect.prefer: "Bevorzugen: {{.Name}}"

action.instruct: Agenten anweisen
about.instruct: Sagen Sie, was er mit solchen Fällen tun soll. Danach sehen Sie die Regel und ihren Rücktest. Nichts ändert sich, bis jemand sie übernimmt. Der Text bleibt dauerhaft gespeichert, nennen Sie daher keine Person.
submit.instruct: Regel vorschlagen
done.instruct: Ihre Worte sind jetzt ein Regelvorschlag. Prüfen Sie Bedingung und Wirkung.

category.improvement: Verbesserung
change.title: Die Änderung
change.difference: Unterschied
change.proposed: Vorgeschlagen
change.signed: Wartet auf eine zweite Person
change.adopted: Übernommen
change.declined: Verworfen
change.signed_by: Gezeichnet von
change.cases: Entstanden aus
change.modelled: Von einem Modell entworfen
change.drafting: Ein Modell entwirft noch die Bedingung. Bis dahin gilt die des Falls.
change.revised: Die Änderung wurde überarbeitet.
change.widens: Das erweitert den Agenten ({{.Name}}), daher müssen es zwei Personen übernehmen.
change.narrows: Das erweitert nichts und gilt, sobald eine Person es übernimmt.
change.clashes: Jemand anderes hat inzwischen {{.Name}} geändert. Nehmen Sie die Änderung an der aktuellen Version erneut vor.
change.none: Es wurde nichts geändert.
change.propose: Vorschlagen und rücktesten
change.adopt: Übernehmen
change.done_proposed: Die Änderung ist vorgeschlagen. Lesen Sie den Rücktest und übernehmen Sie sie dann.
change.done_signed: Sie haben die Änderung an {{.Name}} gezeichnet. Sie erweitert den Agenten, daher muss eine zweite Person sie ebenfalls übernehmen.
change.done_adopted: Die Änderung an {{.Name}} gilt.

backtest.title: Rücktest
backtest.progress: "{{.N}} von {{.Total}} aufgezeichneten Fällen sind nachgespielt. Nichts wird gesendet."
backtest.result: "{{.N}} von {{.Total}} Fällen seit {{.Time}} wären anders verlaufen."
backtest.unknown: Bei {{.N}} ist es unbekannt, weil sie gelöscht sind oder die Aufzeichnung es nicht hergibt.
backtest.untested: "Kein aufgezeichneter Fall zeigt die Wirkung von: {{.Name}}."
backtest.first: Dies sind die ersten {{.N}}.
backtest.abandoned: Er wurde nicht beendet.
backtest.cases: Abweichende Fälle
backtest.now: Ohne die Änderung
backtest.then: Mit der Änderung
step.none: Kein Fall
step.wait: Wartet
step.person: Für einen Menschen
step.close: Geschlossen
step.advise: Empfohlen
step.dry_run: Probelauf
step.approve: Zur Freigabe
step.act: Sofort gesendet

trust.title: Erworbene Autonomie
trust.lead: Wie oft Vorschläge eines Werkzeugs auf seiner jetzigen Stufe unverändert freigegeben wurden. Ab unserer Schwelle schlägt der Agent die nächste Stufe vor, die zwei Personen übernehmen müssen.
trust.unchanged: Unverändert
trust.bound: Mindestens (95 % sicher)
trust.next: Nächste Stufe
trust.at: "{{.Name}}, ab {{.Share}}"
trust.dropped: Herabgestuft
trust.restore: Stufe wiederherstellen

versions.title: Versionen
versions.number: Version {{.N}}
versions.configured: Aus Build und Konfiguration
versions.revert: Hierauf zurücksetzen
versions.reset: Alles Gespeicherte entfernen

wizard.new: Neuer Agent
wizard.copy: Kopieren
wizard.steps: Schritte
wizard.next: Weiter
wizard.purpose: Zweck
wizard.about_purpose: Wie der Agent heißt und wozu er da ist. Vor dem letzten Schritt wird nichts gespeichert.
wizard.skills: Fähigkeiten
wizard.about_skills: Eine Fähigkeit bringt Prüfungen mit, die immer laufen, und Werkzeuge, die Sie gewähren. Ohne Werkzeug berät der Agent nur.
wizard.limits: Rechte und Grenzen
wizard.about_limits: Wie weit er gehen darf, wer seine Fälle bearbeitet und was er kosten darf.
wizard.behaviour: Auslöser und Verhalten
wizard.about_behaviour: Was ihn weckt und ob ein Modell hilft.
wizard.review: Überprüfung
wizard.about_review: Das ist alles, was sich ändern würde. Danach sehen Sie, was es bei aufgezeichneten Fällen bewirkt hätte.
wizard.slug: Kurzname
wizard.slug_hint: Buchstaben, Ziffern und Bindestriche. Er benennt das Konto des Agenten und ist nicht änderbar.
wizard.checks: "Prüfungen: {{.Name}}"
wizard.triggers: Auslöser
wizard.cron: Geplanter Durchgang (Cron, {{.Name}})
wizard.lead: Vorlauf, etwa 20m
error.slug_taken: Dieser Kurzname ist leer oder vergeben. Wählen Sie einen anderen.
error.bad_number: Eine Zahl fehlt oder ist nicht ganz. Schreiben Sie nur Ziffern.
error.bad_window: Eine Dauer ist nicht lesbar. Schreiben Sie 90m oder 48h, oder in Werktagen 2WT.

setting.name: Name
setting.goal: Ziel
setting.language: Sprache der Erklärungen eines Modells
setting.autonomy: Autonomie
hint.autonomy: Vier-Augen-Werkzeuge warten immer auf Menschen.
setting.approval_window: Ein Vorschlag wartet
hint.approval_window: Etwa 4h, oder 2WT für zwei Werktage.
setting.role: Rolle
hint.role: Unter ihr kennen die Richtlinien den Agenten.
setting.proposals: Höchstzahl Vorschläge je Lauf
setting.burst: Höchstzahl Aktionen je Stunde und Werkzeug
hint.burst: Bei mehr wird das Werkzeug herabgestuft.
setting.desk: Rollen seines Teams
hint.desk: Leer lassen für alle in der Sachbearbeitung.
setting.escalate_to: Eskaliert an die Rollen
setting.escalate_after: Eskaliert nach
setting.data_class: Datenklasse
hint.data_class: Das Sensibelste, was ein Modell erreichen darf.
setting.tokens: Tokens im Monat
setting.mode: Anteil eines Modells
setting.answer_window: Wartet auf Antwort
setting.sweep_days: Tage, die ein Durchgang zurückblickt
setting.dry_run: Probelauf, sendet nichts
setting.memory: Merkt sich Notizen
setting.disabled: Abgeschaltet
choice.de: Deutsch
choice.en: Englisch
choice.propose: Schlägt nur vor
choice.act_with_approval: Handelt nach Freigabe
choice.act: Handelt selbst
choice.market: Marktdaten
choice.partner_text: Text von Partnern
choice.location: Lokationen
choice.customer: Kundendaten
choice.coded: Keiner
choice.planned: Erklärt und plant
choice.investigating: Untersucht und berät

category.back_office: Fachsystem
catalog.title: Spezialisten
catalog.lead: Alle, die dieser Build enthält. Eingeschaltet werden sie in der Konfiguration unter specialists.
catalog.version: Version
catalog.reach: Reichweite
catalog.server: Liest aus
catalog.no_server: Nur Ereignisse
catalog.triggers: Auslöser
catalog.checks: Prüfungen und Schwellen
catalog.ours: Der Vorgabewert stammt von uns
catalog.claimed: "Soll aus {{.Name}} folgen; ungeprüft"
arm.common: Jede Rolle
arm.bkv: Bilanzkreisverantwortlicher
arm.lf: Lieferant
arm.nb: Netzbetreiber
arm.msb: Messstellenbetreiber
tool.request_allocation: Allokation anfordern
knowledge.foreign: "Dieser Text stammt vom Server {{.Name}}. Klärfall hat ihn nicht geprüft."
