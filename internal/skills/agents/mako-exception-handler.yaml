slug: mako-exception-handler
name: MaKo Exception Handler
goal: >-
  Keep every exchange with our market partners positively acknowledged, and say
  early where it will not be.
skills: [acknowledgements, registration, relations, activation]
autonomy: propose

triggers:
  - event: mako.interchange
  - event: series_expected
  # The market system usually answers by itself, so a case opens only when time
  # is getting short. The 20 minutes are our default.
  - deadline: ack_due
    lead: 20m
  - deadline: answer_due
  - deadline: partin_due
  - deadline: activation_due
  - cron: "0 7 * * *"
    time_zone: Europe/Berlin

desk:
  roles: [operator]
  escalate_to: [admin]

figure:
  name: Transactions that stand acknowledged
  measure: share
