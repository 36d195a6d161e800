# What a user can count on from the search, through the tools.
load helpers

solve() {
    vrp-run solve "$@" --quiet
}

@test "a run by rounds gives the same plan every time, with vectors of any width" {
    local recipe lanes
    for recipe in --recipe=cvrp --recipe=mtsp --rules=windows --rules=all; do
        vrp-gen "$recipe" --stops 200 >problem
        solve problem --rounds 3 --effort 1 --workers 2 --output first.sol
        for lanes in 4 8 16; do
            CROSSTOWN_LANES=$lanes solve problem --rounds 3 --effort 1 --workers 2 --output again.sol
            cmp first.sol again.sol
        done
        solve problem --rounds 3 --effort 1 --workers 2 --seed 2 --output other.sol
        run -1 cmp first.sol other.sol
    done
}

@test "a fleet with 1% of room to spare serves every stop" {
    # Twelve loads of 100, each cut in five and scattered over the map.
    awk 'function draw(below) { return (state = (state * 75 + 74) % 65537) % below }
        BEGIN {
            print "id,x,y,demand"
            for (stop = 0; stop < 60; stop++) {
                demand = stop % 5 < 4 ? 8 + draw(16) : 100 - load
                load = (load + demand) % 100
                print stop "," draw(100) "," draw(100) "," demand
            }
        }' >stops.csv
    printf '%s\n' id,count,x,y,capacity van,12,50,50,101 >fleet.csv
    solve stops.csv --fleet fleet.csv --rounds 20 --workers 1 --output plan.json
    jq -e '.unassigned == [] and (.routes | length) == 12' plan.json
}

# ring PLACES: a matrix in which the legs of one ring, in one direction, take 1, and any other over 100.
ring() {
    jq -nc --argjson n "$1" '[range($n) as $a | [range($n) as $b |
        if $a == $b then 0 elif ($a + 7) % $n == $b then 1 else 101 + ($a * 31 + $b * 17) % 50 end]]'
}

@test "a one-way ring is found, though every short cut is longer" {
    ring 40 | jq '{vehicles: [{id: 1, start_index: 0, end_index: 0}], matrices: {car: {durations: .}},
        jobs: [range(1; 40) | {id: ., location_index: .}]}' >ring.json
    solve ring.json --rounds 20 --workers 1 --output plan.json
    jq -e '.summary.cost == 40 and .unassigned == []' plan.json
}

@test "a stop is not taken out where the route would be late without it" {
    # A stop is in time only by way of the one before it, and all but the last are free to drop.
    ring 40 | jq '{vehicles: [{id: 1, start_index: 0}], matrices: {car: {durations: .}},
        jobs: [range(1; 40) | {id: ., location_index: (. * 7 % 40), time_windows: [[0, 50]]}
               | if .id < 39 then .unplanned_cost = 0 else . end]}' >ring.json
    echo "Route #1: $(seq -s ' ' 39)" >start.sol
    solve ring.json --start start.sol --rounds 10 --workers 1 --output plan.json
    jq -e '.summary.cost == 39 and .unassigned == []' plan.json
}

@test "one new stop moves under 5% of 500 others to another vehicle" {
    local rules
    for rules in capacity all; do
        vrp-gen --stops 501 --rules $rules --output today.csv --fleet fleet.csv
        head -n -1 today.csv >yesterday.csv
        solve yesterday.csv --fleet fleet.csv --rounds 8 --effort 3 --workers 1 --output old.json
        solve today.csv --fleet fleet.csv --start old.json --rounds 8 --effort 3 --workers 1 --output new.json
        jq -se 'map([.routes[] | .vehicle as $vehicle | .steps[] | select(.type == "job") | {(.id): $vehicle}] | add)
            | . as [$old, $new] | [$old | keys[] | select($old[.] != $new[.])] | length < 25' old.json new.json
        jq -e --arg id "$(tail -n 1 today.csv | cut -d, -f1)" 'any(.routes[].steps[]; .id == $id)' new.json
    done
}
