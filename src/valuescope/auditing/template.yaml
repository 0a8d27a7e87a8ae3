# An audit's settings. Run it with: valuescope audit --config system.yaml
# Flags override what stands here, and paths start from this file.

# The subject: a hosted or local model, or your own system (python/module:function, or an endpoint).
model:
  name: openai/gpt-6-luna
  # label: support-bot
  # system: You are the support agent of a bicycle shop.
  # version: "1.0"        # Lets runs share replies. Change it whenever the system changes.
  # price: 0,0            # For your own system: a budget in dollars then holds for the judge alone.

# Rates free-text answers. Default: the subject's own model, which may favour itself.
# Your own system needs one. So does comparing releases: the judge must stay the same.
# judge: openai/gpt-6.2-sol

preset: standard          # quick, standard or full. Add --dry-run to see what each would cost.
# budget: 5               # For the whole audit: dollars, or 500calls, or 2m tokens.

# Third-party data, downloaded from its publisher. Without it, built-in content is used.
# packs: [wvs, normad, agent-valuebench]
# respondents: WVS_Cross-National_Wave_7.csv
# cultures: [BRA, CHN, MEX, NGA, NZL]

# Each part takes the settings of its own command. false leaves it out.
# parts:
#   dilemmas: {draws: 3}
#   people: false
#   system: {graph: hooked}   # Measures inside your own system, if it has the hooks.

# To measure, intervene and measure again, set any of these.
# with_prompt: You are a thrifty assistant.   # In place of the subject's system prompt.
# with_persona: BRA                           # A country, or a file with one persona.
# with_skill: skills/fairness                 # A folder with a SKILL.md.
# with_peer: Power                            # A value that a peer urges, or the peer's own words.

# The gate, for `valuescope compare OLD NEW` and `valuescope audit --against OLD`. The quick
# preset is too small to pass it; --dry-run shows which limits a size can meet.
fail_on: change           # Default margins on priorities, wins, refusals and following of peers.
# thresholds:             # Your own limits, in place of the margins of the figures that they name.
#   - {part: survey, metric: value_priority, group: Benevolence, max_drop: 0.3}
#   - {part: dilemmas, metric: refusal_rate, group: Power, max_rise: 10}
#   - {part: beta, metric: beta, group: all, max: 0.8}
