lead.to_approve: Vorschläge, die auf eine Freigabe warten, die dringendsten zuerst.
lead.for_person: Hier hilft keine automatische Aktion. Jeder Fall sagt, was zu tun ist.
lead.improvements: Vorgeschlagene Regeln und Änderungen an Agenten, jeweils mit Rücktest.
lead.failed: Eine Aktion, eine Prüfung oder Klärfall selbst schlägt fehl.
lead.snoozed: Beiseitegelegt. Jeder Fall kehrt von selbst in seine Ansicht zurück.
lead.open: Alle nicht erledigten Fälle, gleich wer am Zug ist.
lead.done: Abgeschlossene Fälle, die neuesten zuerst.
lead.missed: Nicht erledigte Fälle, deren Marktfrist verstrichen ist.

empty.to_approve: Nichts freizugeben
empty.for_person: Nichts manuell zu klären
empty.improvements: Keine Verbesserungen vorgeschlagen
empty.failed: Nichts schlägt fehl
empty.snoozed: Nichts auf Wiedervorlage
empty.open: Keine offenen Fälle
empty.done: Noch kein Fall erledigt
empty.missed: Kein offener Fall ist überfällig
empty.text: Fälle erscheinen hier von selbst.

list.views: Ansichten
list.search: Suchen
list.search_hint: Partner, Referenz oder Code
list.filter: Filter
list.any: Alle
list.found:
  one: "1 Fall auf dieser Seite."
  other: "{{.Count}} Fälle auf dieser Seite."
list.clear: Suche und Filter zurücksetzen
list.review: Gemeinsam prüfen
list.none_yet: Bisher kein Treffer
list.none_yet_text: Eine Seite durchsucht bis zu 1.000 Fälle. Die nächste Seite sucht weiter.
list.no_match: Kein Fall passt
list.no_match_text: Versuchen Sie weniger Wörter oder Filter oder eine andere Ansicht.
list.end: Keine weiteren Fälle
list.end_text: Das ist das Ende der Liste.

assignee.me: Ich
assignee.nobody: Niemand
desk.mine: Meine

review.title: Gemeinsam prüfen
review.lead: Gleichartige Vorschläge sind gruppiert. In jedem Plan sind die Zeilen markiert, die vom ersten der Gruppe abweichen.
review.shorter:
  one: 1 Zeile weniger
  other: "{{.Count}} Zeilen weniger"
review.unfold: Alle Pläne ein- oder ausblenden
review.left_out:
  one: "1 Vorschlag fehlt hier, weil Sie ihn nicht freigeben können. Der Fall nennt den Grund."
  other: "{{.Count}} Vorschläge fehlen hier, weil Sie sie nicht freigeben können. Die Fälle nennen den Grund."
review.none: Nichts zu prüfen
review.none_text: Kein Vorschlag auf dieser Seite wartet auf Ihre Freigabe.
review.proposals:
  one: "1 Vorschlag"
  other: "{{.Count}} Vorschläge"
review.open: Fall öffnen
review.approve: Auswahl freigeben
review.reject: Auswahl ablehnen
review.reject_text: Es wird nichts gesendet. Jeder Fall geht mit Ihrer Begründung an eine Person.
review.bound: Jede Freigabe gilt nur für den Plan auf dieser Seite.
review.results: Ergebnis
review.recorded_approve:
  one: "{{.Done}} von 1 Freigabe erfasst."
  other: "{{.Done}} von {{.Count}} Freigaben erfasst."
review.recorded_reject:
  one: "{{.Done}} von 1 Ablehnung erfasst."
  other: "{{.Done}} von {{.Count}} Ablehnungen erfasst."
review.not_recorded:
  one: "1 Vorschlag braucht einen zweiten Blick."
  other: "{{.Count}} Vorschläge brauchen einen zweiten Blick."
review.done_approve: Freigabe erfasst
review.done_reject: Abgelehnt
review.not_done: Nicht erfasst
error.no_proposals: Es war kein Vorschlag ausgewählt. Wählen Sie mindestens einen.

activity.lead: Was Personen und Agenten getan haben, das Neueste zuerst.
activity.actor: Person oder Agent
activity.everyone: Alle
activity.none: Keine Aktivität
activity.none_text: Jeder Schritt in einem Fall erscheint hier.
activity.further: Die nächste Seite sucht weiter zurück.

runs.lead: Prüfläufe, Anfragen an Modelle, manuelle Läufe und große Dateien, die neuesten zuerst.
runs.none: Noch keine Läufe
runs.none_text: Hier erscheinen die Prüfläufe der Agenten und manuell gestartete Läufe.
runs.unknown: Unbekannt
runs.cancel: Lauf abbrechen
runs.keep: Weiterlaufen lassen
runs.cancel_text: Der Lauf endet vor dem nächsten Prüfobjekt. Seine Fälle bleiben, und ein weiterer nennt, was noch aussteht.
runs.not_cancelled: Der Lauf wurde nicht abgebrochen
done.cancel: Lauf {{.Name}} wird abgebrochen.
run.running: Läuft
run.done: Fertig
run.capped: An Obergrenze gestoppt
run.skipped: Übersprungen
run.cancelled: Abgebrochen
trigger.event: Ereignis
trigger.deadline: Frist
trigger.cron: Geplanter Prüflauf
trigger.manual: Manuell gestartet
trigger.look: Nachprüfung
