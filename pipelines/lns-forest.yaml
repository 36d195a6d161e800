version: 1
about: |-
  Like lns-gnn, but a random forest picks the neighbourhood.
  It needs Python with NumPy and msgpack.
extends: lns-gnn

parameters:
  model: {default: $models/ranker.forest, help: "from forest-rank --train (default: the shipped forest)"}

loop:
  - [nbh-gen, --groups=1, --candidates=$candidates, --heat=0, --workers=$workers, --size=$size, --effort=$effort]
  - [graph-encode, --variant=$variant]
  - [forest-rank, --, $model]
  - [subsolve-cross, --workers=$workers]
  - [vc-eval, --improving]
