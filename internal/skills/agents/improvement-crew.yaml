slug: improvement-crew
name: Improvement crew
goal: Find in our own records what keeps costing people time, and propose a change for each.
skills: [improvement-crew]
advises: true

triggers:
  - cron: "30 7 * * MON-FRI"
    time_zone: Europe/Berlin

tiers:
  display: "off"
  files:
    - internal/serve/inbox/*.templ
    - internal/serve/inbox/static/*.css
