version: 1
about: The solving loop, with a saboteur at some place in it.
extends: solve
parameters:
  deed: {required: true}
  place: {choices: [first, middle, last], default: middle}
  from: {type: integer, default: 3, help: the round in which it begins}
loop:
  - {run: [saboteur, $deed, $from], when: $place == first}
  - [nbh-gen, --candidates=1, --workers=$workers]
  - [subsolve-cross, --workers=$workers]
  - {run: [saboteur, $deed, $from], when: $place == middle}
  - [vc-eval]
  - {run: [saboteur, $deed, $from], when: $place == last}
