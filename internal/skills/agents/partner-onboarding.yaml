slug: partner-onboarding
name: Partner onboarding
goal: >-
  Have every grid operator with a customer of ours know us, answer us, and hold
  our PARTIN and our Zuordnungsermächtigung.
skills: [onboarding]
autonomy: propose

triggers:
  - event: kundenhochlauf_quellstand
  - event: erstkontakt_mailbox
  - cron: "15 7 * * *"
    time_zone: Europe/Berlin
# A partner can stand still for months, and must not drop out of the sweep.
sweep_days: 3650

desk:
  roles: [operator]
  escalate_to: [admin]

figure:
  name: Grid operators with our PARTIN and ZOE
  measure: share
