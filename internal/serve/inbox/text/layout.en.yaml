language.code: de
language.name: Deutsch

format.moment: "2 Jan 2006, 15:04"
format.date: "2 Jan 2006"
format.thousands: ","
span.moment: under 1 min
span.minutes: "{{.Count}} min"
span.hours: "{{.Count}} h"
span.days: "{{.Count}} days"
time.now: just now
time.ago: "{{.Span}} ago"
time.left: "{{.Span}} left"
time.overdue: "{{.Span}} overdue"

nav.skip: Skip to content
nav.menu: Menu
nav.to_approve: To approve
nav.for_person: For a person
nav.improvements: Improvements
nav.failed: Failed
nav.snoozed: Snoozed
nav.open: All open
nav.done: Done
nav.missed: Missed deadlines
nav.partners: Partners
nav.analytics: Analytics
nav.activity: Activity
nav.runs: Runs
nav.sources: Sources
nav.sign_out: Sign out

notice.show: Show
dialog.close: Close
dialog.cancel: Cancel
paging.label: Pages
paging.first: First page
paging.next: Next page
connection.expired: Your sign-in has expired, so this page is no longer kept up to date. What you have typed is kept.
connection.offline: Klärfall does not answer, so this page may be out of date. It keeps trying.

keys.button: Keys
keys.title: Keyboard shortcuts
keys.moving: Moving
keys.next: Next case
keys.previous: Previous case
keys.open: Open
keys.back: Back to the list
keys.search: Search
keys.filter: Filter
keys.bulk: Review together
keys.views: Go to a view
keys.acting: In a case
keys.approve: Approve
keys.reject: Reject
keys.edit: Edit
keys.claim: Claim or release
keys.assign: Assign
keys.comment: Comment
keys.snooze: Snooze
keys.did: I did this
keys.send: Send the form
keys.enabled: Use these shortcuts in this browser

error.failed: That did not work
error.forbidden: You may not do this
error.not_found: Not found
error.busy: Too much at once
error.refused: That cannot be done as asked
error.see_log: Try again. If it keeps failing, the server's log has the cause.
error.no_page: The inbox has no such page. Check the address.
error.bad_form: The form arrived incomplete. Reload the page and send it again.
error.too_large: The form is larger than 256 KB. Shorten the text and send it again.
error.home: To the inbox
error.again: Try again
conflict.now: "Nothing was recorded for you. This is the case as it stands: {{.Note}}"
conflict.stale: The plan has changed since you read it, or was withdrawn
conflict.expired: The proposal has expired
conflict.already_decided: This has already been decided
conflict.wrong_state: The case has moved on in the meantime

signed_out.sign_in: Sign in
signed_out.done: You are signed out
signed_out.done_text: Your cases are waiting when you come back.
signed_out.denied: The sign-in was refused
signed_out.denied_text: Try again, or ask your administrator for access to Klärfall.
signed_out.expired: Your sign-in has expired
signed_out.expired_text: Sign in again. What you have typed in this tab is kept.
signed_out.unavailable: Signing in is not possible right now
signed_out.unavailable_text: The identity provider does not answer. Try again in a moment.
signed_out.too_large: Your sign-in is too large to keep
signed_out.too_large_text: The token does not fit into the browser's cookies. Ask your administrator to put fewer groups or claims into it.
custody.held: The data has been restored. Nothing is sent until an administrator releases it.
custody.unattested: This deployment is not attested. Its records are not signed, so an auditor cannot verify them.
