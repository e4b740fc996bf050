slug: analyst
name: Analyst
goal: Answer questions from the figures that the analytics pages show, and say so where they cannot.
skills: [analyst]
advises: true
mode: investigating

# For this agent, the budget of a run is that of a whole conversation.
budget:
  run: {tokens: 100000}
  month: {tokens: 2000000}
