version: 1
about: |-
  Neuro CROSS exchange (Kim, Park and Park 2023) for the shortest longest route, and its baselines.
  For comparison: `solve --objective makespan` finds better plans.

    vrp-gen --recipe mtsp --stops 100 --vehicles 5 | vrp-run neuro-cross - --method exact
extends: solve

parameters:
  objective: {choices: [makespan], default: makespan, help: only makespan}
  method:
    value: NAME
    choices: [greedy, greedy-tsp, exact, learned]
    default: learned
    help: greedy, greedy-tsp (each tour solved again), or CROSS exchange that is exact or learned
  perturbations: {type: integer, min: 0, default: 5, help: random exchanges before the search ends}
  top: {type: integer, min: 1, max: 1000, default: 10, value: K, help: start pairs that the network passes on}
  model: {type: input, default: $models/cross.model, help: the network}

start:
  - run: [vrp-import, --fleet=$fleet, --sites=$sites, --column=$column, --matrix=$matrix, --detour=$detour, --rounding=$rounding,
          --encoding=$encoding, --vehicles=$vehicles, --objective=$objective, --balance=$balance, --leave=$leave,
          --start=$start, --now=$now, --, $input]
    when: not $map$osrm$valhalla
  # On roads, the start plan is read only once the problem has its road times.
  - run: [vrp-import, --fleet=$fleet, --sites=$sites, --column=$column, --matrix=$matrix, --encoding=$encoding,
          --vehicles=$vehicles, --objective=$objective, --balance=$balance, --leave=$leave, --, $input]
    when: $map$osrm$valhalla
  - run: [vrp-roads, --map=$map, --osrm=$osrm, --valhalla=$valhalla, --table=$table, --workers=$workers, --quiet=$quiet]
    when: $map$osrm$valhalla$table
  - run: [vrp-import, --encoding=$encoding, --start=$start, --now=$now, "-"]
    when: [$map$osrm$valhalla, $start$now]
  - [vrp-construct, --method=greedy, --seed=$seed, --workers=$workers]

loop:
  - run: [nbh-gen, --method=none]
    when: $method == greedy
  - run: [nbh-gen, --method=untried]
    when: $method == greedy-tsp
  - run: [nbh-gen, --method=extremes, --perturbations=$perturbations]
    when: [$method != greedy, $method != greedy-tsp]
  - run: [cross-score, --model=$model, --top=$top]
    when: $method == learned
  - [subsolve-cross, --method=cross]
  - [vc-eval]
