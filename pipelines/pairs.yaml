version: 1
about: |-
  Labels pairs of neighbourhoods, as a dataset for gnn-train.
  It searches each problem, and at plans from all through the run it solves every candidate with several
  seeds. It needs three problems or more; without INPUT it generates days.

    vrp-run pairs monday.vrp tuesday.vrp wednesday.vrp --output days.pairs
    gnn-train days.pairs days.model
extends: lns-gnn

parameters:
  input: {required: false, repeat: true}
  output: {required: true, repeat: false, help: the dataset}
  count: {type: integer, min: 1, default: 10, help: days to generate}
  stops: {type: integer, min: 1, default: 1000, help: of each of those}
  model: {default: "", help: "guides the search, so that the labels are of plans that a ranker leads to"}
  rounds: 200
  every: {type: integer, min: 1, default: 10, help: rounds from one labelled plan to the next}
  repeats: {type: integer, min: 1, max: 1000, default: 4, help: seeds for each candidate}
  anneal: {type: flag, help: "search and label as solve does, and not with improvements only"}
  raw: {type: flag, help: "stop at the gains, so that graph-encode and pair-gen can make any variant's dataset"}

preflight: []

start:
  - run: [vrp-gen, --rules=random, --stops=$stops, --count=$count, --seed=$seed]
    when: not $input
  - run: [vrp-import, --fleet=$fleet, --sites=$sites, --column=$column, --matrix=$matrix, --detour=$detour, --rounding=$rounding,
          --encoding=$encoding, --vehicles=$vehicles, --objective=$objective, --balance=$balance, --leave=$leave,
          --, $input]
    when: $input
  - [vrp-construct, --seed=$seed, --workers=$workers]

loop:
  - run: [nbh-gen, --groups=1, --candidates=1, --heat=0, --workers=$workers, --size=$size, --effort=$effort]
    when: [not $anneal, not $model]
  - run: [nbh-gen, --groups=1, --candidates=$candidates, --heat=0, --workers=$workers, --size=$size, --effort=$effort]
    when: [not $anneal, $model]
  - run: [nbh-gen, --candidates=1, --workers=$workers, --size=$size, --effort=$effort]
    when: $anneal
  - run: [graph-encode, --variant=$variant]
    when: $model
  - run: [gnn-rank, --model=$model]
    when: $model
  - [subsolve-cross, --workers=$workers]
  - [vc-eval]
keep: [problem, matrix, plan]

finish:
  - run: [plan-sample, --every=$every]
    when: not $anneal
  - run: [plan-sample, --every=$every, --rounds=$rounds]
    when: $anneal
  - [nbh-gen, --groups=1, --candidates=$candidates, --workers=$workers, --size=$size, --effort=$effort]
  - [subsolve-cross, --all, --repeats=$repeats, --workers=$workers]
  - run: [graph-encode, --variant=$variant]
    when: not $raw
  - run: [pair-gen, --quiet=$quiet]
    when: not $raw
output: $output
