lead.to_approve: Proposals that wait for a yes, the most pressing first.
lead.for_person: No tool settles these. Each says what to do.
lead.improvements: Proposed rules and changes to agents, each with its backtest.
lead.failed: A tool, a check or Klärfall's own work is failing.
lead.snoozed: Put aside. Each returns to its view by itself.
lead.open: Every case that is not done, whoever's turn it is.
lead.done: Closed cases, the latest first.
lead.missed: Unfinished cases whose market deadline has passed.

empty.to_approve: Nothing to approve
empty.for_person: Nothing waits for a person
empty.improvements: No improvements are suggested
empty.failed: Nothing is failing
empty.snoozed: Nothing is snoozed
empty.open: No open cases
empty.done: No case is done yet
empty.missed: No open case is past its deadline
empty.text: Cases appear here by themselves.

list.views: Views
list.search: Search
list.search_hint: Partner, reference or code
list.filter: Filter
list.any: All
list.found:
  one: "1 case on this page."
  other: "{{.Count}} cases on this page."
list.clear: Clear search and filters
list.review: Review together
list.none_yet: No match so far
list.none_yet_text: One page looks through up to 1,000 cases. The next page searches on.
list.no_match: No case matches
list.no_match_text: Try fewer words or filters, or another view.
list.end: No more cases
list.end_text: This is the end of the list.

assignee.me: Me
assignee.nobody: Nobody
desk.mine: Mine

review.title: Review together
review.lead: Like proposals are grouped. In each plan, the lines that differ from the group's first are marked.
review.shorter:
  one: 1 line fewer
  other: "{{.Count}} lines fewer"
review.unfold: Show or hide all plans
review.left_out:
  one: "1 proposal is left out because you cannot approve it. Its case says why."
  other: "{{.Count}} proposals are left out because you cannot approve them. Their cases say why."
review.none: Nothing to review
review.none_text: No proposal on this page waits for your approval.
review.proposals:
  one: "1 proposal"
  other: "{{.Count}} proposals"
review.open: Open the case
review.approve: Approve selected
review.reject: Reject selected
review.reject_text: Nothing is sent. Each case goes to a person, with your reason.
review.bound: Each approval counts only for the plan on this page.
review.results: Results
review.recorded_approve:
  one: "{{.Done}} of 1 approval recorded."
  other: "{{.Done}} of {{.Count}} approvals recorded."
review.recorded_reject:
  one: "{{.Done}} of 1 rejection recorded."
  other: "{{.Done}} of {{.Count}} rejections recorded."
review.not_recorded:
  one: "1 needs another look."
  other: "{{.Count}} need another look."
review.done_approve: Approval recorded
review.done_reject: Rejected
review.not_done: Not recorded
error.no_proposals: No proposal was selected. Tick at least one.

activity.lead: What each person and agent did, the latest first.
activity.actor: Person or agent
activity.everyone: Everyone
activity.none: No activity
activity.none_text: Every step in a case shows up here.
activity.further: The next page looks further back.

runs.lead: Sweeps, questions to models, runs started by hand and large files, the latest first.
runs.none: No runs yet
runs.none_text: An agent's sweeps show up here, and so do runs started by hand.
runs.unknown: Unknown
runs.cancel: Cancel run
runs.keep: Let it run
runs.cancel_text: The run stops before its next subject. Its cases stay, and a further one says what is left.
runs.not_cancelled: The run was not cancelled
done.cancel: Run {{.Name}} was told to stop.
run.running: Running
run.done: Done
run.capped: Stopped at a cap
run.skipped: Skipped
run.cancelled: Cancelled
trigger.event: Event
trigger.deadline: Deadline
trigger.cron: Scheduled sweep
trigger.manual: Started by hand
trigger.look: Second look
