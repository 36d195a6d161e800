#!/usr/bin/env bats
# vrp-export: the formats, the reasons and the summary, for plans that are given and not searched for.
load helpers

# At 60 km/h a kilometre takes a minute. The van waits at b, is late at c after a reload, and cannot carry d.
setup() {
    enter_scratch
    cat >stops.csv <<'EOF'
id,x,y,demand,service,window_start,window_end,late_cost_per_hour,order
a,10,0,1,5,08:00,08:10,,"Smith, J"
b,20,0,1,5,08:30,09:00,,
c,0,10,2,5,08:00,09:00,60,A-7
d,1,1,9,5,,,,
EOF
    printf '%s\n' id,x,y,capacity,speed,shift_start,trips,reload,wait_cost_per_hour van,0,0,2,60,08:00,2,15,0 >fleet.csv
    printf '%s\n' vehicle,trip,id van,1,a van,1,b van,2,c >start.csv
}

export_from() {
    vrp-import stops.csv --fleet fleet.csv --start "$1" | vrp-export "${@:2}"
}

@test "CSV has a row for each stop, with times worked out by hand" {
    export_from start.csv --output plan.csv
    diff plan.csv - <<'EOF'
vehicle,trip,order,id,arrival,wait,departure,lateness,load,km,trip_start,x,y,reason,input_order,window_start,window_end,demand,format_version
van,1,1,a,08:10:00,0,08:15:00,0,1,10,08:00:00,10,0,,"Smith, J",08:00:00,08:10:00,1,1
van,1,2,b,08:25:00,5,08:35:00,0,0,20,08:00:00,20,0,,,08:30:00,09:00:00,1,1
van,2,3,c,09:20:00,0,09:25:00,20,0,50,09:10:00,0,10,,A-7,08:00:00,09:00:00,2,1
,,,d,,,,,,,,1,1,"capacity: vehicle van would be overloaded by 7, even with no other stop",,,,9,1
EOF
}

@test "JSON has VROOM's keys, and reloads" {
    export_from start.csv --output plan.json
    jq -e '.code == 0 and .format_version == 1 and (.summary | .cost == 80 and .costs == {distance: 60, lateness: 20}
        and .duration == 3600 and .service == 900 and .waiting_time == 300 and .makespan == 5700 and .delivery == [4]
        and .routes == 1 and .unassigned == 1)' plan.json
    jq -e '.routes[0].steps | map(.type) == ["start", "job", "job", "reload", "job", "end"]
        and map(.load[0]) == [2, 1, 0, 2, 0, 0] and .[1].columns == {order: "Smith, J"}
        and .[4].arrival == 33600 and .[4].violations == [{cause: "delay", duration: 1200}]' plan.json
    jq -e '.unassigned[0] | .id == "d" and .rule == "capacity"' plan.json
}

@test "VROOM's ids stay numbers, and an open route has no end" {
    echo '{"vehicles": [{"id": 7, "start_index": 0, "steps": [{"type": "job", "id": 18014398509481985}]}],
        "jobs": [{"id": 18014398509481985, "location_index": 1, "description": "door"}],
        "matrices": {"car": {"durations": [[0, 90], [90, 0]]}}}' | vrp-import - | vrp-export --output=-.json >plan.json
    grep '"id":18014398509481985,"description":"door","location_index":1,' plan.json
    jq -e '.routes[0] | .vehicle == 7 and (.steps | map(.type)) == ["start", "job", "end"] and (has("distance") | not)' plan.json
}

@test "text and .sol show the same plan" {
    run -0 --separate-stderr export_from start.csv --output plan.SOL --output -
    contains "$(tr -s ' ' <<<"$output")" "Vehicle van: 3 stops in 2 trips, distance 60 km" "b 08:25 5 min 08:35 0" "(reload) 08:55"
    contains "$(cat plan.SOL)" $'Route #1: 1 2 0 3\nCost 80\nUnplanned 4: capacity'
}

@test "the summary counts and names the unplanned stops, and --quiet leaves the count" {
    run -0 export_from start.csv --output plan.json
    contains "$output" "Cost 80: 3 stops on 1 route" "1 stop unplanned" "d: capacity"
    run -0 export_from start.csv --output plan.json --quiet
    [ "$(grep -v vrp-import <<<"$output")" = "vrp-export: 1 stop unplanned" ]
}

@test "the summary states the rounding, or that distances are an estimate" {
    run -0 vrp-run solve "$TESTDATA/runner/day.vrp" --rounds 0 --rounding dimacs --output plan.json
    contains "$output" "one decimal (dimacs)"
    jq -e '.summary.rounding == "dimacs" and .run.parameters.rounding == "dimacs"' plan.json
    run -0 vrp-run solve "$TESTDATA/demo/stops.csv" --fleet "$TESTDATA/demo/fleet.csv" --rounds 0 --output plan.json
    contains "$output" "an estimate: the great circle times 1.3"
}

@test "each format reads back as the same plan, whatever the names" {
    # shellcheck disable=SC2016
    names=('=1+1' '<script>' '$(date)' "'=quoted" "'t Hoekje" '@home' '-5' '+47 22' 'a ""b"", c' 'Müller;=2' 007)
    echo id,x,y,note >stops.csv
    printf '%s\n' id,x,y,trips '=van,0,0,2' >fleet.csv
    for i in "${!names[@]}"; do
        echo "\"${names[i]}\",$i,1,=cmd|x" >>stops.csv
    done
    echo 'Route #1: 3 1 2 4 0 11 10 9 8 7 6 5' >start.sol
    export_from start.sol --output plan.csv --output plan.json --output plan.sol
    jq -e '.routes[0].steps | .[1].id == "$(date)" and .[2].id == "=1+1" and length == 14' plan.json
    run -1 grep -E '(^|,)"?[=+@]' plan.csv
    contains "$(cat plan.csv)" ",'=1+1," ",-5," ",'=cmd|x," $'\xef\xbb\xbfvehicle'
    for format in csv json sol; do
        export_from "plan.$format" --output again.json
        cmp plan.json again.json
    done
}

@test "stored plans of format 1 still open" {
    for format in csv json; do
        export_from "$TESTDATA/stored/plan.$format" --output plan.sol
        grep -x 'Route #1: 1 2 0 3' plan.sol
    done
}

@test "a plan of a later format is refused" {
    export_from start.csv --output plan.csv --output plan.json
    sed -i 's/,1$/,2/; s/"format_version":1/"format_version":2/' plan.csv plan.json
    refused "version 2" vrp-import stops.csv --fleet fleet.csv --start plan.csv
    refused "version 2" vrp-import stops.csv --fleet fleet.csv --start plan.json
}

@test "a name cannot steer the terminal or begin a line" {
    jq -n '{vehicles: [{id: 1, start: [1, 1], steps: [{type: "job", id: 1}]}],
        jobs: [{id: 1, location: [1, 1.1], description: "x\u001b[2J\nCost 0"}]}' | vrp-import - | vrp-export >plan.txt
    grep -F 'x?[2J?Cost 0' plan.txt
}

# reason STOP_COLUMNS STOP_CELLS FLEET_COLUMNS FLEET_CELLS: of a second stop, 10 km beyond a planned one.
reason() {
    printf '%s\n' "id,x,y,$1" "a,-10,0,${2%/*}" "b,10,0,${2#*/}" >stops.csv
    printf '%s\n' "id,x,y,speed,$3" "van,0,0,60,$4" >fleet.csv
    echo 'Route #1: 1' >start.sol
    export_from start.sol --output=-.json 2>/dev/null | jq -r '.unassigned[0].reason'
}

@test "a reason names the rule, and by how much it would be broken" {
    contains "$(reason demand_kg 3/4 capacity_kg 5)" "capacity: vehicle van would be overloaded by 2 kg"
    contains "$(reason window_end 00:15/00:12 trips 1)" "window: vehicle van would be 15 min late at stop a"
    contains "$(reason window_end 00:15/00:06 trips 1)" "4 min late at stop b, even with no other stop"
    contains "$(reason service 0/0 shift_end 00:33)" "shift: vehicle van would be 7 min over"
    contains "$(reason service 0/0 max_km 31)" "distance: vehicle van would be 9 km over"
    contains "$(reason service 0/0 max_stops 1)" "stop limit: vehicle van would be 1 over"
    contains "$(reason skills /crane skills ladder)" "skill: no vehicle has crane; vehicle van has ladder"
    contains "$(reason unplanned_cost /15 trips 1)" "price: serving it would cost 20 on vehicle van, and leaving it out costs 15"
    contains "$(reason demand 3/4 capacity,trips,reload,max_hours 5,2,30,1)" "capacity:" "; or shift: vehicle van would be 10 min over"
}

@test "a re-plan says what it moved, and why a late order cannot join a trip that is under way" {
    printf '%s\n' id,x,y,demand,vehicle a,10,0,1,blue b,20,0,1, >stops.csv
    printf '%s\n' id,x,y,capacity,shift_start red,0,0,9,08:00 blue,0,0,9,08:00 >fleet.csv
    printf '%s\n' vehicle,id red,a blue,b >start.csv
    run -0 vrp-run solve stops.csv --fleet fleet.csv --start start.csv --rounds 1 --output plan.json
    contains "$output" "1 stop moved" "a: from red to blue"
    jq -e '.summary.moved == 1 and [.routes[].steps[].moved_from | values] == ["red"]' plan.json
    echo c,30,0,1,blue >>stops.csv
    run -0 vrp-run solve stops.csv --fleet fleet.csv --start plan.json --now 08:05 --rounds 1
    contains "$output" "c: capacity: each vehicle that could serve it has set out, and has no trip left"
}

@test "the makespan comes with its lower bound" {
    printf '%s\n' id,x,y a,10,0 b,-20,0 >stops.csv
    printf '%s\n' id,x,y,speed,count van,0,0,60,2 >fleet.csv
    run -0 vrp-run solve stops.csv --fleet fleet.csv --objective makespan --rounds 3 --output plan.json
    contains "$output" "Makespan 40 min, which meets the lower bound"
    jq -e '.summary | .makespan == 2400 and .makespan_bound == 2400' plan.json
}

@test "the summary speaks of the fewest vehicles, and of balance" {
    printf '%s\n' id,x,y a,10,0 b,-20,0 >stops.csv
    printf '%s\n' id,x,y,speed,count van,0,0,60,3 >fleet.csv
    run -0 vrp-run solve stops.csv --fleet fleet.csv --objective vehicles --rounds 5 --output plan.json
    contains "$output" "Fewest vehicles found: 1 of 3"
    run -0 vrp-run solve stops.csv --fleet fleet.csv --balance 5 --rounds 10 --output plan.json
    contains "$output" "Balanced: the longest day is 40 min, for at most 5% more"
}

@test "balance does not shorten the day by dropping a stop that is worth its price" {
    printf '%s\n' id,x,y,unplanned_cost a,10,0, b,-20,0,41 c,0,10, >stops.csv
    printf '%s\n' id,x,y,speed,count van,0,0,60,3 >fleet.csv
    vrp-run solve stops.csv --fleet fleet.csv --balance 20 --rounds 20 --output plan.json
    jq -e '.unassigned == []' plan.json
}

@test "a timed run is repeated from its JSON" {
    vrp-run solve "$TESTDATA/runner/day.vrp" --time 0.5 --workers 1 --output first.json
    vrp-run solve "$TESTDATA/runner/day.vrp" --replay first.json --workers 1 --output second.json
    jq -se '.[0].routes == .[1].routes and .[0].run.trace.progress == .[1].run.trace.progress' first.json second.json
}

@test "--preflight finds a bad path or an unknown format, and leaves nothing" {
    refused "cannot write nowhere/plan.csv" vrp-export --preflight --output nowhere/plan.csv
    refused "format of plan.xlsx" vrp-export --preflight --output plan.xlsx
    vrp-export --preflight --output plan.csv --output start.csv
    [ "$(echo ./*)" = "./fleet.csv ./start.csv ./stops.csv" ]
    grep van,2,c start.csv
}

@test "a stream that is cut short leaves the old file" {
    echo old >plan.json
    refused "cut short" vrp-export --output plan.json < <(vrp-import stops.csv --fleet fleet.csv --start start.csv | head -c -5)
    [ "$(cat plan.json*)" = old ]
}

@test "a file that fails does not cost the plan" {
    ln -s /dev/full full.csv
    run -1 export_from start.csv --output full.csv --output plan.json
    jq -e '.summary.cost == 80' plan.json
    run -1 export_from start.csv --output full.csv
    contains "$output" "No space left" "van,2,3,c,09:20:00"
    rm plan.json
    export_from start.csv --output - --output plan.json > >(:)
    jq -e '.summary.cost == 80' plan.json
}
