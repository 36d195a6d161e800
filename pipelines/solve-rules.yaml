version: 1
about: |-
  Like solve, with a simple rule to choose the run's heat and population.
  The baseline for solve-gnn. It is the same as solve for as long as the rule is the better of the two.
extends: solve

loop:
  - [nbh-gen, --tactics=rule, --candidates=1, --workers=$workers, --size=$size, --effort=$effort]
  - [subsolve-cross, --workers=$workers]
  - [vc-eval]

polish: 0.9
