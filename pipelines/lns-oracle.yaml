version: 1
about: |-
  Like lns-gnn, but picks by solving every candidate with other seeds.
  It is slow, and shows how much a ranker could gain.
extends: lns-gnn

parameters:
  repeats: {type: integer, min: 1, max: 1000, default: 2, help: trial solves of each candidate}

loop:
  - [nbh-gen, --groups=1, --candidates=$candidates, --heat=0, --workers=$workers, --size=$size, --effort=$effort]
  - [subsolve-cross, --all, --repeats=$repeats, --workers=$workers]
  - [nbh-rank, --by=gains]
  - [subsolve-cross, --workers=$workers]
  - [vc-eval, --improving]
