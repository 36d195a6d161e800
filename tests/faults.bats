#!/usr/bin/env bats
# Nothing loses a plan: signals, stages that fail or lie, checkpoints, and files that cannot be written.
load helpers

DAY=$TESTDATA/runner/day.vrp
SMALL=(--workers 1 --effort 1 --quiet)

setup() {
    enter_scratch
    export TMPDIR=$BATS_TEST_TMPDIR
}

sabotage() {
    timeout 60 vrp-run "$TESTDATA/runner/sabotage.yaml" "$DAY" "${SMALL[@]}" --output plan.json "$@"
}

cost_of() {
    jq .summary.cost "$1"
}

# The plan serves all 40 stops, and costs what it says when priced from scratch.
whole() {
    jq -e '[.routes[].steps[] | select(.type == "job") | .id] | length == 40 and (unique | length) == 40' "$1"
    vrp-import "$DAY" --start "$1" | vc-eval --check --max-cost "$(cost_of "$1").01"
}

# The plan is the one that so many undisturbed rounds of a run of 10 lead to.
has_rounds() {
    whole plan.json
    [ "$(jq '.run.trace.cost | length' plan.json)" = "$1" ]
    near "$(cost_of plan.json)" "$(jq '.run.trace.cost[-1]' plan.json)"
}

eventually() {
    for _ in {1..600}; do
        ! "$@" || return 0
        sleep 0.05
    done
    return 1
}

in_background() {
    "$@" 2>messages 3>&- &
    runner=$!
}

# launch COMMAND...: in the background, and until it has saved a checkpoint. Sets `runner` and `groups`.
launch() {
    in_background "$@" --checkpoint saved
    eventually test -e saved
    groups=$(pgrep -d, -P "$runner")
}

no_stage_is_left() {
    ! pgrep -g "$groups" -r R,S,D,T
}

teardown() {
    [ -z "${runner:-}" ] || kill -9 "$runner" 2>/dev/null || true
}

@test "SIGINT, SIGTERM and SIGHUP write the best plan, say so, and leave no process" {
    for signal in INT TERM HUP; do
        rm -f saved plan.json
        launch env --default-signal=HUP vrp-run solve "$DAY" "${SMALL[@]}" --time 600 --output plan.json
        kill -"$signal" "$runner"
        wait "$runner"
        contains "$(cat messages)" "interrupted; wrote the best plan so far"
        whole plan.json
        no_stage_is_left
    done
}

@test "a SIGTERM to every process of the job, as Slurm sends it, is no fault of a stage" {
    launch vrp-run solve "$DAY" "${SMALL[@]}" --time 600 --output plan.json
    # shellcheck disable=SC2086
    kill -TERM ${groups//,/ } "$runner"
    wait "$runner"
    [ "$(cat messages)" = "vrp-run: interrupted; wrote the best plan so far" ]
    whole plan.json
}

@test "an interrupt before there is a plan is a failure, and writes nothing" {
    mkfifo day.vrp
    in_background vrp-run solve day.vrp --output plan.json
    eventually pgrep -P "$runner" vrp-import
    kill -INT "$runner"
    status=0
    wait "$runner" || status=$?
    [ "$status" = 1 ]
    contains "$(cat messages)" "interrupted before there was a plan"
    [ ! -e plan.json ]
}

@test "if the runner is killed, its stages end, even one that hangs and its child" {
    launch vrp-run "$TESTDATA/runner/sabotage.yaml" "$DAY" --time 600 --deed wait-for-child
    eventually pgrep -g "$groups" sleep
    kill -9 "$runner"
    eventually no_stage_is_left
}

@test "a stage that crashes or exits is named, and the best plan is written" {
    for place in first:10 middle:13 last:15; do
        run -1 sabotage --rounds 10 --deed crash --place "${place%:*}"
        [ "${lines[0]}" = "vrp-run: stage saboteur (sabotage.yaml:$((${place#*:} - 1))) was killed by signal 11 (Segmentation fault)" ]
        [ "${lines[1]}" = "vrp-run: wrote the best plan so far" ]
        has_rounds 2
    done
    run -1 sabotage --rounds 10 --deed exit-0
    contains "$output" "stage saboteur (sabotage.yaml:12) exited early, with status 0"
    has_rounds 2
    run -1 sabotage --rounds 10 --deed exit-2 --from 1
    contains "$output" "stage saboteur (sabotage.yaml:12) exited with status 2"
    whole plan.json
}

@test "a stage that writes garbage is named" {
    for place in first middle last; do
        run -1 sabotage --rounds 10 --deed garbage --place "$place"
        contains "$output" "is not a msgpack map" "refusing what saboteur"
        has_rounds 2
    done
}

@test "a stage that hangs is named, with or without a time limit" {
    for place in first middle last; do
        run -1 sabotage --rounds 10 --patience 0.1 --deed sleep --place "$place"
        [[ $output =~ "stage saboteur (sabotage.yaml:"[0-9]+") hangs" ]]
        has_rounds 2
    done
    run -1 sabotage --rounds 10 --patience 0.1 --deed spin
    contains "$output" "stage saboteur (sabotage.yaml:12) hangs"
    run -1 sabotage --rounds 10 --patience 0.1 --deed hoard
    contains "$output" "stage saboteur (sabotage.yaml:12) does not flush"
    # Well before the patience of a minute runs out.
    run -1 sabotage --time 3 --deed wait-for-child --from 1
    contains "$output" "stage saboteur (sabotage.yaml:12) hangs"
    whole plan.json
}

@test "a start or finish stage that hangs does not outlast --time" {
    printf '%s\n' 'version: 1' 'extends: solve' 'finish: [[sleep, 600]]' >p.yaml
    run -1 timeout 60 vrp-run p.yaml "$DAY" --time 0.1
    contains "$output" "stage sleep (p.yaml:3) hangs"
    # shellcheck disable=SC2016
    printf '%s\n' 'version: 1' 'extends: solve' 'start: [[vrp-import, $input], [vrp-construct], [sh, -c, "cat; sleep 600"]]' >p.yaml
    run -1 timeout 60 vrp-run p.yaml "$DAY" --time 0.1 --output plan.json
    contains "$output" "stage sh (p.yaml:3) hangs"
    whole plan.json
}

@test "if the finish stages fail, the best plan is rescued" {
    vrp-run solve "$DAY" "${SMALL[@]}" --rounds 5 --output expected.sol
    printf '%s\n' 'version: 1' 'extends: solve' 'finish: [["false"]]' >p.yaml
    run -1 vrp-run p.yaml "$DAY" "${SMALL[@]}" --rounds 5
    contains "$output" "stage false (p.yaml:3) exited with status 1" "--rounds 0 --start $TMPDIR/"
    [ "$(stat -c %a "${output##* }")" = 600 ]
    vrp-run solve "$DAY" --rounds 0 --start "${output##* }" --output plan.sol
    cmp plan.sol expected.sol
    run -1 vrp-run p.yaml "$DAY" --rounds 1 --checkpoint saved
    contains "$output" "--start saved"
}

@test "false patches change nothing" {
    vrp-run solve "$DAY" --rounds 0 --quiet --output first.json
    for lie in drop repeat overload stale misprice; do
        sabotage --rounds 3 --deed "patch-$lie" --from 1 2>messages || contains "$(cat messages)" vc-eval
        contains "$(cat messages)" patch
        whole plan.json
        [ "$(cost_of plan.json)" = "$(cost_of first.json)" ]
    done
}

@test "a last stage that claims a perfect score for an invalid plan is not believed" {
    for lie in drop repeat overload; do
        run -1 sabotage --rounds 10 --deed "plan-$lie" --place last --checkpoint saved
        contains "$output" "refusing what saboteur"
        has_rounds 2
        vrp-import "$DAY" --start saved | vc-eval --check
    done
}

@test "a last stage that claims a perfect score for a valid plan does not displace a better one" {
    sabotage --rounds 10 --deed plan-boast --place last
    has_rounds 10
    mv plan.json boasted.json
    sabotage --rounds 10 --deed nothing --place last
    [ "$(jq -c .routes plan.json)" = "$(jq -c .routes boasted.json)" ]
}

@test "a start stage's claims are not believed either" {
    sabotage --rounds 10 --deed plan-boast --place start
    has_rounds 10
    jq -e '.run.trace.cost[0] > 0' plan.json
    run -1 sabotage --rounds 10 --deed plan-overload --place start
    contains "$output" "refusing what saboteur"
}

@test "after kill -9, a checkpoint resumes with its plan and its progress" {
    launch vrp-run solve "$DAY" "${SMALL[@]}" --time 600
    resumable() { vrp-dump saved | jq -se '.[] | select(.type == "plan") | .resume > 0 and .round > 0'; }
    eventually resumable
    kill -9 "$runner"
    wait "$runner" || true
    vrp-dump saved | jq 'select(.type == "plan")' >saved.json
    vrp-run solve "$DAY" "${SMALL[@]}" --start saved --checkpoint saved --rounds 2 --output plan.json
    whole plan.json
    near "$(jq '.run.trace.progress[0]' plan.json)" "$(jq '(1 + .resume) / 2' saved.json)" 1e-8
    (($(cost_of plan.json) <= $(jq '.cost + 0' saved.json)))
    [ "$(vrp-dump saved | jq 'select(.type == "plan") | .resume + 0')" = 1 ]
}

@test "a checkpoint holds no matrix" {
    vrp-run "$TESTDATA/runner/toy.yaml" --first chunks=1 --rounds 0 --checkpoint saved >/dev/null
    [ "$(vrp-dump saved | jq -r .type | xargs)" = "problem plan round end" ]
}

@test "a path that cannot be written is found before the search" {
    for option in --output --checkpoint --trace; do
        refused "cannot write missing/plan.json" timeout 60 vrp-run solve "$DAY" --time 600 "$option" missing/plan.json
    done
    refused plan.xls timeout 60 vrp-run solve "$DAY" --time 600 --output plan.xls
    refused "needs a regular file" vrp-run solve "$DAY" --checkpoint -
    refused "missing.csv: No such file" vrp-run solve "$DAY" --fleet missing.csv --trace trace.csv
    [ -z "$(ls)" ]
}

@test "a full disk leaves the old files intact, and loses no plan that can be written" {
    echo old | tee plan.json trace.csv >/dev/null
    # A limit of 4 KB on each file stands in for the full disk.
    run -1 bash -c 'ulimit -f 4 && exec "$@"' - vrp-run solve "$DAY" "${SMALL[@]}" --rounds 2 --output plan.json
    contains "$output" "cannot write" "stage vrp-export"
    run -1 bash -c 'ulimit -f 4 && exec "$@"' - vrp-run solve "$DAY" "${SMALL[@]}" --rounds 300 --trace trace.csv --output plan.sol
    contains "$output" "File too large"
    contains "$(cat plan.sol)" "Route #" Cost
    [ "$(cat plan.json trace.csv | xargs)" = "old old" ]
    [ "$(echo *)" = "plan.json plan.sol trace.csv" ]
}

@test "an output never overwrites an input or another output by accident" {
    cp "$TESTDATA/demo/stops.csv" "$TESTDATA/demo/fleet.csv" .
    ln -s fleet.csv link.csv
    refused "would overwrite the input file" vrp-run solve stops.csv --fleet fleet.csv --output ./stops.csv
    refused "would overwrite the fleet file" vrp-run solve stops.csv --fleet fleet.csv --output link.csv
    refused "would overwrite the input file" vrp-run solve stops.csv --fleet fleet.csv --checkpoint stops.csv
    # shellcheck disable=SC2094
    refused "would overwrite the input file" vrp-run solve - --fleet fleet.csv --output stops.csv <stops.csv
    refused "would overwrite" vrp-run solve stops.csv --fleet fleet.csv --output plan.csv --trace ./plan.csv
    cmp stops.csv "$TESTDATA/demo/stops.csv"
    cmp fleet.csv "$TESTDATA/demo/fleet.csv"
    vrp-run solve "$DAY" --rounds 0 --output plan.json
    vrp-run solve "$DAY" --rounds 1 --start plan.json --output plan.json
    whole plan.json
}
