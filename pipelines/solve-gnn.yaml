version: 1
about: |-
  Like solve, but a graph network chooses the run's heat and population.
  The shipped network does no better than solve's rule; one trained on your own days may.
extends: solve

parameters:
  model: {type: input, default: $models/tactics.model, help: "from vrp-run tactics and gnn-train (default: the shipped one)"}

# Outside the sizes that the network has learnt from, the rule chooses.
loop:
  - run: [nbh-gen, --tactics=rule, --candidates=1, --workers=$workers, --size=$size, --effort=$effort]
    when: problem.size < 100
  - run: [nbh-gen, --tactics=rule, --candidates=1, --workers=$workers, --size=$size, --effort=$effort]
    when: problem.size > 20000
  - run: [nbh-gen, --tactics=offer, --candidates=1, --workers=$workers, --size=$size, --effort=$effort]
    when: &learnt [problem.size >= 100, problem.size <= 20000]
  - run: [graph-encode, --variant=tactics]
    when: *learnt
  - run: [gnn-rank, --model=$model]
    when: *learnt
  - [subsolve-cross, --workers=$workers]
  - [vc-eval]

polish: 0.9
