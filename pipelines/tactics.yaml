version: 1
about: |-
  Labels the ways to search a problem, as a dataset for gnn-train.
  From one plan of each problem it makes a whole run with every tactic. It needs three problems or more.

    vrp-run tactics monday.vrp tuesday.vrp wednesday.vrp --output days.pairs
    gnn-train days.pairs days.model
extends: solve

parameters:
  input: {repeat: true}
  output: {required: true, repeat: false, help: the dataset}
  steps: {type: integer, min: 1, default: 300000, help: "of each run; a core makes 50,000 to 400,000 a second"}
  repeats: {type: integer, min: 1, max: 1000, default: 2, help: seeds for each tactic}
  raw: {type: flag, help: stop before the graphs and the pairs}
  rounds: 2

preflight: []

start:
  - [vrp-import, --fleet=$fleet, --sites=$sites, --column=$column, --matrix=$matrix, --detour=$detour, --rounding=$rounding,
     --encoding=$encoding, --vehicles=$vehicles, --leave=$leave, --, $input]
  - [vrp-construct, --seed=$seed, --workers=$workers]

# The rounds that solve-gnn makes before it chooses.
loop:
  - [nbh-gen, --candidates=1, --heat=0, --workers=1]
  - [subsolve-cross, --workers=1]
  - [vc-eval]

finish:
  - [nbh-gen, --tactics=offer, --steps=$steps, --groups=1, --candidates=1, --workers=1]
  - [subsolve-cross, --all, --repeats=$repeats, --workers=$workers]
  - run: [graph-encode, --variant=tactics]
    when: not $raw
  - run: [pair-gen, --quiet=$quiet]
    when: not $raw
output: $output
