version: 1
about: |-
  Like lns-random, but a graph network picks the neighbourhood from ten.
  This is the loop of Bahovska's thesis.
extends: lns-random

parameters:
  candidates: {type: integer, min: 1, max: 256, default: 10, help: neighbourhoods to pick from}
  variant: {value: NAME, help: "of the graphs, as for graph-encode; it must be the model's"}
  model: {type: input, default: $models/ranker.model, help: "from gnn-train (default: the shipped ranker)"}

loop:
  - [nbh-gen, --groups=1, --candidates=$candidates, --heat=0, --workers=$workers, --size=$size, --effort=$effort]
  - [graph-encode, --variant=$variant]
  - [gnn-rank, --model=$model]
  - [subsolve-cross, --workers=$workers]
  - [vc-eval, --improving]
