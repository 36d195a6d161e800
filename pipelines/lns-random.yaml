version: 1
about: |-
  Plain large neighbourhood search: one random neighbourhood a round, kept only if it improves.
  The baseline for learned selection.
extends: solve

# A few routes, as in the thesis.
parameters:
  size: {default: 100, help: of a neighbourhood}
  effort: {default: 5, help: of search per stop of a neighbourhood}

loop:
  - [nbh-gen, --groups=1, --candidates=1, --heat=0, --workers=$workers, --size=$size, --effort=$effort]
  - [subsolve-cross, --workers=$workers]
  - [vc-eval, --improving]
