#!/usr/bin/env bats
# Ceilings on the cost of runs by rounds, which are the same on every machine. Each lies about 2% above the mean
# over six seeds of the search. Lower one when the search improves.
load helpers

# costs_at_most CEILING RULES STOPS OPTION...: the sum over generated days, which must serve every stop.
costs_at_most() {
    local day
    for day in $(seq "${DAYS:-4}"); do
        vrp-gen --rules "$2" --stops "$3" --seed "$day" |
            vrp-run solve - "${@:4}" --workers 1 --quiet --output -.sol
    done >plans
    run -1 grep Unplanned plans
    awk -v ceiling="$1" '/^Cost/ { sum += $2 } END { print sum; exit !(sum > 0.9 * ceiling && sum <= ceiling) }' plans
}

short_runs_cost_at_most() {
    costs_at_most "$1" "$2" 150 --rounds 16 --effort 6
}

@test "annealing beats a search that only improves" {
    DAYS=3 costs_at_most 760 windows 300 --rounds 60
}

@test "capacities alone" {
    short_runs_cost_at_most 392 capacity
}

@test "soft windows and overtime" {
    short_runs_cost_at_most 528 windows,soft,overtime
}

@test "paid time" {
    short_runs_cost_at_most 2480 windows,paid
}

@test "several windows a stop" {
    short_runs_cost_at_most 506 windows,several
}

@test "pairs" {
    short_runs_cost_at_most 530 windows,pairs
}

@test "lunch breaks" {
    short_runs_cost_at_most 528 windows,breaks
}

@test "a mixed fleet with fixed costs, trips and pickups" {
    short_runs_cost_at_most 1057 windows,fleet,trips,pickups
}

@test "children beat the members that they come from" {
    vrp-gen --recipe variant --stops 150 --rules windows,roads --seed 3 |
        vrp-run solve - --rounds 80 --effort 16 --workers 1 --quiet --trace trace --output plan.sol
    # The first round of children also brings the best member forward.
    awk -F, '$4 > 0.5 && !first { first = $5 } $4 + 0 < 0.9 { last = $5 } END { exit !(last < first) }' <(tail -n +3 trace)
}
