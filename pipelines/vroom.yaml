version: 1
about: |-
  The search of solve, from records on stdin to records on stdout, as vrp-vroom runs it.

    vrp-import day.json | vrp-run vroom --time 1 | vrp-export
extends: solve

preflight: []

start:
  - [vrp-construct, --seed=$seed, --workers=$workers]

finish:
  - [vrp-construct, --method=finish]
