nav.onboarding: Onboarding
nav.settlement: Settlement
nav.calendar: Calendar
nav.knowledge: Knowledge

category.data_missing: Data is missing
category.pattern: Pattern
category.follow_up: Follow-up
category.contract: Contract
category.settlement: Settlement
category.onboarding: Onboarding
category.reply: Reply

kind.partin_unanswered: PARTIN not answered
kind.rejection_pattern: Many partners give the code
kind.follow_up_due: Follow-up due
kind.activation_missing: Not activated
kind.series_unexpected: Unexpected series
kind.day_at_risk: Day at risk
kind.schedule_changed: Schedule changed
kind.contract_limit: Contract limit
kind.not_contacted: Not written to
kind.no_reply: No reply
kind.partin_missing: Lacks our PARTIN
kind.zoe_missing: Lacks our ZOE
kind.master_data_missing: Its PARTIN is missing
kind.reply: Reply
kind.series_missing: Series missing
kind.series_faulty: Series faulty
kind.amount_deviates: Amount deviates
kind.version_pending: Version does not count yet
kind.price_gaps: Gaps in the reBAP

tool.resend_noted: Resend after a resend note
tool.send_partin: Our PARTIN
tool.assign: Zuordnungsermächtigung
tool.stop_service: Stop the service
tool.notify_customer: Mail to the customer
tool.first_contact: First contact
tool.remind: Reminder
tool.inform: Mail with our data
tool.request_master_data: Request for master data
tool.enquire_biko: Enquiry to the BIKO
tool.request_correction: Request for a correction
tool.chase_activation: Request for an activation
tool.set_deferral: Deferral
tool.set_exception: Exception
tool.set_resend_note: Resend note
tool.set_follow_up: Follow-up
tool.set_contact_address: Contact address
tool.set_contract_state: Contract state
tool.log_note: Log note

offer.stop_service: The market system makes and submits no more schedules. Refused in the gate window.
offer.notify_customer: Tells the customer that the day is at risk.
offer.set_deferral: While it holds, nothing goes to this partner.
offer.set_exception: Switches this check off for this partner.
offer.set_resend_note: The partner has set us up, so what it refused can go again.
offer.set_follow_up: Brings the partner back to a person on that day.
offer.set_contact_address: All further mail to this partner goes there.
offer.set_contract_state: Records how far the contract has come.
offer.log_note: A note that outlasts the case.

action.request: Propose another action

about.request: You see the plan next, and a colleague must approve it. It takes the place of a waiting proposal, which comes back once it is carried out.

submit.request: Preview and propose

done.request: Proposed. A colleague must approve it.

argument.until: Day
argument.text: Text
argument.value: Value
argument.key: Check

choice.requested: Requested
choice.sent: Sent
choice.signed: Signed
choice.terminated: Terminated
choice.unanswered: Unanswered
choice.partin_unanswered: PARTIN not answered
choice.activation_missing: Not activated
choice.not_contacted: Not written to
choice.no_reply: No reply
choice.partin_missing: Lacks our PARTIN
choice.zoe_missing: Lacks our ZOE
choice.master_data_missing: Its PARTIN is missing

ledger.title: Ledgers
ledger.none: Nothing is noted.
ledger.add: "Set: {{.Name}}"
ledger.save: Enter
ledger.lift: Lift
ledger.done: The ledger is changed.
ledger.exception: Exception
ledger.resend_note: Resend note
ledger.follow_up: Follow-up
ledger.contact_address: Contact address
ledger.contract_state: Contract state
ledger.log_note: Log note

partners.source.ledger: Ledger

sources.carries.events: Events that are no files

standing.title: Standing rejections
standing.stream: Stream
standing.since: Since
standing.partial: Only the latest rejected files were looked at.

onboarding.lead: Each grid operator with a customer of ours, from the first mail to our ZOE.
onboarding.none: Nobody to onboard
onboarding.none_text: A grid operator appears here once an event confirms supply in its grid, or it writes to us.
onboarding.partner: Grid operator
onboarding.stage: Stage
onboarding.written: Written to
onboarding.replied: Replies
onboarding.partin: PARTIN
onboarding.zoe: ZOE
onboarding.follow_up: Follow-up
onboarding.supply: Supply from {{.Date}}

stage.new: New
stage.written: Written to
stage.answered: Has replied
stage.known: Knows us
stage.has_partin: Has our PARTIN
stage.done: Done

delivery.none: Not sent
delivery.sent: Sent
delivery.accepted: Accepted

verdict.confirmed: Has set us up
verdict.in_progress: Is working on it
verdict.needs_data: Asks for our data
verdict.needs_contract: Wants a contract
verdict.other_address: Names another address
verdict.not_responsible: Not responsible
verdict.out_of_office: Out of office
verdict.bounce: Not delivered
verdict.other: Something else

reply.title: Reply
reply.open: Read and sort the mail
reply.unsorted: Not sorted
reply.attachments: "Attachments, which are not kept: {{.Name}}"
reply.by_pattern: By patterns, with a confidence of {{.Value}} %
reply.by_nothing: No pattern fits
reply.by_model: By the model, with a confidence of {{.Value}} %
reply.by_person: By {{.Name}}
reply.disagreement: "The patterns say otherwise: {{.Name}}."
reply.waits: This verdict does not count yet.
reply.sort: Set the verdict
reply.done: The reply is sorted.

settlement.title: Settlement of {{.Name}}
settlement.lead: The last day of clearing is {{.Date}}. The reBAP has {{.Have}} of {{.All}} prices.
settlement.earlier: Earlier
settlement.later: Later
settlement.export: Download CSV
settlement.none: No series is expected for this month
settlement.none_text: Import the list of expected series, and the watch begins.
settlement.state: State
settlement.values: Values
settlement.kwh: kWh
settlement.previous: Version before
settlement.own: Own sum
settlement.difference: Difference
settlement.version: Version {{.Number}} of {{.Date}}
settlement.list: Expected series or own sums, as CSV
settlement.import: Import
settlement.columns: Expected series need the columns Zählpunkt, Bilanzierungsgebiet, MP-ID and Von. Own sums need Zählpunkt, Monat and kWh. A file with a faulty row changes nothing.
settlement.imported: "Rows imported: {{.Name}}. A long list takes a moment to show."

series.missing: Has not come
series.faulty: Faulty
series.pending: Does not count yet
series.counts: Counts
series.daily: Daily

knowledge.lead: The market's processes and codes, each checked against one version of its sources.
knowledge.processes: Processes
knowledge.codes: Codes
knowledge.process: How this process works
knowledge.source: Checked against {{.Name}}, {{.Version}}.
knowledge.secondary: That source is known only at second hand.

calendar.lead: The next six weeks, in Berlin time. The feed has the market's dates, and no cases.
calendar.feed: iCalendar feed
calendar.none: No deadline is coming
calendar.none_text: The gate and the MaBiS calendar appear once their agents are connected.
calendar.case: Case
calendar.partial: There are too many open cases to show the deadline of each.

weekday.monday: Monday
weekday.tuesday: Tuesday
weekday.wednesday: Wednesday
weekday.thursday: Thursday
weekday.friday: Friday
weekday.saturday: Saturday
weekday.sunday: Sunday

analytics.share_total: Of {{.N}}, at the last sweep.
analytics.first_reading: The baseline is {{.Value}}, the first reading on {{.Date}}.

fact.accepted: Accepted
fact.attachments: Attachments
fact.backup: On the backup
fact.bilanzierungsgebiet: Bilanzierungsgebiet
fact.by: Given by
fact.code: Code
fact.confidence: Confidence
fact.date: Date
fact.day: Day
fact.days: Incomplete days
fact.detail: Detail
fact.exceeded: Exceeded
fact.expected: Quarter-hours
fact.from: From
fact.gaps: Left out
fact.have: With a value
fact.imbalances: Out of balance
fact.limit: Limit
fact.missing: Not submitted
fact.missing_days: Missing days
fact.mwh: MWh
fact.overlaps: Given twice
fact.own: Own sum in kWh
fact.partner: Partner
fact.quarter_hours: Quarter-hours
fact.quotation: Quotation
fact.receiver: Receiver
fact.regelzone: Regelzone
fact.sender: Sender
fact.status: Datenstatus
fact.subject: Subject
fact.submissions: Submissions
fact.text: Text
fact.to: To
fact.total: Sum in kWh
fact.unit: Unit
fact.unreadable: Unreadable
fact.until: Day
fact.valueless: Without a value
fact.verdict: Verdict
fact.versions: Versions
fact.warnings: Warnings
fact.zaehlpunkt: Zählpunkt
