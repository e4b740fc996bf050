nav.agents: Agents
roster.lead: Who works for you, with what, and when.
roster.working: Working
roster.paused: Paused
roster.stopped: Stopped
roster.off: Switched off
roster.faulty: Needs repair
roster.unconnected: Waits for its source
roster.account: Account
roster.tools: Tools
roster.cadence: Cadence
roster.on_events: Only on events
roster.last_pass: Last pass
roster.next_pass: Next pass
roster.budget: Budget used
roster.no_model: Uses no model
roster.run: Run now
roster.pause: Pause
roster.about_pause: The agent checks nothing and sends nothing, not even what is approved. It makes up for the time afterwards.
roster.unpause: Resume
roster.stop: Stop all agents
roster.about_stop: No agent checks or sends anything, not even what is approved, and market deadlines run on. Only an administrator can end the stop.
roster.all_stopped: All agents are stopped. Nothing is checked or sent.
roster.done_run: "{{.Name}} has begun a pass."
roster.done_pause: "{{.Name}} is paused."
roster.done_unpause: "{{.Name}} goes on, and makes up for the time."
roster.done_stop: The stop is in force.
roster.done_unstop: The agents go on, and make up for the time.
pass.checked: "{{.Count}} checked"
pass.unchanged: Nothing had changed
pass.incomplete: Incomplete
pass.unknown: Unknown

rules.title: Rules
rules.shared: Shared rules
rules.lead: A rule can only narrow what an agent does. Code enforces its effect, with no model.
rules.new: New rule
rules.acted: Rules that acted
rules.show: Show the rule and its cases
rules.cited: "Cases in 13 weeks: {{.Count}}"
rules.text: The rule, in your words
rules.no_names: It stays on record for good, so name no person.
rules.when: When all of this holds
rules.partner: Partner (MP-ID)
rules.codes: Has the codes
rules.risk: Risk
rules.remedy: Remedy
rules.tool: Tool
rules.more: Further condition
rules.expression: A Cedar expression. context has agent, kind, category, partner, codes, risk, score and tool.
rules.effect: Then
rules.desk: Role of the desk
rules.retire: Retire the rule
effect.none: Only show the words
effect.hold: Hold for a person
effect.close: Close the case
effect.route: Route to {{.Name}}
effect.raise_medium: Raise the risk to medium
effect.raise_high: Raise the risk to high
effect.prefer: "Prefer: {{.Name}}"

action.instruct: Instruct the agent
about.instruct: Say what it should do with cases like this. You then see the rule and its backtest, and nothing changes until someone adopts it. The words stay on record for good, so name no person.
submit.instruct: Propose the rule
done.instruct: Your words are a proposed rule. Check its condition and its effect.

category.improvement: Improvement
change.title: The change
change.difference: Difference
change.proposed: Proposed
change.signed: Waits for a second person
change.adopted: Adopted
change.declined: Declined
change.signed_by: Signed by
change.cases: Arose from
change.modelled: Drafted by a model
change.drafting: A model is still drafting the condition. Until then it is that of the case.
change.revised: The change has been revised.
change.widens: This widens the agent ({{.Name}}), so two people must adopt it.
change.narrows: This widens nothing, so it applies as soon as one person adopts it.
change.clashes: Someone else has changed {{.Name}} meanwhile. Make the change again on the present version.
change.none: Nothing has been changed.
change.propose: Propose and backtest
change.adopt: Adopt
change.done_proposed: The change is proposed. Read its backtest, then adopt it.
change.done_signed: You have signed the change to {{.Name}}. It widens the agent, so a second person must adopt it too.
change.done_adopted: The change to {{.Name}} is in force.

backtest.title: Backtest
backtest.progress: "{{.N}} of {{.Total}} recorded cases are replayed. Nothing is sent."
backtest.result: "{{.N}} of {{.Total}} cases since {{.Time}} would have gone otherwise."
backtest.unknown: For {{.N}} it is unknown, since they are erased or their record does not say.
backtest.untested: "No recorded case can show the effect of: {{.Name}}."
backtest.first: These are the first {{.N}}.
backtest.abandoned: It was not finished.
backtest.cases: Cases that differ
backtest.now: Without the change
backtest.then: With the change
step.none: No case
step.wait: Waits
step.person: For a person
step.close: Closed
step.advise: Advised
step.dry_run: Dry run
step.approve: To approve
step.act: Sent at once

trust.title: Earned autonomy
trust.lead: How often people have approved a tool's proposals unchanged, at its present level. Past our threshold the agent proposes the next level, for two people to adopt.
trust.unchanged: Unchanged
trust.bound: At least (95 % sure)
trust.next: Next level
trust.at: "{{.Name}}, from {{.Share}}"
trust.dropped: Dropped
trust.restore: Restore the level

versions.title: Versions
versions.number: Version {{.N}}
versions.configured: From the build and the configuration
versions.revert: Revert to this
versions.reset: Remove all that was saved

wizard.new: New agent
wizard.copy: Copy
wizard.steps: Steps
wizard.next: Next
wizard.purpose: Purpose
wizard.about_purpose: What the agent is called, and what it is for. Nothing is saved before the last step.
wizard.skills: Skills
wizard.about_skills: A skill brings checks, which always run, and tools, which you grant. With no tool the agent only advises.
wizard.limits: Policy and limits
wizard.about_limits: How far it may go, whose work its cases are, and what it may cost.
wizard.behaviour: Triggers and behaviour
wizard.about_behaviour: What wakes it, and whether a model helps.
wizard.review: Review
wizard.about_review: This is all that would change. Next you see what it would have done to recorded cases.
wizard.slug: Short name
wizard.slug_hint: Letters, digits and hyphens. It names the agent's account and cannot be changed.
wizard.checks: "Checks: {{.Name}}"
wizard.triggers: Triggers
wizard.cron: Scheduled pass (cron, {{.Name}})
wizard.lead: Lead time, such as 20m
error.slug_taken: That short name is empty or taken. Choose another.
error.bad_number: A number is missing or is not whole. Write digits only.
error.bad_window: A time cannot be read. Write it as 90m or 48h, or in Werktage as 2WT.

setting.name: Name
setting.goal: Goal
setting.language: Language of a model's explanations
setting.autonomy: Autonomy
hint.autonomy: Four-eyes tools always wait for people.
setting.approval_window: A proposal waits for
hint.approval_window: Such as 4h, or 2WT for two Werktage.
setting.role: Role
hint.role: What the policies know the agent as.
setting.proposals: Most proposals in a round
setting.burst: Most actions in an hour, for each tool
hint.burst: More than that drops the tool's level.
setting.desk: Roles of its desk
hint.desk: Leave it empty for all operators.
setting.escalate_to: Escalates to the roles
setting.escalate_after: Escalates after
setting.data_class: Data class
hint.data_class: The most sensitive that may reach a model.
setting.tokens: Tokens in a month
setting.mode: A model's part
setting.answer_window: Waits for an answer for
setting.sweep_days: Days that a pass looks back
setting.dry_run: Dry run, sends nothing
setting.memory: Remembers
setting.disabled: Switched off
choice.de: German
choice.en: English
choice.propose: Proposes only
choice.act_with_approval: Acts with approval
choice.act: Acts by itself
choice.market: Market data
choice.partner_text: Partners' text
choice.location: Locations
choice.customer: Customer data
choice.coded: None
choice.planned: Explains and plans
choice.investigating: Investigates and advises

category.back_office: Back office
catalog.title: Specialists
catalog.lead: All that this build has. The configuration switches them on, under specialists.
catalog.version: Version
catalog.reach: Reach
catalog.server: Reads from
catalog.no_server: Events only
catalog.triggers: Triggers
catalog.checks: Checks and thresholds
catalog.ours: The default is ours
catalog.claimed: "Said to follow from {{.Name}}; unverified"
arm.common: Every role
arm.bkv: Balance responsible party
arm.lf: Supplier
arm.nb: Grid operator
arm.msb: Metering operator
tool.request_allocation: Ask for the allocation
knowledge.foreign: "The server {{.Name}} has written this. Klärfall has not checked it."
