sources:
  aperak: {title: "BDEW, APERAK Anwendungshandbuch", version: 1.1 (draft of 2026-02-02)}
  aperak-mig: {title: "BDEW, APERAK Nachrichtenbeschreibung", version: "2.2", secondary: true}
  contrl: {title: "BDEW, CONTRL Nachrichtenbeschreibung", version: 2.0b, secondary: true}
  gpke: {title: "BNetzA, GPKE", version: BK6-20-160}
  ahb: {title: "BDEW, Anwendungshandbücher PARTIN, UTILMD, IFTSTA, PRICAT", version: 2025-10}
  mscons: {title: "BDEW, MSCONS Anwendungshandbuch", version: 3.1f}
  mabis: {title: "BNetzA, MaBiS", version: BK6-24-174, secondary: true}
  contract: {title: Bilanzkreisvertrag Strom, version: edition unknown, secondary: true}

codes:
  CONTRL: {contrl: 2.0b}
  APERAK: {aperak: 1.1 (draft of 2026-02-02), aperak-mig: "2.2"}

pages:
  - slug: acknowledgements
    kinds: [unanswered, ack_due, unclear_answer]
    checked: {aperak: 1.1 (draft of 2026-02-02), contrl: 2.0b}
    en:
      title: Acknowledgements and their deadlines
      text:
        - In Strom, each Geschäftsvorfall gets an APERAK, positive or negative. Only a positive one shows that it was accepted. A CONTRL comes only to reject a file's syntax.
        - The APERAK for a UTILMD or ORDERS is due 45 minutes after receipt, also at night and on holidays. For one that arrives on a Saturday it is due on Sunday at 12:00. Every other type has until 12:00 on the next Werktag.
        - In Gas, each file but a CONTRL gets a CONTRL within six hours, and an ALOCAT within 45 minutes. An APERAK comes only to reject.
    de:
      title: Quittungen und ihre Fristen
      text:
        - In der Sparte Strom erhält jeder Geschäftsvorfall eine positive oder negative APERAK. Nur die positive belegt die Annahme. Eine CONTRL kommt nur, wenn die Syntax der Datei abgelehnt wird.
        - Die APERAK auf eine UTILMD oder ORDERS ist 45 Minuten nach Eingang fällig, auch nachts und an Feiertagen. Bei Eingang am Samstag ist sie am Sonntag um 12:00 Uhr fällig. Für alle anderen Typen bleibt Zeit bis 12:00 Uhr am nächsten Werktag.
        - In der Sparte Gas erhält jede Datei außer einer CONTRL binnen sechs Stunden eine CONTRL, eine ALOCAT binnen 45 Minuten. Eine APERAK kommt nur zur Ablehnung.
  - slug: rejections
    kinds: [rejected, reference_reused, rejection_pattern]
    checked: {aperak: 1.1 (draft of 2026-02-02), contrl: 2.0b}
    en:
      title: Rejections and resends
      text:
        - What was rightly rejected counts as never received, so its sender must correct it and send it again. A negative CONTRL rejects the whole file, and a negative APERAK one Geschäftsvorfall.
        - A resend needs a new UNB reference, or it may be refused as a duplicate. After Z29 an unchanged copy fails again.
        - Faults in the message itself are checked first. A corrected message can therefore still fail because it does not match the receiver's data.
    de:
      title: Ablehnungen und Neuversand
      text:
        - Was zu Recht abgelehnt wurde, gilt als nie eingegangen. Der Absender muss es korrigieren und erneut senden. Eine negative CONTRL lehnt die ganze Datei ab, eine negative APERAK einen Geschäftsvorfall.
        - Ein Neuversand braucht eine neue UNB-Referenz, sonst kann er als Duplikat abgelehnt werden. Nach Z29 scheitert eine unveränderte Kopie wieder.
        - Fehler in der Nachricht selbst werden zuerst geprüft. Eine korrigierte Nachricht kann deshalb noch daran scheitern, dass sie nicht zu den Daten des Empfängers passt.
  - slug: registration
    kinds: [not_registered]
    checked: {contrl: 2.0b, aperak: 1.1 (draft of 2026-02-02)}
    en:
      title: A partner who does not know us
      text:
        - CONTRL 23 says that the receiver has not set up the sender's MP-ID. Every file fails until it has, so the remedy is a mail or a call, and not a resend.
        - Once the partner accepts any file, it knows us. The files that it refused before still count as never received, and must be sent again (Nachversand).
    de:
      title: Ein Partner kennt uns nicht
      text:
        - CONTRL 23 heißt, dass der Empfänger die MP-ID des Absenders nicht eingerichtet hat. Bis dahin scheitert jede Datei. Es hilft also eine Mail oder ein Anruf, kein Neuversand.
        - Sobald der Partner irgendeine Datei annimmt, kennt er uns. Die zuvor abgelehnten Dateien gelten weiter als nie eingegangen und gehen in den Nachversand.
  - slug: format-change
    kinds: [unknown_version]
    checked: {aperak: 1.1 (draft of 2026-02-02)}
    en:
      title: The format changes
      text:
        - The EDIFACT formats normally change on 1 April and on 1 October.
        - From 18:00 on the evening before until that day has ended, late acknowledgements must be put up with. Klärfall finds none missing until then.
    de:
      title: Der Formatwechsel
      text:
        - Die EDIFACT-Formate wechseln in der Regel am 1. April und am 1. Oktober.
        - Von 18:00 Uhr am Vorabend bis zum Ende dieses Tages sind verspätete Quittungen hinzunehmen. So lange meldet Klärfall keine als fehlend.
  - slug: partin
    kinds: [partin_unanswered, partin_missing, master_data_missing]
    checked: {gpke: BK6-20-160, ahb: 2025-10}
    en:
      title: PARTIN
      text:
        - A PARTIN holds a company's address, bank details, tax numbers and contacts. That of a BKV has the Prüfidentifikator 37003.
        - Each side sends its own as soon as the EDIFACT link stands, and all of it again after any change. Klärfall's waiting times for it are its own defaults.
    de:
      title: PARTIN
      text:
        - Eine PARTIN enthält Anschrift, Bankverbindung, Steuernummern und Ansprechpartner eines Unternehmens. Die des BKV hat den Prüfidentifikator 37003.
        - Jede Seite sendet ihre eigene, sobald die EDIFACT-Verbindung steht, und nach jeder Änderung wieder vollständig. Die Wartezeiten dafür sind Vorgaben von Klärfall.
  - slug: first-contact
    kinds: [not_contacted, no_reply, reply, follow_up_due]
    checked: {gpke: BK6-20-160}
    en:
      title: First contact with a grid operator
      text:
        - Two partners must have been in touch by other means before they exchange EDIFACT.
        - Klärfall proposes a first mail, one reminder, our PARTIN once the partner has set us up, and then the Zuordnungsermächtigung. This order, its waiting times and the nine verdicts on a reply are Klärfall's own.
    de:
      title: Erstkontakt mit einem Netzbetreiber
      text:
        - Zwei Partner müssen auf anderem Weg Kontakt gehabt haben, bevor sie EDIFACT austauschen.
        - Klärfall schlägt eine erste Mail vor, eine Erinnerung, nach der Einrichtung unsere PARTIN und danach die Zuordnungsermächtigung. Diese Reihenfolge, ihre Wartezeiten und die neun Einstufungen einer Antwort stammen von Klärfall.
  - slug: zoe
    kinds: [zoe_missing]
    checked: {ahb: 2025-10, contract: edition unknown}
    en:
      title: Zuordnungsermächtigung (ZOE)
      text:
        - With it, the BKV allows a grid operator to assign a supplier's locations to its Bilanzkreis. It is a UTILMD, with the Prüfidentifikator 55071 to activate it and 55072 to end it.
        - The only answer is the APERAK. Klärfall knows of no fixed lead time, and goes by the first day of supply.
    de:
      title: Zuordnungsermächtigung (ZOE)
      text:
        - Mit ihr erlaubt der BKV einem Netzbetreiber, die Lokationen eines Lieferanten seinem Bilanzkreis zuzuordnen. Sie ist eine UTILMD, mit dem Prüfidentifikator 55071 zur Aktivierung und 55072 zur Beendigung.
        - Die einzige Antwort ist die APERAK. Eine feste Vorlaufzeit ist Klärfall nicht bekannt; es richtet sich nach dem Lieferbeginn.
  - slug: day-ahead
    kinds: [day_at_risk, schedule_changed, contract_limit]
    checked: {contract: edition unknown}
    en:
      title: The day-ahead schedule
      text:
        - The schedule for a day must be with the ÜNB of each Regelzone by 14:30 on the day before. Changes that are sent between then and 18:00 are processed from 18:00.
        - From its warning until the gate, Klärfall writes nothing about schedules except a log note, and a mail to the customer that a person has approved. The time of the warning, the trader's deadline and the margin to a contract's limit are its own defaults.
    de:
      title: Der Day-ahead-Fahrplan
      text:
        - Der Fahrplan für einen Tag muss dem ÜNB jeder Regelzone am Vortag bis 14:30 Uhr vorliegen. Änderungen, die danach bis 18:00 Uhr eingehen, werden ab 18:00 Uhr verarbeitet.
        - Von der Warnung bis zum Anmeldeschluss schreibt Klärfall zu Fahrplänen nichts außer einer Protokoll-Notiz und einer von einer Person freigegebenen Mail an den Kunden. Die Zeit der Warnung, die Frist des Händlers und der Abstand zu einer Vertragsgrenze sind eigene Vorgaben.
  - slug: activation
    kinds: [activation_missing, series_unexpected]
    checked: {ahb: 2025-10, mabis: BK6-24-174}
    en:
      title: Activating a MaBiS-Zählpunkt
      text:
        - A sum series is sent under a MaBiS-Zählpunkt, which must be activated first. The BKV learns of that by a UTILMD with the Prüfidentifikator 55062, and of its end by 55063.
        - The lead time has not been established, so the day from which Klärfall asks for an activation is its own default.
    de:
      title: Aktivierung eines MaBiS-Zählpunkts
      text:
        - Eine Summenzeitreihe wird unter einem MaBiS-Zählpunkt versendet, der zuvor aktiviert sein muss. Der BKV erfährt davon durch eine UTILMD mit dem Prüfidentifikator 55062, vom Ende durch 55063.
        - Die Vorlaufzeit ist nicht belegt. Der Tag, ab dem Klärfall eine Aktivierung anmahnt, ist daher eine eigene Vorgabe.
  - slug: sum-series
    kinds: [series_faulty, amount_deviates]
    checked: {mscons: 3.1f, mabis: BK6-24-174}
    en:
      title: Sum series and their quarter-hours
      text:
        - The grid operator builds the monthly series of Kategorie A, and the ÜNB those of B. Kategorie C comes daily from the ÜNB and is not settled. All arrive as MSCONS with the Prüfidentifikator 13003.
        - A day has 96 quarter-hours. The day on which summer time begins has 92, and that on which it ends has 100.
        - QTY+Z30 marks a quarter-hour for which the sender has no value. It has nothing to do with the APERAK code Z30.
    de:
      title: Summenzeitreihen und ihre Viertelstunden
      text:
        - Der Netzbetreiber bildet die Monatszeitreihen der Kategorie A, der ÜNB die der Kategorie B. Kategorie C kommt täglich vom ÜNB und wird nicht abgerechnet. Alle kommen als MSCONS mit dem Prüfidentifikator 13003.
        - Ein Tag hat 96 Viertelstunden. Der Tag, an dem die Sommerzeit beginnt, hat 92, der an dem sie endet, 100.
        - QTY+Z30 kennzeichnet eine Viertelstunde, für die der Absender keinen Wert hat. Mit dem APERAK-Code Z30 hat das nichts zu tun.
  - slug: mabis-calendar
    kinds: [series_missing, version_pending]
    checked: {mabis: BK6-24-174}
    en:
      title: The MaBiS calendar
      text:
        - Werktage count from the end of the delivery month. The Erstaufschlag lasts until Werktag 10 for a BG-SZR and 12 for a BK-SZR. A version that the BIKO has by then counts by itself.
        - Clearing lasts until Werktag 30. A version from that time counts only after a positive Prüfmitteilung. The preliminary result is due on Werktag 18, and the settlement on Werktag 42.
        - For the correction (KBKA), series can be changed until the seventh month has ended.
    de:
      title: Der MaBiS-Kalender
      text:
        - Werktage zählen ab dem Ende des Liefermonats. Der Erstaufschlag dauert für eine BG-SZR bis zum 10. und für eine BK-SZR bis zum 12. Werktag. Eine Version, die dem BIKO bis dahin vorliegt, gilt von selbst.
        - Das Clearing dauert bis zum 30. Werktag. Eine Version aus dieser Zeit gilt erst nach einer positiven Prüfmitteilung. Das vorläufige Ergebnis ist am 18. Werktag fällig, die Abrechnung am 42.
        - Für die Korrekturabrechnung (KBKA) lassen sich Zeitreihen bis zum Ende des siebten Monats ändern.
  - slug: rebap
    kinds: [price_gaps]
    checked: {ahb: 2025-10, mabis: BK6-24-174}
    en:
      title: The imbalance price (reBAP)
      text:
        - The reBAP is a price in EUR/MWh for each quarter-hour. It is the same in all four Regelzonen, and can be negative.
        - The BIKO sends it by Werktag 20 after the month, as a PRICAT with the Prüfidentifikator 27001.
    de:
      title: Der Ausgleichsenergiepreis (reBAP)
      text:
        - Der reBAP ist ein Preis in EUR/MWh für jede Viertelstunde. Er ist in allen vier Regelzonen gleich und kann negativ sein.
        - Der BIKO sendet ihn bis zum 20. Werktag nach dem Monat als PRICAT mit dem Prüfidentifikator 27001.
  - slug: datenstatus-a01
    code: A01
    checked: {mabis: BK6-24-174}
    en: {title: Datenstatus A01, text: ["Abrechnungsdaten: this version counts for the settlement."]}
    de: {title: Datenstatus A01, text: ["Abrechnungsdaten: Diese Version gilt für die Abrechnung."]}
  - slug: datenstatus-a02
    code: A02
    checked: {mabis: BK6-24-174}
    en: {title: Datenstatus A02, text: ["Prüfdaten: this version counts only after a positive Prüfmitteilung."]}
    de: {title: Datenstatus A02, text: ["Prüfdaten: Diese Version gilt erst nach einer positiven Prüfmitteilung."]}
  - slug: datenstatus-a03
    code: A03
    checked: {mabis: BK6-24-174}
    en: {title: Datenstatus A03, text: [This version has been settled.]}
    de: {title: Datenstatus A03, text: [Diese Version wurde abgerechnet.]}
  - slug: datenstatus-a04
    code: A04
    checked: {mabis: BK6-24-174}
    en: {title: Datenstatus A04, text: [This version counts for the correction (KBKA).]}
    de: {title: Datenstatus A04, text: [Diese Version gilt für die Korrekturabrechnung (KBKA).]}
  - slug: datenstatus-a06
    code: A06
    checked: {mabis: BK6-24-174}
    en: {title: Datenstatus A06, text: [This version has been settled in the correction (KBKA).]}
    de: {title: Datenstatus A06, text: [Diese Version wurde in der Korrekturabrechnung (KBKA) abgerechnet.]}
