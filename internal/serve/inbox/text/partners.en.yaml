partners.lead: From their PARTIN, your lists and the configuration.
partners.search: Name, MP-ID, role
partners.partial: The directory has more than 10,000 partners. Only those that changed last are listed and searched.
partners.none: No partners yet
partners.none_text: A partner appears here once its PARTIN arrives, or a list names it.
partners.no_match: No partner matches
partners.no_match_text: Try fewer words, or a part of the MP-ID.
partners.no_email: No address
partners.field.name: Name
partners.field.role: Market role
partners.field.email: Mail address
partners.field.contact: Contact
partners.field.phone: Phone
partners.role.NB: Grid operator (NB)
partners.role.ÜNB: Transmission system operator (ÜNB)
partners.role.BIKO: Settlement coordinator (BIKO)
partners.role.BKV: Balance responsible party (BKV)
partners.role.LF: Supplier (LF)
partners.role.MSB: Metering point operator (MSB)

partners.values: Details
partners.no_values: Nothing is known yet. Details come with the partner's PARTIN, or from a list.
partners.source: Source
partners.source.configuration: Configuration
partners.source.import: Import
partners.source.partin: PARTIN
partners.from_import: Import, last by {{.Name}} on {{.Date}}
partners.from_partin: PARTIN {{.Name}} of {{.Date}}
partners.overruled: Overruled
partners.precedence: The configuration comes first, then the ledger, an import and the PARTIN. Mails go to the address that counts.
partners.contacts: Contacts in its PARTIN
partners.topic.MS: Sender of the message
partners.topic.Z10: Data exchange
partners.topic.Z11: Framework contracts
partners.topic.Z12: Terminations
partners.topic.Z13: Supplier switching
partners.topic.Z14: Master data
partners.topic.Z16: Feed-in
partners.topic.Z17: Billing
partners.topic.Z18: Excess and shortfall quantities
partners.topic.Z19: Meter data
partners.topic.Z20: Disconnection and reconnection
partners.topic.Z21: Balancing
partners.topic.Z33: Grid connection

partners.cases: Cases
partners.no_cases: There is no case about this partner.
partners.more_cases: There may be more. The two links above lead to all of them.
partners.exchanges: Exchanges
partners.no_exchanges: No file to or from this partner has been seen.
partners.file: File
partners.time: Time
partners.direction.sent: Sent
partners.direction.received: Received
partners.verdict: Verdict
partners.verdict.accepted: Accepted
partners.verdict.rejected: Rejected
partners.verdict.partly_rejected: Partly rejected
partners.verdict.pending: Pending
partners.verdict.overdue: Answer overdue
partners.verdict.answered: Answered
partners.verdict.test: Test file
partners.verdict.unknown: Not known
partners.rejected_of: "{{.Rejected}} of {{.All}} transactions"
partners.due_sent: Their deadline is {{.Time}}
partners.due_received: Our deadline is {{.Time}}
partners.resent_as: Sent again as {{.Name}}
partners.replaces: Replaces {{.Name}}

deferral.defer: Defer
deferral.change: Change the deferral
deferral.lift: Lift the deferral
deferral.about_defer: Klärfall sends this partner no mail, resend or acknowledgement until the day is over. Those cases go to a person.
deferral.about_lift: Klärfall proposes actions towards this partner again, also for the cases that are open now.
deferral.last_day: Up to and including
deferral.reason: Reason
deferral.optional_reason: Reason (optional)
deferral.done_defer: "{{.Name}} is deferred."
deferral.done_lift: The deferral of {{.Name}} is lifted.
deferral.gone: The deferral has already ended
deferral.until: Deferred until {{.Date}}
deferral.lifted: Lifted
deferral.effect: Klärfall sends this partner nothing. Those cases go to a person.
deferral.history: Deferrals
deferral.none: This partner has never been deferred.

import.title: Import a list
import.lead: You see what would change before anything is stored.
import.file: CSV file
import.about: Save the list from Excel as CSV, with up to 2,000 partners and 1 MB. Only the column MP-ID is needed; format it as text. An empty cell removes what was imported before. Partners and columns that the file lacks stay as they are.
import.show_preview: Show the preview
import.no_right: You may not import lists. An administrator can.
import.no_file: No file arrived. Choose one, and send the form again.
import.too_large: The file has more than 1 MB. Split it, or drop the columns that are not imported.
import.history: Earlier imports
import.rows: Rows
import.row: Row {{.Name}}
import.incomplete: Stopped after {{.Name}}
import.preview: Preview of the import
import.other_file: Choose another file
import.status.new: new
import.status.changed: changed
import.status.unchanged: unchanged
import.status.faulty: faulty
import.consequence: Nothing is stored yet. Exactly the changes below are imported, under your name.
import.nothing: No row is new or changed, so there is nothing to import.
import.left_out:
  one: The faulty row is left out.
  other: The {{.Count}} faulty rows are left out.
import.ignored: "Columns that are not imported: {{.Name}}."
import.faulty: Rows that cannot be imported
import.changes: New and changed rows
import.unchanged: Unchanged rows
import.removed: "(removed)"
import.overruled: The configuration overrules this with {{.Name}}.
import.back_to_partin: The cell is empty, so the PARTIN counts again.
import.apply:
  one: Import {{.Count}} partner
  other: Import {{.Count}} partners
import.partners:
  one: "{{.Count}} partner"
  other: "{{.Count}} partners"
import.done: You have imported {{.Name}}.
import.stopped: The import stopped early
import.stopped_text: It has stored {{.Name}}. This preview shows what is left.
