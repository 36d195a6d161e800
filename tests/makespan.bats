#!/usr/bin/env bats
# The makespan objective, in solve and in the methods of neuro-cross.
load helpers

METHODS=(greedy greedy-tsp exact learned)

# plan PIPELINE INPUT [OPTION]...: writes plan.json. Rounds, so that no test depends on the clock.
plan() {
    local rounds=10000
    [ "$1" = solve ] && rounds=40
    vrp-run "$@" --rounds "$rounds" --workers 1 --quiet --output plan.json
}

makespan() {
    jq .summary.makespan plan.json
}

holds() {
    jq -en "$1" >/dev/null || {
        echo "expected $1" >&2
        return 1
    }
}

# tsp "X Y"...: a TSPLIB file whose depot is the first place.
tsp() {
    printf 'NAME: few\nTYPE: TSP\nDIMENSION: %d\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n' $#
    printf '%s\n' "$@" | nl
    echo EOF
}

first_exchange() {
    vrp-gen --recipe fmdvrp --stops 40 --vehicles 2 | vrp-construct --method greedy | nbh-gen --method extremes
}

@test "CROSS exchange gives each vehicle one side of the depot" {
    # Greedy sends both vehicles east. The best is one triangle of 30, 40 and 50 for each.
    tsp "0 0" "30 0" "30 40" "-30 -40" "-40 0" "29 0" >sides.tsp
    plan neuro-cross sides.tsp --vehicles 2 --method greedy
    holds "$(makespan) > 150"
    for method in exact learned; do
        plan neuro-cross sides.tsp --vehicles 2 --method "$method"
        near "$(makespan)" 131
    done
}

@test "each step of the paper's loop helps, and solve is within 2% of it or better" {
    for recipe in mtsp fmdvrp minmax-cvrp; do
        vrp-gen --recipe "$recipe" --stops 60 --vehicles 3 >problem
        found=()
        for method in "${METHODS[@]}"; do
            plan neuro-cross problem --method "$method"
            jq -e '.unassigned == []' plan.json
            found+=("$(makespan)")
        done
        holds "${found[0]} > ${found[1]} and ${found[1]} > ${found[2]} and ${found[1]} > ${found[3]}"
        plan solve problem
        holds "$(makespan) <= 1.02 * ${found[2]}"
    done
}

@test "every method keeps all the rules of a day" {
    vrp-gen --stops 60 --rules all --objective makespan >day
    for method in "${METHODS[@]}"; do
        run -0 plan neuro-cross day --method "$method"
        [[ $output != *"refused patch"* ]]
        vrp-import day --start plan.json | vc-eval --check --max-unplanned 60
        holds "$(makespan) > 0"
    done
}

@test "one stop, one vehicle and spare vehicles are fine" {
    tsp "0 0" "3 4" >one.tsp
    tsp "0 0" "0 10" "10 0" "10 10" >square.tsp
    for method in exact learned; do
        plan neuro-cross one.tsp --vehicles 3 --method "$method"
        near "$(makespan)" 10
        plan neuro-cross square.tsp --method "$method"
        near "$(makespan)" 40
        plan neuro-cross square.tsp --vehicles 9 --method "$method"
        near "$(makespan)" 28
    done
}

@test "the same seed gives the same plan" {
    vrp-gen --recipe mtsp --stops 60 --vehicles 4 >problem
    for name in first second; do
        vrp-run neuro-cross problem --rounds 10000 --quiet --output "$name.sol"
    done
    cmp first.sol second.sol
}

@test "among plans of the least makespan, solve returns the cheapest" {
    # The far stop sets the makespan. The two near ones cost 34 together, and 40 apart.
    tsp "0 0" "100 0" "-10 0" "0 -10" >far.tsp
    plan solve far.tsp --vehicles 3 --objective makespan
    near "$(makespan)" 200
    near "$(jq .summary.makespan_bound plan.json)" 200
    near "$(jq .summary.cost plan.json)" 234
}

@test "cross-score adds the top starts, and only those are searched" {
    first_exchange | cross-score --top 3 >scored
    vrp-dump <scored | jq -es 'map(select(.type == "neighbourhood").starts.i32 | length) == [6]'
    gain() {
        subsolve-cross --method cross | vrp-dump | jq 'select(.type == "patch").gain'
    }
    vrp-dump <scored | jq -c 'if .type == "neighbourhood" then .starts.i32 = [0, 0] else . end' >depots
    holds "$(gain <scored) > $(vrp-dump --pack <depots | gain)"
}

@test "the shipped network finds the best start of unseen tours nine times in ten" {
    vrp-run cross-labels --quiet --stops 55 --count 200 --seed 7000000 --output unseen.labels
    run -0 gnn-train --assess unseen.labels "$ROOT/models/cross.model"
    holds "[$(grep -o '[0-9.]*%' <<<"$output" | tr -d % | paste -sd ,)] | length == 2 and add / 2 >= 90"
}

@test "a network trained from the labelling pipeline can be used" {
    vrp-run cross-labels --quiet --stops 20 --count 20 --output tours.labels
    gnn-train --epochs 1 tours.labels tours.model
    vrp-gen --recipe mtsp --stops 40 --vehicles 2 >problem
    plan neuro-cross problem --method greedy-tsp
    before=$(makespan)
    plan neuro-cross problem --model tours.model
    holds "$(makespan) < $before"
}

@test "a plan to start from is kept, and searched afresh" {
    vrp-gen --recipe mtsp --stops 60 --vehicles 3 >problem
    plan neuro-cross problem --method greedy-tsp --checkpoint start.checkpoint
    before=$(makespan)
    plan neuro-cross problem --method greedy --start start.checkpoint
    near "$(makespan)" "$before" 0.000001
    plan neuro-cross problem --method exact --start start.checkpoint
    holds "$(makespan) < $before"
}

@test "a missing or damaged model is refused by name" {
    first_exchange >round
    head -c 2000 "$ROOT/models/cross.model" >cut.model
    refused cut.model cross-score --model cut.model <round
    refused absent.model cross-score --model absent.model <round
}

@test "neuro-cross refuses the cost objective" {
    tsp "0 0" "3 4" >one.tsp
    refused makespan vrp-run neuro-cross one.tsp --objective cost
}
