action.approve: Approve
done.approve_first: You approved {{.Name}}. A second person must approve too.
done.approve_send: You approved {{.Name}}. It is checked once more, then sent.
done.approve_advise: You approved {{.Name}}. Nothing is sent, so the work is now for a person.
done.approve_dry_run: You approved {{.Name}}. It is a dry run, so nothing is sent.

action.reject: Reject
about.reject: Nothing is sent, and the case goes to a person.
submit.reject: Reject
done.reject: You rejected the proposal for {{.Name}}. Nothing is sent.

action.edit: Edit
about.edit: You see the new plan before you approve it. Earlier approvals no longer count.
submit.edit: Preview the new plan
done.edit: The new plan is ready, and not approved yet. Check the difference, then approve.
argument.transactions: Transactions to send
argument.to: Recipient
argument.note: Note to the recipient
error.no_items: Nothing is left to send. Keep at least one, or reject the proposal.
error.no_change: Nothing was changed. Change a field, or approve the plan as it is.

action.settle: Settle the doubt
about.settle: Klärfall cannot tell whether this went out. Look in the system that sends it, and say what you find.
submit.settle: Record
done.settle: The doubt about {{.Name}} is settled.
settle.question: Was it sent?
settle.yes: Yes, it went out
settle.no: No, nothing went out
settle.reference: Its UNB reference
settle.at: When, in Berlin time (optional)

action.did: I did this
about.did: Klärfall sends nothing. It closes the case once the files confirm your work, and brings it back if they do not.
submit.did: I did this
done.did: Noted. {{.Name}} closes when the files confirm it.

action.propose-again: Propose again
about.propose-again: The agent checks and previews anew. Unless this only renews a proposal that expired or failed, others must approve it.
submit.propose-again: Propose again
done.propose-again: The agent is preparing a new proposal.

action.retry: Retry
about.retry: What failed is tried again now. Nothing is sent without its approvals.
submit.retry: Retry now
done.retry: It is being tried again.

action.claim: Claim
done.claim: The case is yours.
action.release: Release
done.release: The case is free for others.

action.assign: Assign
about.assign: The list has everyone who has worked on a case.
submit.assign: Assign
done.assign: The case is assigned.
assign.to: Person
assign.choose: Choose…

action.comment: Comment
about.comment: It goes into the timeline under your name. The partner does not see it.
submit.comment: Add comment
done.comment: Your comment is in the timeline.

action.snooze: Snooze
about.snooze: The case leaves its view for everyone, and comes back by itself.
submit.snooze: Snooze
done.snooze: "{{.Name}} is snoozed."
snooze.hour: "1 hour"
snooze.hours: "4 hours"
snooze.tomorrow: Tomorrow, 08:00
snooze.week: In a week
snooze.until: Until, in Berlin time
snooze.limit: Before {{.Time}}, when the deadline comes or the proposal expires.
action.wake: Bring back now
done.wake: The case is back in its view.

action.dismiss: Dismiss
about.dismiss: The case is closed and nothing is sent. It returns only with other evidence.
submit.dismiss: Dismiss the case
done.dismiss: "{{.Name}} is dismissed."

action.close: Close with an outcome
about.close: The case is closed on your word, without waiting for the files to confirm it.
submit.close: Close the case
done.close: "{{.Name}} is closed."

form.reason: Reason
form.remark: Remark for the timeline (optional)
form.comment: Comment
error.no_text: The text is empty. Write a few words and send it again.
error.no_choice: Nothing was chosen. Pick one of the options.
error.bad_time: That is no date and time. Pick one, or write it as 2026-12-14T09:30.
