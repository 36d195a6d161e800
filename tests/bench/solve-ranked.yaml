version: 1
about: Like solve, with a ranker of places in its loop. docs/selection.md compares the two at equal time.
extends: solve

parameters:
  groups: {type: integer, default: 2, help: neighbourhoods solved in a round}
  candidates: {type: integer, default: 6, help: for each of those}
  model: {type: input, default: $models/ranker.model, help: from gnn-train}

loop:
  - [nbh-gen, --candidates=$candidates, --groups=$groups, --workers=$workers, --size=$size, --effort=$effort]
  - [graph-encode]
  - [gnn-rank, --model=$model]
  - [subsolve-cross, --workers=$workers]
  - [vc-eval]
