slug: settlement-watch
name: Settlement watch
goal: >-
  Have a plausible value and a price for every quarter-hour that is settled, and
  say what is missing while clearing is still open.
skills: [settlement]
autonomy: propose

# The leads are our defaults. The BIKO gets a day to pass on what it has received.
triggers:
  - event: mako.interchange
  - event: series_expected
  - event: own_sums
  - deadline: erstaufschlag
    lead: -24h
  - deadline: prices_due
  - deadline: clearing_ends
    lead: 168h
  - cron: "30 7 * * *"
    time_zone: Europe/Berlin
sweep_days: 70

desk:
  roles: [operator]
  escalate_to: [admin]

figure:
  name: Quarter-hours with a value
  measure: share
