#!/usr/bin/env bats
# vrp-run with the real stages: repeating a run, and what it records.
load helpers

DAY=$TESTDATA/runner/day.vrp

@test "one round equals the pipe that --dry-run prints" {
    for pipeline in solve lns-random lns-gnn; do
        vrp-run "$pipeline" "$DAY" --seed 3 --workers 2 --rounds 1 --output run.sol
        vrp-run "$pipeline" "$DAY" --seed 3 --workers 2 --dry-run --output pipe.sol | bash -o pipefail
        cmp run.sol pipe.sol
    done
    vrp-run solve "$DAY" --rounds 1 --output run.sol
    vrp-import "$DAY" | vrp-construct | nbh-gen | subsolve-cross | vc-eval | vrp-export --output pipe.sol
    cmp run.sol pipe.sol
}

@test "lns-random keeps only improvements, and makes some" {
    vrp-run lns-random "$DAY" --rounds 20 --effort 0.1 --workers 1 --trace trace.csv
    tail -n +3 trace.csv | cut -d, -f6 | jq -se '. == (sort | reverse) and .[0] > .[-1]'
}

@test "--replay repeats a timed run from its trace or its JSON" {
    vrp-gen --recipe cvrp --stops 300 >problem
    local options=(problem --workers 2 --effort 0.3 --quiet)
    vrp-run solve "${options[@]}" --time 0.5 --trace trace.csv --output timed.json --output timed.sol
    vrp-run solve "${options[@]}" --replay trace.csv --output again.sol --trace again.csv
    cmp timed.sol again.sol
    cmp <(cut -d, -f1,2,4- trace.csv) <(cut -d, -f1,2,4- again.csv)
    vrp-run solve "${options[@]}" --replay timed.json --time 0 --output json.sol
    cmp timed.sol json.sol
}

@test "a replay that cannot be the same says so" {
    vrp-gen --recipe cvrp --stops 300 >problem
    vrp-run solve problem --rounds 5 --effort 1 --trace trace.csv >/dev/null
    run -1 vrp-run solve problem --effort 1 --replay trace.csv --seed 2
    contains "$output" "the replay leaves its trace"
    head -c -3 trace.csv >cut.csv
    refused "cut.csv: line 7 is cut short" vrp-run solve problem --replay cut.csv
    refused "neither a file from --trace nor a plan in JSON" vrp-run solve problem --replay "$DAY"
}

@test "JSON output records what reproduces the run" {
    cp "$DAY" 'my day.vrp'
    vrp-run solve 'my day.vrp' --rounds 2 --seed 9 --output plan.json
    jq -e --arg hash "$(sha256sum <"$DAY" | cut -c-64)" --arg release "$(vrp-run --version | cut -d' ' -f3)" \
        '.run | .hashes == {"my day.vrp": $hash} and .release == $release and .parameters.seed == "9" and
         (.parameters.workers | tonumber) >= 1 and .trace.progress == [0.5, 1]' plan.json
    contains "$(jq -r .run.pipeline plan.json)" "vrp-import -- 'my day.vrp' |" "vrp-construct --seed=9"
}

@test "a model's hash is recorded too" {
    vrp-run lns-gnn "$DAY" --rounds 1 --output plan.json
    jq -r '.run | "\(.hashes[.parameters.model])  \(.parameters.model)"' plan.json | sha256sum --check
}

@test "- is stdin or stdout, and a file's name may start with a dash" {
    vrp-run solve "$DAY" --rounds 1 --quiet >file.txt
    vrp-run solve - --rounds 1 --quiet --output - <"$DAY" | cmp - file.txt
    cp "$DAY" ./-day.vrp
    vrp-run solve --rounds 1 --quiet -- -day.vrp <&- | cmp - file.txt
    vrp-run solve "$DAY" --rounds 1 --quiet --output plan.sol --trace - | grep -c '^1,1,'
    refused "cannot both be '-'" vrp-run solve - --start - </dev/null
}

@test "bad input gets the reader's message alone, and status 2" {
    sed 's/CAPACITY : 50/CAPACITY : lots/' "$DAY" >bad.vrp
    run -2 vrp-run solve bad.vrp --output plan.sol
    [ "${#lines[@]}" = 1 ]
    contains "$output" "vrp-import: bad.vrp" CAPACITY
    [ ! -e plan.sol ]
}

@test "--quiet is silent" {
    run -0 vrp-run solve "$DAY" --rounds 1 --output plan.sol --quiet
    [ -z "$output" ]
}

@test "a mistake in the command points to what was meant" {
    refused "see vrp-run solve --help" vrp-run solve "$DAY" --ouput plan.sol
    refused "unexpected argument 'fleet.csv'; see vrp-run solve --help" vrp-run solve "$DAY" fleet.csv
    refused "vrp-run solve $DAY" vrp-run "$DAY"
}
