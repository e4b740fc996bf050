# The settings of a stack, chosen by its parameter Settings. A file here takes the
# keys of docs/configuration.md, except those that are the stack's parameters.
# With none, every agent only proposes.
#
# watch_from: 2026-11-01
# sources:
#   mako: {watched: true, silent_after: 4h}   # `klaerfall ingest --watch --source mako` runs beside its folders
# partners:
#   "9900000000029": {email: mako@partner.example}
# notices:
#   operators: {via: teams, desks: [operator]}   # its URL is the secret STACK/notices/operators
# producers:
#   "aws:111122223333": [erp]                    # an account of ProducerAccounts, and its sources
# models:
#   planning: {price: {input: 3, output: 15}}    # the parameter PlanningModel names it
# agents:
#   mako-exception-handler:
#     autonomy: act_with_approval
