# For `rigor verify --samples ../verify/rigor-samples.yml -- rigor mcp`, in examples/shop.
rigor_check: [{}, {source: "1.upcase", instead_of: lib/shop/money.rb}]
rigor_type_of: [{file: lib/shop/cart.rb, line: 35, col: 7}]
rigor_annotate: [{file: lib/shop/money.rb}]
rigor_triage: [{top: 3}]
rigor_coverage: [{paths: [lib]}]
rigor_sig_gen: [{paths: [lib]}]
rigor_explain: [{rule: call.undefined-method}]
rigor_baseline_drift: [{baseline: known-bugs.yml}]
rigor_agent_status: [{}]

# Each guarded tool is tried without consent, and with it.
rigor_init: [{}, {confirm: true}]
rigor_sig_gen_write: [{paths: [lib]}, {paths: [lib], confirm: true}]
rigor_baseline_generate: [{}, {confirm: true}]
rigor_baseline_prune: [{baseline: known-bugs.yml}, {baseline: known-bugs.yml, confirm: true}]

rigor_agent_register: [{agentId: cart, taskScope: [lib/shop/cart.rb]}]
rigor_checkpoint: [{progressPct: 60, qualityScore: 85, summary: Totals work}]
