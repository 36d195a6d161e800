#!/usr/bin/env bats
# Batches. `make test-slurm` runs these tests again on a Slurm cluster, by setting BATCH_OPTION=--slurm.
load helpers

setup() {
    enter_scratch
    mkdir depots
    vrp-gen --recipe cvrp --stops 8 --seed 1 >depots/north
    vrp-gen --recipe cvrp --stops 12 --seed 2 >depots/south
}

batch() {
    vrp-batch ${BATCH_OPTION:+"$BATCH_OPTION"} "$@"
}

plan_depots() {
    batch --into plans depots -- vrp-run solve '{}' --rounds "${ROUNDS:-2}" --output '{out}/plan.sol'
}

@test "each problem of a folder gets the plan that it gets alone" {
    run -0 plan_depots
    contains "$output" "2 done, 0 skipped, 0 failed"
    for depot in north south; do
        vrp-run solve "depots/$depot" --rounds 2 --workers 1 --output alone.sol
        cmp alone.sol "plans/$depot/plan.sol"
    done
}

@test "a failed item is listed, and a rerun does only that one" {
    echo 'not a problem' >depots/west
    run -1 plan_depots
    contains "$output" "depots/west failed with status 2" "plans/west/log" "2 done, 0 skipped, 1 failed"
    cp depots/north depots/west
    run -0 plan_depots
    contains "$output" "1 done, 2 skipped, 0 failed"
    cmp plans/{north,west}/plan.sol
}

@test "an item is done again when its input, its command or a result has changed" {
    plan_depots
    cp depots/south depots/north
    run -0 plan_depots
    contains "$output" "1 done, 1 skipped"
    rm plans/south/plan.sol
    run -0 plan_depots
    contains "$output" "1 done, 1 skipped"
    ROUNDS=3 run -0 plan_depots
    contains "$output" "2 done, 0 skipped"
}

@test "a change to a file that all items share redoes them all" {
    echo old >fleet.csv
    batch --into results 1..2 -- sed 's|^|{} |' fleet.csv
    echo new >fleet.csv
    batch --into results --join all 1..2 -- sed 's|^|{} |' fleet.csv
    [ "$(<all)" = $'1 new\n2 new' ]
}

@test "outputs join in the items' order, and only when none is missing" {
    batch --into results --join all 9..11 -- echo '{}'
    [ "$(<all)" = "$(seq 9 11)" ]
    run -1 batch --into results --join all 9..11 -- test '{}' != 10
    [ "$(<all)" = "$(seq 9 11)" ]
}

@test "the shards of a pair dataset join into the one that a single run makes" {
    mkdir days
    for seed in 1 2 3; do
        vrp-gen --recipe cvrp --stops 80 --seed "$seed" >"days/$seed"
    done
    small=(--rounds 2 --every 1 --size 20 --candidates 3 --repeats 1 --workers 1)
    batch --into shards --join gains days -- vrp-run pairs '{}' --raw "${small[@]}" --output -
    graph-encode <gains | pair-gen >joined
    vrp-run pairs days/* "${small[@]}" --output whole
    [ -s whole ]
    cmp joined whole
}

@test "an item's name stays text" {
    mkdir odd
    # shellcheck disable=SC2016
    name='$(touch x) it'\''s {out} {} & *'
    touch "odd/$name"
    batch --into 'my {} 100%j' --join all odd -- echo '<{}>'
    [ "$(<all)" = "<odd/$name>" ]
    [ ! -e x ]
}

@test "an interrupted item is not finished, even if its command exits with 0" {
    # shellcheck disable=SC2016
    vrp-batch ${BATCH_OPTION:+"$BATCH_OPTION"} --into results 1..1 -- \
        bash -c 'trap "exit 0" TERM; echo $$ >pid.{}; for _ in {1..600}; do sleep 0.1; done' 2>log 3>&- &
    timeout 60 bash -c 'until [ -s pid.1 ]; do sleep 0.1; done'
    refused "another vrp-batch" batch --into results 1..1 -- echo '{}'
    kill $!
    wait $! || echo "status $?" >>log
    contains "$(<log)" "1 did not finish" "status 1"
    timeout 30 tail --pid "$(<pid.1)" -s 0.1 -f /dev/null
    [ ! -e results/1/.finished ]
}

@test "an array is no larger than the site allows" {
    mkdir bin
    ln -s /bin/true bin/scancel
    cat >bin/sbatch <<'SCRIPT'
#!/bin/bash
last=0
while [[ $1 != */vrp-batch ]]; do
    [[ $1 != --array ]] || { last=${2#0-} && echo "$2" >array; }
    shift
done
for task in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$task "$@"; done
SCRIPT
    printf '#!/bin/sh\ncat config\n' >bin/scontrol
    chmod +x bin/sbatch bin/scontrol
    for row in 'MaxArraySize    = 3:0-2' 'MaxArraySize = 9 max_array_tasks=2:0-1' 'MaxArraySize = 0:none' ':0-4'; do
        echo "${row%:*}" >config
        echo none >array
        rm -rf results
        PATH=$PWD/bin:$PATH vrp-batch --slurm --into results --join all 1..5 -- echo '{}'
        [ "$(<array)" = "${row#*:}" ]
        [ "$(<all)" = "$(seq 5)" ]
    done
}

@test "a mistaken description is refused before anything runs" {
    refused "needs --into" batch depots -- echo '{}'
    refused "has no {}" batch --into results depots -- echo
    refused "neither a folder nor a range" batch --into results nowhere -- echo '{}'
    refused "has no items" batch --into results 5..1 -- echo '{}'
    refused "more than 100000 items" batch --into results 1..9999999999 -- echo '{}'
    refused "taken for items" batch --into depots/plans depots -- echo '{}'
    refused "--cores: 'two'" batch --cores two --into results depots -- echo '{}'
    refused "cannot write nowhere/all" batch --join nowhere/all --into results depots -- echo '{}'
    [ ! -e results ]
}

@test "--cores is the tools' default number of workers" {
        vrp-batch --cores 3 --into plans depots -- vrp-run solve '{}' --rounds 1 --output '{out}/plan.json'
    [ "$(jq -r .run.parameters.workers plans/north/plan.json)" = 3 ]
}
