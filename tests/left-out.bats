# Stops that fit are served, and a plan has no waste that its driver would notice.
load helpers

# table HEADER COUNT ROW: ROW is an awk expression for row i. draw(n) is a random whole number below n.
table() {
    awk -v OFS=, -v count="$2" "function draw(below) { return (state = (state * 75 + 74) % 65537) % below }
        BEGIN { print \"$1\"; for (i = 0; i < count; i++) print $3 }"
}

# plan CONDITION OPTION...: plans stops.csv with fleet.csv, and the condition holds for the result.
plan() {
    vrp-run solve stops.csv --fleet fleet.csv --quiet --workers 1 --output plan.json "${@:2}"
    jq -c '.summary | {cost, routes, unassigned, moved}' plan.json
    jq -e "$1" plan.json
}

@test "far more vehicles than stops, of several kinds" {
    table id,x,y,demand 14 'i, draw(40), draw(40), 1 + draw(5)' >stops.csv
    table id,count,x,y,capacity,fixed_cost 8 '"v" i, 30, 5 * i, 20, 6 + i, 10 * i' >fleet.csv
    plan '.unassigned == []' --rounds 5 --objective makespan
    plan '.unassigned == []' --rounds 5
}

@test "pins and skills scattered over the map are all in the first plan" {
    table id,x,y,vehicle 1200 'i, draw(400) / 10, draw(401) / 10, "v-" 1 + draw(60)' >stops.csv
    printf '%s\n' id,count,x,y v,60,20,20 >fleet.csv
    plan '.unassigned == []' --rounds 0
    table id,x,y,skills 1200 'i, draw(400) / 10, draw(401) / 10, "s" draw(60)' >stops.csv
    table id,x,y,skills 60 '"v" i, 20, 20, "s" i' >fleet.csv
    plan '.unassigned == []' --rounds 0
}

@test "stops that may be late do not crowd out those that may not" {
    table id,x,y,service,window_start,window_end,late_cost_per_hour 400 \
        'i, draw(300) / 10, draw(301) / 10, 10, (hour = 8 + draw(8)) ":00", hour + 1 ":00", (i % 4 ? 20 : "")' >stops.csv
    printf '%s\n' id,count,x,y,speed,shift_start v,6,15,15,40,08:00 >fleet.csv
    plan '.unassigned == []' --rounds 10
}

@test "stops that can be reached only through each other are served" {
    local none
    for none in null 50000; do
        jq -n --argjson none $none '{vehicles: [{id: 1, start_index: 0, end_index: 0, time_window: [0, 9000]}],
            matrices: {car: {durations: [range(30) as $a | [range(30) |
                if . == $a then 0 elif . == ($a + 7) % 30 then 300 else $none end]]}},
            jobs: [range(1; 30) | {id: ., location_index: .}]}' >ring.json
        vrp-run solve ring.json --rounds 1 --quiet --output plan.json
        jq -e '.summary.cost == 9000 and .unassigned == []' plan.json
    done
}

@test "a stop goes on a dearer edge where the cheapest is too far" {
    # Each stop is quick to reach from the one before it by a long road, or slowly by a short one.
    jq -n 'def legs($next; $other): [range(21) as $a | [range(21) |
            if . == $a then 0 elif . == ($a + 1) % 21 then $next else $other end]];
        {vehicles: [{id: 1, start_index: 0, end_index: 0, max_distance: 210}],
         matrices: {car: {durations: legs(1; 100), distances: legs(1000; 10)}},
         jobs: [range(1; 21) | {id: ., location_index: .}]}' >day.json
    vrp-import day.json | vrp-construct | vrp-export --quiet --output plan.json
    jq -e '.unassigned == [] and .summary.distance == 210' plan.json
}

@test "no run ends with a stop that has no obstacle" {
    local seed
    echo 'Route #1: 1' >empty.sol
    for seed in 1 2 3 4; do
        vrp-gen --stops 400 --rules windows,skills,fleet --vehicles 6 --seed $seed >problem
        vrp-import problem --start empty.sol | vrp-construct --method finish | vrp-export --quiet --output first.json
        vrp-run solve problem --rounds 1 --effort 0.01 --quiet --output last.json
        jq -se 'all(.[]; (.unassigned | length) > 0 and .summary.routes > 1 and all(.unassigned[]; .rule != "no obstacle"))' \
            first.json last.json
    done
}

@test "stops at one address, or in a far village, fill their vans" {
    local spread
    printf '%s\n' id,count,x,y,capacity v,150,30,0,250 >fleet.csv
    for spread in 0 0.0005; do
        table id,x,y,demand 1500 "i, draw(100) * $spread, draw(101) * $spread, 1 + draw(29)" >stops.csv
        plan '.unassigned == [] and .summary.routes <= .summary.delivery[0] / 250 * 1.04 + 1' --rounds 20
    done
}

@test "a door on the way is visited once" {
    # All lie on one street, so any order of the way out and the way back costs the same.
    table id,x,y 60 'i, 1 + i * 7 % 15, 0' >stops.csv
    printf '%s\n' id,x,y van,0,0 >fleet.csv
    plan '.summary.cost == 30' --rounds 5 --output plan.csv
    [ "$(tail -n +2 plan.csv | cut -d, -f4 | awk '{ print $1 % 15 }' | uniq | wc -l)" = 15 ]
}

@test "of two directions that cost the same, the one with less time out is driven" {
    table id,x,y,window_start 20 'i, 10 * cos(i / 3.4) - 10, 10 * sin(i / 3.4), (i == 1 ? "09:00" : "")' >stops.csv
    printf '%s\n' id,x,y,shift_start,cost_per_hour van,0,0,08:00,0 >fleet.csv
    sed -i '1s/$/,window_end/; 2s/$/,08:30/; 3,$s/$/,/' stops.csv
    plan '.summary.waiting_time == 0' --rounds 5
}

@test "a re-plan keeps its stops, also where a new one would be cheaper" {
    table id,x,y,demand 30 'i, 20 + draw(10), draw(10), 1' >stops.csv
    printf '%s\n' id,count,x,y,capacity van,2,0,0,15 >fleet.csv
    plan '.unassigned == []' --rounds 3 --output old.csv
    echo near,1,0,1 >>stops.csv
    plan '[.unassigned[].id] == ["near"]' --rounds 10 --start old.csv
}

@test "no stop moves to make room for a new one that fits elsewhere" {
    table id,x,y,demand 200 'i, draw(400) / 10, draw(401) / 10, 1' >stops.csv
    printf '%s\n' id,count,x,y,capacity van,6,20,20,36 >fleet.csv
    plan '.unassigned == []' --rounds 0 --output old.csv
    table id,x,y,demand 10 '"new" i, draw(40), draw(41), 1' | tail -n +2 >>stops.csv
    plan '.unassigned == [] and .summary.moved == 0' --rounds 0 --start old.csv
}

@test "over several days, a reason speaks of a vehicle of the stop's own day" {
    printf '%s\n' id,x,y,date,service,vehicle near,1,0,2027-01-04,, off,1,0,2027-01-06,,ann long,1,0,2027-01-06,600, >stops.csv
    printf '%s\n' id,x,y,shift,date ann,0,0,08:00-17:00,2027-01-04 bob,0,0,08:00-17:00,2027-01-06 >fleet.csv
    plan '.unassigned | length == 2' --rounds 2
    contains "$(jq -r '.unassigned[].reason' plan.json)" "works on its date" "shift: vehicle bob on 2027-01-06"
}
