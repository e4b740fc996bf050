slug: my-agent
name: My agent
goal: Explain a person's cases to them, and prepare what they may want to have proposed.
skills: [my-agent]
advises: true
mode: planned

# For this agent, the budget of a run is that of a whole conversation.
budget:
  run: {tokens: 100000}
  month: {tokens: 5000000}
