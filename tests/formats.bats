#!/usr/bin/env bats
# JSON, VRPLIB and records as input.
load helpers
load import

EVERY=$TESTDATA/formats/every-key.json

# changed FILTER: writes day.json.
changed() { jq "$1" "$EVERY" >day.json; }
fails() { changed "$1" && refused "$2" vrp-import day.json; }

# vrplib LINE...: three nodes in day.vrp.
vrplib() { lines_to day.vrp 'NAME : day' 'DIMENSION : 3' "$@" EOF; }
NODES=(NODE_COORD_SECTION '1 0 0' '2 1 1' '3 0 2')

tour_cost() {
    lines_to plan.sol 'Route #1: 1 2'
    vrp-import day.vrp --start plan.sol "$@" | vc-eval | vrp-dump | jq '.cost | values'
}

@test "every key of a JSON file is priced" {
    # Job 11: 300 s there, 90 s of work, 250 s back. Reload until 1000. Job 12: 200 s each way.
    local fixed=100 driving='950 * 2' task='90 * 0.1' km='19 * 11' paid='1400 * 0.01' wait='260 * 0.02'
    local overload=3 late=100 skill=7 unplanned=25
    near "$(vrp-import "$EVERY" | vc-eval | vrp-dump | jq '.cost | values')" \
        "$fixed + $driving + $task + $km + $paid + $wait + $overload + $late + $skill + $unplanned"
    gives '[9000,8000,5000,90000,4,2,-2]' '.types | [(.shift_end, .max_duration, .max_driving, .max_distance,
        .max_stops, .max_trips)[0], .end[1]]' "$EVERY"
    gives '[[11,1,0,0,1,0],[5,0,0],[0],[200],["Mill","",""]]' '[.deliveries, .stops.priority, .windows[], .cells]' "$EVERY"
    gives '[[0,-1,1],0,false]' '[.plan.visits, .plan.resume, .replanning]' "$EVERY"
}

@test "places without a matrix follow the great circle" {
    echo '{"vehicles": [{"id": 1, "start": [0, 0], "speed": 40, "steps": [{"type": "job", "id": 18446744073709551615}]}],
           "jobs": [{"id": 18446744073709551615, "location": [0, 1], "time_windows": []}]}' >day.json
    gives '["globe",["18446744073709551615"]]' '[.geometry, .stops.id]' day.json
    near "$(vrp-import day.json --detour 2 | vc-eval | vrp-dump | jq '.cost | values')" '111195.08 * 2 * 0.09'
    echo '{"vehicles": [], "jobs": []}' >day.json
    gives 0 .size day.json
}

@test "what JSON cannot mean is refused with its place" {
    fails '.shipments = [{}]' 'a shipment needs a "pickup" and a "delivery"'
    fails '.vehicles[0].breaks = [{id: 1}, {id: 1}]' 'breaks: the id "1" is repeated'
    fails '.jobs[1].id = 11' 'jobs[1]: line'
    fails '.vehicles[1].id = 1' 'the id "1" is repeated'
    fails '.jobs[0].service = -1' 'service: -1 is negative'
    fails '.jobs[0].service = 1e13' 'above the limit'
    fails '.jobs[0].service = "5"' 'expected a number, not the text "5"'
    fails '.jobs[0].delivery = [1]' "1 amounts, but the vehicles' capacity has 2"
    fails '.jobs[0].location_index = 3' 'from 0 to 2'
    fails '.jobs[0].time_windows = [[5, 1]]' 'end not before the start'
    fails '.matrices.car.durations[1] = [1, 2]' 'durations[1][1]: expected a row'
    fails '.matrices.car.durations[1][0] = -1' 'durations[1][0]: expected null or a number'
    fails 'del(.matrices.car.distances)' 'per_km needs "distances"'
    fails '.vehicles[1].steps = [{type: "job", id: 11}]' 'stop 11 is visited twice'
    sed 's/"setup": 50/"setup": NaN/' "$EVERY" >day.json && refused 'line 12: not valid JSON near "NaN' vrp-import day.json
    sed 's/"setup": 50/"service": 1/' "$EVERY" >day.json && refused 'line 12: service: the key is repeated' vrp-import day.json
    printf '{"jobs": [],\n}' >day.json && refused 'line 2: JSON allows no comma' vrp-import day.json
    head -c -40 "$EVERY" >day.json && refused 'day.json: line 22' vrp-import day.json
}

@test "a slip for an absent key is refused, and any other key is named once" {
    fails '.jobs[1].skill = [1]' 'did you mean "skills"'
    fails '.jobs[1].Service = 1' 'did you mean "service"'
    changed '.jobs[0].skill = [1] | .jobs[].colour = "red"'
    vrp-import day.json >records 2>notes
    [ "$(grep -c 'is ignored' notes)" = 2 ]
    contains "$(cat notes)" '"skill"' '"colour"'
}

@test "a file that is large enough to be mapped reads like one from a pipe" {
    python3 - >day.json <<'PYTHON'
rows = ",".join("[" + ",".join([f"{row:20}"] * 1000) + "]" for row in range(1000))
text = '\ufeff{"matrix": [' + rows + '], "vehicles": [{"id": 1, "start_index": 0}], "jobs": [{"id": 1, "location_index": 999}]}'
print(text + " " * (-len(text.encode()) % 4096), end="")
PYTHON
    mv day.json stdin
    vrp-import stdin >mapped
    vrp-import - <stdin | cmp - mapped
}

@test "each layout of a TSPLIB matrix gives the same weights" {
    local layout
    for layout in 'FULL_MATRIX 0 1 2 1 0 3 2 3 0' 'UPPER_ROW 1 2 3' 'LOWER_ROW 1 2 3' 'UPPER_COL 1 2 3' \
        'UPPER_DIAG_ROW 0 1 2 0 3 0' 'LOWER_DIAG_ROW 0 1 0 2 3 0' 'LOWER_DIAG_COL 0 1 2 0 3 0'; do
        vrplib 'EDGE_WEIGHT_TYPE : EXPLICIT' "EDGE_WEIGHT_FORMAT : ${layout%% *}" EDGE_WEIGHT_SECTION "${layout#* }"
        gives '[[0,1,2,1,0,3,2,3,0]]' .chunks day.vrp
    done
}

@test "weight types and rounding" {
    vrplib "${NODES[@]}"
    near "$(tour_cost)" 4
    near "$(tour_cost --rounding dimacs)" 4.8
    near "$(tour_cost --rounding exact)" 4.828
    vrplib 'EDGE_WEIGHT_TYPE: CEIL_2D' "${NODES[@]}" && near "$(tour_cost)" 6
    vrplib 'EDGE_WEIGHT_TYPE: MAX_2D' "${NODES[@]}" && near "$(tour_cost)" 4
    vrplib "${NODES[@]}" TIME_WINDOW_SECTION '1 0 9' '2 0 9' '3 0 9' && near "$(tour_cost)" 4.828
}

@test "a TSP with decimals is rounded, and other types are not" {
    local nodes=(NODE_COORD_SECTION '1 0 0' '2 1.4 0' '3 0 1.4')
    vrplib 'TYPE : TSP' "${nodes[@]}" && near "$(tour_cost)" 4
    near "$(tour_cost --rounding exact)" 4.78
    vrplib 'TYPE : TSP' 'VEHICLES : 2' "${nodes[@]}" && near "$(tour_cost)" 4.78
    vrplib 'TYPE : VRP' "${nodes[@]}" && near "$(tour_cost)" 4.78
}

@test "LKH's SCALE sets the precision of distances, and leaves the unit" {
    local nodes=(NODE_COORD_SECTION '1 0 0' '2 2 2' '3 0 4') row type scale cost # 2.8284, 2.8284 and 4
    for row in 'FLOOR_2D 1 8' 'FLOOR_2D 10 9.6' 'FLOOR_2D 100 9.64' 'EUC_2D 100 9.66' 'CEIL_2D 10 9.8' 'ATT 10 3.1'; do
        read -r type scale cost <<<"$row"
        vrplib "EDGE_WEIGHT_TYPE : $type" "SCALE : $scale" "${nodes[@]}"
        near "$(tour_cost)" "$cost" 1e-6
    done
    vrplib 'SCALE : 0' "${nodes[@]}" && refused 'line 3: SCALE must be a whole number' vrp-import day.vrp
}

@test "a name that is not UTF-8 is mended, so that any stage can read the records" {
    cp "$EVERY" $'caf\xe9.json'
    gives '"caf�.json"' .name $'caf\xe9.json'
    vrplib "${NODES[@]}" && sed -i $'s/: day/: \xfc\xc3\xbc\xc3/' day.vrp
    gives '"�ü�"' .name day.vrp
}

@test "GEO has the latitude first, in degrees and minutes" {
    vrplib 'EDGE_WEIGHT_TYPE: GEO' NODE_COORD_SECTION '1 60 0' '2 60 0.30' '3 60 1'
    near "$(tour_cost)" '28 + 28 + 56'
}

@test "VRPLIB's further sections, and Solomon's layout" {
    vrplib 'VEHICLES: 2' "${NODES[@]}" DEMAND_SECTION '1 0' '3 5' '2 4' CAPACITY_SECTION '1 9' '2 7' \
        PRIZE_SECTION '1 0' '2 0' '3 8' VEHICLES_RELOAD_DEPOT_SECTION '2 1' VEHICLES_ALLOWED_CLIENTS_SECTION '1 2 3' '2 3'
    gives '[[4,5],["inf",8],7,[1,2147483647],[0,1,0,1,1]]' \
        '[.deliveries, .stops.unplanned_cost, .types.capacity[8], .types.max_trips, .skills]' day.vrp
    lines_to day.txt S1 VEHICLE 'NUMBER CAPACITY' '2 50' CUSTOMER 'CUST NO. XCOORD.' '0 0 0 0 0 99 0' '1 3 4 6 10 20 5'
    gives '[["1"],[6],[10],[20],[5],[99],["1","2"]]' \
        '[.stops.id, .deliveries, .windows[], .stops.service, .types.shift_end, .vehicles.id]' day.txt
}

@test "a VRPLIB file that is cut, false or unsupported is refused" {
    vrplib "${NODES[@]:0:3}" && refused 'line 3: NODE_COORD_SECTION has 2 rows for 3 nodes' vrp-import day.vrp
    vrplib "${NODES[@]:0:3}" '2 0 0' && refused 'line 6: NODE_COORD_SECTION: the id 2 is repeated' vrp-import day.vrp
    vrplib "${NODES[@]:0:3}" '3 nan 0' && refused 'line 6: NODE_COORD_SECTION: "nan" is not a number' vrp-import day.vrp
    vrplib "${NODES[@]}" FIXED_EDGES_SECTION '1 2' && refused 'FIXED_EDGES_SECTION is not supported' vrp-import day.vrp
    vrplib 'CAPACITY : 5' "${NODES[@]}" && refused 'needs a DEMAND_SECTION' vrp-import day.vrp
    vrplib "${NODES[@]}" && refused 'are for a CSV' vrp-import day.vrp --fleet day.vrp
}

@test "records pass through with their plan, and several inputs give several problems" {
    vrp-import "$EVERY" >first
    vrp-import - <first >second
    cmp first second
    vrplib "${NODES[@]}"
    vrp-gen --count 2 --stops 5 | vrp-import - day.vrp --objective makespan | vrp-dump >all
    [ "$(jq -cs 'map(select(.objective == "makespan").size)' all)" = '[5,5,2]' ]
    head -c -1 first >short
    refused 'short: ' vrp-import short
}

@test "files past a limit are refused quickly, in little memory" {
    lines_to day.vrp 'DIMENSION : 2000000000'
    refused 'the limit of 1000001' limited vrp-import day.vrp
    lines_to day.vrp 'DIMENSION : 20000' 'EDGE_WEIGHT_FORMAT : FULL_MATRIX' EDGE_WEIGHT_SECTION '0 1'
    refused 'fewer than the 400000000 numbers' limited vrp-import day.vrp
    echo "{\"matrix\": [[$(seq -s, 20000)]]}" >day.json
    refused 'not square, or is cut short' limited vrp-import day.json
    echo "{\"matrix\": [[$(seq -s, 20001)]]}" >day.json
    refused 'limit of 20000 places' limited vrp-import day.json
    head -c 1000000 /dev/zero | tr '\0' '[' >day.json
    refused 'deeper than the limit of 64' limited vrp-import day.json
    { echo '{"vehicles": [], "jobs": [' && yes '{},' | head -n 20000000; } >day.json
    refused 'limit of 1000000' limited vrp-import day.json
    truncate -s 5G day.json
    refused 'larger than the limit' limited vrp-import day.json
}
