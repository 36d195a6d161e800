version: 1
about: Like lns-gnn, but picks the neighbourhood that was least recently tried.
extends: lns-gnn

loop:
  - [nbh-gen, --groups=1, --candidates=$candidates, --heat=0, --workers=$workers, --size=$size, --effort=$effort]
  - [nbh-rank, --by=age]
  - [subsolve-cross, --workers=$workers]
  - [vc-eval, --improving]
