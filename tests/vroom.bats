#!/usr/bin/env bats
# Where VROOM and OSRM set the meaning. The expected figures are those of VROOM 1.15.
load helpers

# plan FILTER: changes a day whose one route is given, and writes that route as plan.json.
plan() {
    jq -n '[[0, 600, 900], [600, 0, 500], [900, 500, 0]] as $legs
        | {vehicles: [{id: 1, start_index: 0, end_index: 0, steps: [{type: "job", id: (1, 2)}]}],
           jobs: [1, 2 | {id: ., location_index: .}], matrices: {car: {durations: $legs}}} | '"$1" >day.json
    vrp-import day.json | vrp-export --output plan.json
}

# shows EXPECTED FILTER: of plan.json, whose first route's steps are under .steps.
shows() {
    diff <(jq -c ".steps = .routes[0].steps | $2" plan.json) - <<<"$1"
}

# table FILTER: changes OSRM's answer for a depot and three stops, and plans with it.
table() {
    printf '%s\n' id,lat,lon van,52.1,5.1 >fleet.csv
    printf '%s\n' id,lat,lon A,52.1,5.11 B,52.1,5.12 C,52.1,5.13 >stops.csv
    jq -n '[range(4) as $from | [range(4) | . - $from | fabs * 1000]] as $legs
        | {code: "Ok", durations: $legs, distances: $legs,
           sources: [range(4) | {location: [5.1 + . / 100, 52.1], distance: 3}]} | '"$1" >table.json
    vrp-run solve stops.csv --fleet fleet.csv --matrix table.json --rounds 1 --output plan.json
}

@test "an open route starts and ends at its stops" {
    plan 'del(.vehicles[0].start_index)'
    shows '[["start",1,0],["job",1,0],["job",2,500],["end",0,1400]]' '.steps | map([.type, .location_index, .arrival])'
    plan 'del(.vehicles[0].end_index) | .jobs[1].service = 30'
    shows '["end",2,1130]' '.steps[-1] | [.type, .location_index, .arrival]'
}

@test "a matrix of costs replaces per_km, which then needs no distances" {
    plan '.matrices.car.costs = .matrices.car.durations | .vehicles[0].costs = {per_km: 1000, fixed: 7}'
    shows 2007 .summary.cost
}

@test "speed_factor keeps two decimals of its inverse" {
    plan '.vehicles[0].speed_factor = 1.2 | .vehicles[0].time_window = [0, 1660]'
    shows '[1660,1660,[]]' '.summary | [.duration, .cost, .violations]'
}

@test "jobs that share an index keep their own locations" {
    plan '.vehicles[0].start = [5, 52] | .jobs[].location_index = 0 | .jobs[0].location = [6, 53] | .jobs[1].location = [7, 54]'
    shows '[5,6,7,5]' '.steps | map(.location[0])'
}

@test "an empty profile is car" {
    plan '.vehicles[0].profile = ""'
    shows 2000 .summary.cost
}

@test "steps carry their own violations" {
    plan '.matrices.car.distances = .matrices.car.durations
        | .vehicles[0] += {capacity: [1], max_tasks: 1, max_travel_time: 700, max_distance: 1500, time_window: [0, 1200]}
        | .jobs[0] += {delivery: [1], skills: [1]} | .jobs[1] += {delivery: [2], time_windows: [[0, 100]]}'
    shows '["load","load skills","1000 max_tasks max_travel_time","800 max_distance max_travel_time"]' \
        '.steps | map(.violations | map(.duration // .cause | tostring) | sort | join(" "))'
}

@test "priced overtime ends after max_overtime, by default two hours" {
    plan '.vehicles += [{id: 2, start_index: 0, max_overtime: 90}]'
    [ "$(vrp-import day.json | vrp-dump | jq -c '.types.max_overtime.f64 | values')" = '[7200,90]' ]
}

@test "a job whose location is empty is left out" {
    jq -n '{vehicles: [{id: 1, start: [5, 52]}],
            jobs: [[5.1, 52], null, [], [5, null]] | to_entries | map({id: .key, location: .value})}' >day.json
    vrp-run solve day.json --rounds 1 --output plan.json
    shows '[[1,null],[2,null],[3,null]]' '.unassigned | map([.id, .location])'
    shows '[null,0,null]' '.steps | map(.id)'
}

@test "OSRM's slightly negative cells are 0, but a mark for no way is not" {
    table '.distances[1][2] = -0.3 | .distances[2][3] = -2 | .durations[1][2] = -0.1'
    shows '[4000,false]' '.summary | [.distance, .estimate]'
    refused 'durations[1][2]: expected null' table '.durations[1][2] = -1'
    refused 'distances[1][2]: expected null' table '.distances[1][2] = -500'
}

@test "OSRM's fallback cells make the plan an estimate" {
    run -0 table '.fallback_speed_cells = [[0, 1], [1, 0]]'
    contains "$output" "no road for 2 of the table's cells"
    shows true .summary.estimate
    table '.fallback_speed_cells = []'
    shows false .summary.estimate
}

@test "a stop far from OSRM's roads is left out, and a table for another map is refused" {
    local far='{location: [5.12, 52.2], distance: 11200}'
    table ".sources[2] = $far"
    shows '["B"]' '.unassigned | map(.id)'
    refused 'fleet row "1" is 11.2 km from' table ".sources[0] = $far"
    refused 'not for this map' table ".sources[1, 2] = $far"
}
