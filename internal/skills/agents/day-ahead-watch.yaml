slug: day-ahead-watch
name: Day-ahead watch
goal: >-
  Have every delivery day submitted and accepted before the gate, on the
  customer's forecast where there is one, and the trader's file in time.
skills: [day-ahead]
autonomy: propose

triggers:
  - event: schedules_submitted
  - event: trader_file_published
  - event: forecast_generation_skipped
  - event: forecast_null_zurueckgehalten
  - event: forecast_backup_at_trader_deadline
  - event: backup_publish_failed
  - event: gate_closure_warning
  - event: fahrplan_vom_uenb_geaendert
  - event: vertragsgrenze_nahe
  # The sweep puts tomorrow on the watch, whether or not an event has named it.
  - cron: "0 6 * * *"
    time_zone: Europe/Berlin

desk:
  roles: [operator]
  escalate_to: [admin]
  escalate_after: 30m

figure:
  name: Days accepted before the warning
  measure: share
