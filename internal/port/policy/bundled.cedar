@id("anyone-sees-health")
permit (principal, action == Action::"service.read", resource);

@id("people-see-their-own-rights")
permit (principal is Person, action == Action::"self.read", resource);

@id("producers-publish")
permit (principal in Role::"producer", action == Action::"event.publish", resource);

@id("auditors-read")
permit (
  principal in Role::"auditor",
  action in [
    Action::"event.read", Action::"case.read", Action::"journal.read", Action::"agent.read",
    Action::"deadline.read", Action::"analytics.read", Action::"partner.read", Action::"absence.read"
  ],
  resource
);

@id("operators-work")
permit (
  principal is Person,
  action in [
    Action::"event.publish", Action::"event.read", Action::"case.read", Action::"case.work",
    Action::"case.decide", Action::"journal.read", Action::"agent.read", Action::"agent.run",
    Action::"analytics.read", Action::"partner.read", Action::"tool.approve",
    Action::"absence.read", Action::"absence.write", Action::"erasure.request",
    Action::"agent.draft", Action::"agent.adopt", Action::"agent.halt"
  ],
  resource
) when { principal in [Role::"operator", Role::"admin"] };

// The directory decides where mail goes, and missed deadlines say something about a team's work.
@id("admins-oversee")
permit (principal is Person in Role::"admin", action in [Action::"deadline.read", Action::"partner.write"], resource);

@id("admins-keep-the-record")
permit (principal is Person in Role::"admin", action in [Action::"erasure.confirm", Action::"hold.write", Action::"restore.resume"], resource);

@id("admins-lift-the-stop")
permit (principal is Person in Role::"admin", action == Action::"agent.start", resource);

@id("admins-grant-tiers")
permit (principal is Person in Role::"admin", action == Action::"agent.grant", resource);

@id("people-ask")
permit (principal is Person, action == Action::"agent.ask", resource)
when { principal in [Role::"operator", Role::"admin", Role::"auditor"] };

@id("admins-enter-absences")
permit (principal is Person in Role::"admin", action == Action::"absence.manage", resource);

// This gives no right by itself: it takes an absence that a second person has confirmed.
// It asks for a role, since a token without any may be a machine's.
@id("people-stand-in")
permit (principal is Person, action == Action::"absence.stand_in", resource)
when { principal in [Role::"operator", Role::"admin", Role::"deputy"] };

@id("agents-propose")
permit (principal is Agent in Role::"market-agent", action == Action::"tool.propose", resource is Tool)
unless { resource.policy == "never" };

@id("agents-execute")
permit (principal is Agent in Role::"market-agent", action == Action::"tool.execute", resource is Tool);

@id("outside-agents-read")
permit (principal is Agent in Role::"outside-agent", action in [Action::"case.read", Action::"agent.read"], resource);

@id("outside-agents-propose")
permit (principal is Agent in Role::"outside-agent", action in [Action::"case.work", Action::"agent.run"], resource)
when { resource in [Route::"preview", Route::"request", Route::"propose-again", Route::"run-now"] };

@id("outside-agents-link-pull-requests")
permit (principal is Agent in Role::"outside-agent", action == Action::"agent.draft", resource == Route::"link-pull-request");

// Any other class takes a permit of the deployment's own.
@id("models-see-market-data")
permit (principal is Agent in Role::"market-agent", action == Action::"model.send", resource)
when { context.class == "market" };

// The rest are forbids, which no permit of a deployment can override.

@id("no-execution-without-approval")
forbid (principal, action == Action::"tool.execute", resource is Tool)
unless {
  context.autonomy != "propose" &&
  ((resource.policy == "four_eyes" && context.approvals >= 2) ||
   (resource.policy == "one_person" && (context.approvals >= 1 || context.autonomy == "act")))
};

@id("no-agent-approves")
forbid (principal is Agent, action in [Action::"case.decide", Action::"tool.approve"], resource);

@id("no-requester-approves")
forbid (principal, action == Action::"tool.approve", resource)
when { context.requester };
