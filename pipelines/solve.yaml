version: 1
about: |-
  The best plan that can be found in the time.
  INPUT is a CSV or .xlsx of stops, VROOM's JSON, or a VRPLIB, TSPLIB or Solomon file; - is stdin.

    vrp-run solve stops.csv --fleet fleet.csv --time 10 --output plan.html

parameters:
  input: {type: input, required: true}
  output:
    type: output
    repeat: true
    replaces: start
    help: "a .sol, .json, .csv, .geojson or .html file, or FOLDER/ for drivers' pages; may be repeated (default: text on stdout)"
  fleet: {type: input, help: the vehicles for a CSV of stops}
  sites: {type: input, help: "hubs, tips and yards, for the fleet's reload_at and end"}
  column: {value: THEIRS=OURS, repeat: true, help: what one of a CSV's headers means; may be repeated}
  encoding: {value: NAME, help: "of the CSV files, such as windows-1252 (default: UTF-8)"}
  matrix: {type: input, help: "an OSRM table response for the fleet's rows, the sites and the stops"}
  map: {type: input, help: "an OpenStreetMap extract, .osm.pbf or .osm, for road times and addresses"}
  osrm: {value: URL, repeat: true, help: "an OSRM server for road times, or PROFILE=URL for each profile"}
  valhalla: {value: URL, repeat: true, help: a Valhalla server for road times}
  table: {type: output, help: "also saves the road times as an OSRM table, for --matrix"}
  detour: {type: number, help: "road distance over great-circle distance (default: 1.3)"}
  objective:
    value: NAME
    choices: [cost, vehicles, makespan]
    help: "cost, vehicles for the fewest, or makespan for the longest route's duration"
  balance: {type: number, min: 0, value: PERCENT, help: how much more the plan may cost for a shorter longest day}
  leave:
    value: WHEN
    choices: [late, early]
    help: "late, for the least time out, or early, as soon as it costs no more (default: late)"
  vehicles: {type: integer, help: "the fleet's size, for files that state none"}
  rounding: {value: NAME, choices: [nint, dimacs, exact], help: "of EUC_2D and Solomon distances: nint, dimacs or exact"}
  start: {type: input, help: "a checkpoint to resume, or a plan to improve gently"}
  now: {value: TIME, help: freeze what the start plan has begun by this time}
  workers: {type: integer, min: 1, max: 1024, default: $cores, help: "threads (default: the cores this process may use)"}
  seed: {type: integer, default: 1, help: of the random numbers}
  size: {type: integer, min: 1, value: STOPS, help: "of a neighbourhood (default: suits the problem)"}
  effort: {type: number, min: 0, value: STEPS, help: "of search per stop of a neighbourhood (default: suits the problem)"}

preflight:
  - run: [vrp-export, --preflight, --output=$output]
    when: $output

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
  - [vrp-construct, --seed=$seed, --workers=$workers]

loop:
  - [nbh-gen, --tactics=rule, --candidates=1, --workers=$workers, --size=$size, --effort=$effort]
  - [subsolve-cross, --workers=$workers]
  - [vc-eval]

polish: 0.9

finish:
  - [vrp-construct, --method=finish]
  - run: [vrp-roads, --shapes, --map=$map, --osrm=$osrm, --valhalla=$valhalla, --quiet]
    when: $map$osrm$valhalla
  - [vrp-export, --output=$output, --quiet=$quiet]
