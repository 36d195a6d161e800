#!/usr/bin/env bats
# The stand-in for the vroom command. The expected figures are those of VROOM 1.15.
# No server is asked here, and the port "none" could reach none; servers.bats has the rest.
load helpers

# day FILTER: changes a day on a line, whose places 0 to 4 are 100 s apart, and writes it as day.json.
# In the filter, route("job 1", "break 1") gives the first vehicle its steps.
day() {
    jq -n 'def route(steps): .vehicles[0].steps = [steps | split(" ") | {type: .[0], id: (.[1] | tonumber)}];
        {vehicles: [{id: 1, start_index: 0, end_index: 0, capacity: [4]}],
         jobs: [{id: 1, location_index: 1, delivery: [2]}, {id: 2, location_index: 3, delivery: [2]}],
         shipments: [{amount: [1], pickup: {id: 1, location_index: 2}, delivery: {id: 1, location_index: 4}}],
         matrices: {car: {durations: [range(5) as $from | [range(5) | . - $from | fabs * 100]]}}} | '"$1" >day.json
}

solve() { day "$1" && vrp-vroom -i day.json "${@:2}" >answer.json; }
check() { solve "$1" -c; }

# shows EXPECTED FILTER: of answer.json, whose first route's steps are under .steps.
shows() {
    diff <(jq -c ".steps = .routes[0].steps | $2" answer.json) - <<<"$1"
}

# fails CODE PART ARGUMENT...: the status, the answer and stderr agree.
fails() {
    run "-$1" --separate-stderr vrp-vroom "${@:3}"
    [ "$(jq -c '[keys, .code]' <<<"$output")" = "[[\"code\",\"error\"],$1]" ]
    contains "$(jq -r .error <<<"$output")" "$2"
    # shellcheck disable=SC2154
    contains "$stderr" "$2"
}

# Per step, its causes and their durations.
VIOLATIONS='.steps | map(.violations | map([.cause, .duration | values] | join(" ")) | sort | join(", "))'

@test "the answer has VROOM's keys and no others" {
    solve '.vehicles[0] += {description: "van", breaks: [{id: 5, service: 9, description: "tea"}]}
        | .jobs += [{id: 3, location_index: 1, location: [5.1234567890123457, 52], delivery: [9], description: "piano"}]'
    local sums=amount,cost,delivery,duration,pickup,priority,service,setup,violations,waiting_time
    local step=arrival,duration,load,service,setup,type,violations,waiting_time
    has() { shows true "($1 | keys) == (\"$2\" | split(\",\") | sort)"; }
    has 'del(.steps)' code,routes,summary,unassigned
    has .summary $sums,computing_times,routes,unassigned
    has .summary.computing_times loading,routing,solving
    has '.routes[0]' $sums,description,steps,vehicle
    has '.steps[0]' $step,location_index
    has '.steps[] | select(.type == "pickup")' $step,id,job,location_index
    has '.steps[] | select(.type == "break")' $step,description,id
    has '.unassigned[0]' description,id,location,location_index,type
    shows '[0,800,9,[5],1]' '[.code, (.summary | .cost, .service, .amount, .unassigned)]'
    shows true '.unassigned[0].location[0] - 5.1234567890123457 == 0'
}

# shellcheck disable=SC2016
@test "figures are whole, and add up" {
    solve '.matrices.car.durations[][] *= 1.03 | .matrices.car.distances = .matrices.car.durations | .jobs[].service = 7
        | .vehicles[0] += {speed_factor: 0.7, costs: {fixed: 3, per_hour: 1234, per_km: 333, per_task_hour: 1000}}'
    shows '[]' '[.. | numbers | select(. != floor)]'
    shows '[1178,824,684]' '.summary | [.duration, .distance, .cost]'
    shows '[0]' '[.steps | range(1; length) as $i | .[$i].arrival - .[$i].duration
        - (.[$i - 1] | .arrival + .waiting_time + .setup + .service - .duration)] | unique'
    solve '.matrices.car.costs = (.matrices.car.durations | map(map(. / 50)))'
    shows 16 .summary.cost
}

@test "the problem comes from a file, the operand or stdin" {
    day .
    [ "$(vrp-vroom <day.json | jq .summary.cost)" = 800 ]
    [ "$(vrp-vroom -x0 -t1 "$(<day.json)" </dev/null | jq .summary.cost)" = 800 ]
    run -0 vrp-vroom --input day.json --output answer.json --limit=0 --explore 9 --threads 999
    [ -z "$output" ]
    shows 0 .summary.unassigned
    fails 2 'would replace the problem' -i day.json -o day.json
    jq -e .jobs day.json
}

@test "vroom-express's command line works, and leaves stderr empty for its health check" {
    day '.options = {t: 2} | .matrix = .matrices.car.durations | del(.matrices)'
    ln -s "$(command -v vrp-vroom)" vroom
    for path in "$PWD/" "$BUILD/bin/vrp-"; do
        PATH=/usr/bin:/bin sh -c "${path}vroom -r ors -a car:127.0.0.1/ors/v2 -p car:none -t 4 -x 5 -i day.json" >answer.json 2>said
        shows 800 .summary.cost
        [ ! -s said ]
    done
}

@test "a generous limit is not waited for" {
    day .
    timeout 60 vrp-vroom -i day.json -l 3600 >answer.json
    shows 800 .summary.cost
}

@test "failures are answers too" {
    fails 2 missing.json -i missing.json
    fails 2 'not valid JSON' '{"jobs": x'
    fails 2 "'abc' is not a number" -l abc
    fails 2 'unknown option -z' -z
    fails 2 "'roads' is not one of" -r roads
    day '.vehicles = []' && fails 2 'no vehicles' -i day.json
    day '.jobs = [] | .shipments = []' && fails 2 'no jobs' -i day.json
    day '.jobs[0].location_index = 9' && fails 2 'jobs[0]' -i day.json
    run -2 vrp-vroom -i day.json -o answer.json
    shows 2 .code
    day . && fails 2 'missing/answer.json' -i day.json -o missing/answer.json
    fails 2 '-g needs a longitude' -i day.json -g -a 127.0.0.1 -p none
}

@test "a router that we lack is refused only where it is needed" {
    local day='{"vehicles": [{"id": 1, "start": [5, 52], "profile": "bike"}], "jobs": [{"id": 1, "location": [5.1, 52]}]}'
    fails 3 '-r ors is not supported' -r ors -a bike:127.0.0.1 -p bike:none "$day"
    fails 3 '-r libosrm is not supported' -r libosrm -a bike:127.0.0.1 -p bike:none "$day"
    fails 2 'the profile "bike" needs a routing server' -a car:127.0.0.1 -p car:none "$day"
}

@test "a client's own keys change nothing, and vehicles may share an id" {
    day '.jobs[0] += {date: "soon", vehicle: "red", skill: 4} | .vehicles[0] += {count: 0, speed: "slow", max_tasks: 2}
        | .vehicles += .vehicles'
    run -0 vrp-vroom -i day.json -o answer.json
    contains "$output" 'the unknown key "date" is ignored'
    shows '[[1,1],0]' '[(.routes | map(.vehicle)), .summary.unassigned]'
}

@test "a shipment's priority counts twice" {
    local day='.vehicles[0].max_tasks = 2 | .shipments[0].priority = 10 | .jobs[0].priority'
    solve "$day = 19"
    shows '[20,["job","job"]]' '[.summary.priority, (.unassigned | map(.type))]'
    solve "$day = 21"
    shows '[21,["pickup","delivery"]]' '[.summary.priority, (.unassigned | map(.type))]'
}

@test "steps are where the search starts" {
    solve 'route("job 2", "job 1", "pickup 1", "delivery 1")'
    shows '[800,0]' '.summary | [.cost, .unassigned]'
}

@test "-c keeps the order, and names each broken rule at its step" {
    check 'route("delivery 1", "job 2", "break 1", "pickup 1") | .jobs[1].skills = [1] | .matrices.car.distances = .matrices.car.durations
        | .vehicles[0] += {capacity: [1], max_tasks: 2, max_travel_time: 700, max_distance: 500,
                           breaks: [{id: 1, max_load: [0]}, {id: 2}]} | .jobs[1].pickup = [2]'
    shows '["load","precedence","skills","max_load","load, max_distance, max_tasks, precedence","load, max_distance, max_travel_time"]' \
        "$VIOLATIONS"
    shows true '.routes[0].violations | any(.cause == "missing_break")'
    shows '[[["job",1]],800]' '[(.unassigned | map([.type, .id])), .summary.cost]'
    check 'route("pickup 1")'
    shows '["","precedence",""]' "$VIOLATIONS"
}

@test "-c misses the windows by as little as it can, on either side" {
    local day='route("job 1", "job 2") | .jobs[0].time_windows = [[1000, 1100]] | .jobs[1].time_windows = [[0, 500]]'
    check "$day"
    shows '["","lead_time 700","",""]' "$VIOLATIONS"
    check "$day | .vehicles[0].time_window = [900, 9000]"
    shows '["","","delay 700",""]' "$VIOLATIONS"
    check "$day | .jobs[1].time_windows += [[1300, 1400]]"
    shows '[[],[1000,1100,1300,1600]]' '[.summary.violations, (.steps | map(.arrival))]'
}

@test "-c keeps service_at, service_after and service_before" {
    local day='route("job 1", "job 2") | .jobs[0].time_windows = [[1000, 1100]] | .vehicles[0].steps'
    check "${day}[0].service_at = 1500"
    shows '["","delay 400","",""]' "$VIOLATIONS"
    check "${day}[1].service_before = 1100"
    shows '["","lead_time 100","",""]' "$VIOLATIONS"
    check "${day}[1].service_after = 2000"
    shows '[0,0,700,0]' '.steps | map(.waiting_time)'
    day "${day}[1].service_before = 299" && fails 2 'vehicle 1: no times keep' -c -i day.json
}

@test "-c takes a break in the middle of a leg" {
    check 'route("job 1", "break 1", "job 2") | .jobs[0].time_windows = [[100, 100]] | .jobs[1].time_windows = [[0, 350]]
        | .vehicles[0].breaks = [{id: 1, service: 50, time_windows: [[170, 170]]}]'
    shows '[[],[[100,100],[170,170],[350,300]]]' '[.summary.violations, (.steps[1:4] | map([.arrival, .duration]))]'
}

@test "-c answers for a vehicle with no task, and refuses steps that make no route" {
    check '.vehicles[0] += {end_index: 2, steps: [{type: ("start", "end")}]} | .vehicles += [{id: 2, start_index: 0, capacity: [1]}]'
    shows '[1,4,200]' '.summary | [.routes, .unassigned, .cost]'
    day 'route("job 1", "job 1")' && fails 2 'visited twice' -c -i day.json
    day 'route("job 1", "start 0")' && fails 2 'a start or an end in their middle' -c -i day.json
    day 'route("break 1")' && fails 2 'there is no break "1"' -c -i day.json
    day 'route("job 1") | .matrices.car.durations[0][1] = null' && fails 2 'no way to its step 1' -c -i day.json
}
