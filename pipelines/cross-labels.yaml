version: 1
about: |-
  Examples for the network of neuro-cross: the pairs of tours that exact CROSS exchange meets
  on random problems, with each start pair's best decrement.

    vrp-run cross-labels --count 300 --output tours.labels && gnn-train tours.labels tours.model

parameters:
  output: {type: output, required: true, help: the dataset}
  recipe: {value: NAME, choices: [fmdvrp, mtsp], default: fmdvrp, help: fmdvrp or mtsp}
  stops: {type: integer, min: 2, default: 50, help: of each problem}
  vehicles: {type: integer, min: 2, default: 2, help: of each problem}
  count: {type: integer, min: 1, default: 100, help: problems}
  seed: {type: integer, default: 1, help: of the first problem}
  perturbations: {type: integer, min: 0, default: 2, help: random exchanges before a problem's search ends}
  rounds: 100000

start:
  - [vrp-gen, --recipe=$recipe, --stops=$stops, --vehicles=$vehicles, --count=$count, --seed=$seed]
  - [vrp-construct, --method=greedy]

loop:
  - [nbh-gen, --method=extremes, --perturbations=$perturbations]
  - [cross-score, --label]
  - [subsolve-cross, --method=cross]
  - [vc-eval]

keep: [crossing]
output: $output
