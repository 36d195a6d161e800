# What a user can count on from the search, through the tools.
load helpers

solve() {
    vrp-run solve "$@" --quiet
}

@test "a run by rounds gives the same plan every time, with vectors of any width" {
    local recipe lanes
    for recipe in --recipe=cvrp --recipe=mtsp --rules=windows --rules=windows,paid,overtime,skills --rules=all; do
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

# day HEADER ROW COUNT: stops scattered round 0, 0. ROW is an awk expression for the further cells of stop i.
day() {
    awk -v OFS=, -v count="$3" "BEGIN { print \"id,x,y,$1\"
        for (i = 0; i < count; i++) print i, i * 37 % 101 / 10 - 5, i * 59 % 103 / 10 - 5, $2 }" >stops.csv
}

serves_all() {
    solve "$@" --rounds 5 --workers 1 --output plan.json
    jq -e '.unassigned == []' plan.json
}

@test "a trip can go before one that waits for its goods" {
    day release,window_end '8 + i % 6 * 2 ":00", 9 + i % 6 * 2 ":40"' 60
    printf '%s\n' id,x,y,trips,reload van,0,0,6,10 >fleet.csv
    serves_all stops.csv --fleet fleet.csv
}

@test "Unix times keep their seconds when a vehicle has no shift" {
    jq -n '{vehicles: [{id: 1, start_index: 0}],
        matrices: {car: {durations: [range(41) as $a | [range(41) | if . == $a then 0 else 173 end]]}},
        jobs: [range(1; 41) | {id: ., location_index: ., service: 120,
            time_windows: [1800000000 + . * 300 | [., . + 60]]}]}' >day.json
    serves_all day.json
}

@test "the one vehicle that can serve a stop is found among hundreds" {
    day demand '(i % 50 ? 1 : 50)' 200
    { echo id,x,y,capacity && seq 300 | sed 's/.*/&,0.&,1,4/' && echo lorry,300,0,400; } >fleet.csv
    serves_all stops.csv --fleet fleet.csv
    day vehicle 'i + 1' 300
    sed -i 's/,[^,]*$//' fleet.csv
    serves_all stops.csv --fleet fleet.csv
}

@test "one dear lorry replaces twelve vans where that is cheaper" {
    day demand 1 60
    printf '%s\n' id,count,x,y,capacity,fixed_cost van,20,0,0,5,100 lorry,1,0,0,100,700 >fleet.csv
    serves_all stops.csv --fleet fleet.csv
    jq -e '.routes | length == 1' plan.json
}

@test "routes are kept short where only vehicles cost anything" {
    day service 0 100
    printf '%s\n' id,count,x,y,max_km,fixed_cost,cost_per_km van,20,0,0,60,100,0 >fleet.csv
    serves_all stops.csv --fleet fleet.csv
    jq -e '.summary.cost == 200' plan.json
}

@test "a large stop with priority displaces many small ones without" {
    day demand,priority '(i ? 1 : 90), (i ? 0 : 50)' 200
    printf '%s\n' id,x,y,capacity van,0,0,100 >fleet.csv
    echo "Route #1: $(seq -s ' ' 2 101)" >start.sol
    solve stops.csv --fleet fleet.csv --start start.sol --rounds 5 --workers 1 --output plan.json
    jq -e '.summary.priority == 50' plan.json
}

# first_plan_serves_all INPUT...: before any search.
first_plan_serves_all() {
    vrp-import "$@" | vrp-construct --workers 1 | vrp-export --quiet --output plan.json
    jq -e '.unassigned == []' plan.json
}

@test "the first plan gives one vehicle thousands of trips" {
    day demand 1 3000
    printf '%s\n' id,x,y,capacity,trips van,40,0,1,3000 >fleet.csv
    first_plan_serves_all stops.csv --fleet fleet.csv
}

@test "the first plan gives one vehicle thousands of windows, wide or narrow" {
    local width
    for width in 100000000 1000; do
        jq -n --argjson width $width '{vehicles: [{id: 1, start: [5, 52]}], jobs: [range(3000) |
            {id: ., location: [5 + . * 37 % 101 / 2000, 52 + . * 59 % 103 / 2000],
             time_windows: [[. * 3000, . * 3000 + $width]]}]}' >day.json
        first_plan_serves_all day.json
    done
}

@test "a long start route that breaks a rule keeps the order of all that still fits" {
    day demand '(i == 700 ? 5000 : 1)' 1500
    printf '%s\n' id,x,y,capacity van,0,0,2000 >fleet.csv
    echo "Route #1: $(seq -s ' ' 1500)" >start.sol
    vrp-import stops.csv --fleet fleet.csv --start start.sol >started
    vrp-construct <started | vrp-export --quiet --output plan.json
    # Offering the large stop a place also improves a stretch of the route.
    jq -e '[.routes[0].steps[] | select(.type == "job") | .id | tonumber] as $ids | ($ids | length) == 1499
        and ([range(1498) | select($ids[. + 1] - $ids[.] | fabs == 1)] | length) > 1000' plan.json
}

@test "the first plan serves thousands of optional stops that are worth it" {
    day unplanned_cost 100 3000
    printf '%s\n' id,count,x,y van,2,0,0 >fleet.csv
    first_plan_serves_all stops.csv --fleet fleet.csv
}

@test "a stand-in for no way in each row of the distances leaves the others their digits" {
    # The stops lie on a line, 10 m apart, so the best route is 2 km long.
    jq -n 'def line($none): [range(101) as $a | [range(101) |
            if $a + . == 101 and . > 60 or . == $a + 37 then $none else (. - $a | fabs * 10) end]];
        {vehicles: [{id: 1, start_index: 0, end_index: 0, costs: {per_hour: 0, per_km: 1000}}],
         matrices: {car: {durations: line(1000), distances: line(999999999)}},
         jobs: [range(1; 101) | {id: ., location_index: (. * 37 % 101), time_windows: [[0, 50000]]}]}' >line.json
    solve line.json --rounds 20 --workers 1 --output plan.json
    jq -e '.summary.distance == 2000' plan.json
}

@test "a round for the fewest vehicles has a bounded number of steps" {
    vrp-gen --stops 50 --rules windows --objective vehicles | vrp-construct | vrp-dump |
        jq -c 'if .type == "plan" then .progress = 0.05 | .round = 25 | .steps = 100000000 else . end' | vrp-dump --pack |
        nbh-gen --candidates 1 --workers 1 | vrp-dump | jq -se 'map(select(.type == "neighbourhood").steps) == [50000]'
}
