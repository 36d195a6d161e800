version: 1
about: The solving loop, with a saboteur at some place in it.
extends: solve
parameters:
  deed: {required: true}
  place: {choices: [first, middle, last, start], default: middle}
  from: {type: integer, default: 3, help: the round in which it begins}
loop:
  - {run: [saboteur, $deed, $from], when: $place == first}
  - [nbh-gen, --candidates=1, --workers=$workers, --effort=$effort]
  - [subsolve-cross, --workers=$workers]
  - {run: [saboteur, $deed, $from], when: $place == middle}
  - [vc-eval]
  - {run: [saboteur, $deed, $from], when: $place == last}
start:
  - [vrp-import, $input]
  - [vrp-construct, --workers=$workers]
  - {run: [saboteur, $deed, 1], when: $place == start}
