#!/usr/bin/env bats
# Shipments, breaks, sites, groups and dates in JSON, in and out. Each route is given, so no search is needed.
load helpers

# day FILTER: changes a day on a line, whose places 0 to 4 are 100 s apart, and writes it as day.json.
# In the filter, route("job 1", "pickup 2") gives the first vehicle its steps.
day() {
    jq -n 'def route(steps): .vehicles[0].steps = [steps | split(" ") | {type: .[0], id: (.[1] | tonumber? // .)}];
        {vehicles: [{id: 1, start_index: 0, end_index: 0, capacity: [9]}],
         jobs: [{id: 1, location_index: 1, delivery: [2]}],
         shipments: [{amount: [3], pickup: {id: 1, location_index: 2}, delivery: {id: 1, location_index: 4}}],
         matrices: {car: {durations: [range(5) as $from | [range(5) | . - $from | fabs * 100]]}}}
        | route("job 1", "pickup 1", "delivery 1") | '"$1" >day.json
}

plan() { day "$1" && vrp-import day.json | vrp-export --quiet --output plan.json; }
fails() { day "$1" && refused "$2" vrp-import day.json; }

# shows EXPECTED FILTER: of plan.json, whose first route's steps are under .steps.
shows() {
    diff <(jq -c ".steps = .routes[0].steps | $2" plan.json) - <<<"$1"
}

CAUSES='.steps | map(.violations | map(.cause) | join(" "))'

@test "a job, a pickup and a delivery may share an id" {
    plan '.shipments[0] += {priority: 10} | .shipments[0].pickup += {setup: 5, description: "from"} | .shipments[0].delivery.service = 7'
    shows '[["start",null,2],["job",1,0],["pickup",1,3],["delivery",1,0],["end",null,0]]' '.steps | map([.type, .id, .load[0]])'
    shows '[20,[5],[3],5,7,[]]' '.summary | [.priority, .delivery, .pickup, .setup, .service, .violations]'
    shows '"from"' '.steps[2].description'
    fails '.shipments += .shipments' 'shipments[1]: line'
    fails '.shipments += [.shipments[0] | .pickup.id = 2]' 'delivery: the id "1" is repeated'
    fails 'route("pickup 2")' 'there is no pickup "2"'
}

@test "a shipment that is left out shows as two tasks, and is paid for once" {
    plan 'del(.jobs, .vehicles[0].steps) | .shipments[0].unplanned_cost = 50 | .jobs = [{id: 2, location_index: 0}] | route("job 2")'
    shows '[[["pickup",1],["delivery",1]],50,2]' '[(.unassigned | map([.type, .id])), .summary.cost, .summary.unassigned]'
    plan 'del(.jobs) | route("pickup 1", "delivery 1") | .shipments[0] += {skills: [1], unmet_skill_cost: 30}'
    shows 830 .summary.cost
}

@test "a shipment's rules show at the step that breaks them" {
    plan 'route("delivery 1", "pickup 1")'
    shows '["precedence"]' '.summary.violations | map(.cause)'
    plan '.shipments[0].max_ride = 200'
    shows '[]' .summary.violations
    plan '.shipments[0].max_ride = 199'
    shows '["max_ride"]' '.summary.violations | map(.cause)'
    plan '.shipments[0].skills = [1]'
    shows '["","","skills","skills",""]' "$CAUSES"
    plan '.vehicles[0].deliveries_first = true | route("pickup 1", "job 1", "delivery 1")'
    shows '["deliveries_first"]' '.summary.violations | map(.cause)'
}

@test "a break has its id and no place, and counts as service" {
    plan '.vehicles[0] += {time_window: [0, 850], max_tasks: 3,
            breaks: [{id: 7, service: 50, description: "tea", time_windows: [[250, 260]]}]}'
    shows '[7,"tea",null,250,250,50,[3]]' '.steps[3] | [.id, .description, .location_index, .arrival, .duration, .service, .load]'
    shows '["break",50,50,850,[]]' '[.steps[3].type, (.summary | .service, .break_time, .paid_time, .violations)]'
}

@test "a break waits for its max_load" {
    plan '.vehicles[0].breaks = [{id: 1, service: 5, max_load: [0], time_windows: [[300, 2000]]}] | .vehicles[0].time_window = [0, 805]'
    shows '["start","job","pickup","delivery","break","end"]' '.steps | map(.type)'
}

@test "an open route ends at its last stop, also after a break" {
    plan 'del(.vehicles[0].end_index) | .vehicles[0] += {breaks: [{id: 1, time_windows: [[900, 900]]}]} | .jobs[0].time_windows = [[0, 100]]
        | .shipments[0].delivery.time_windows = [[0, 400]]'
    shows '[["break",null],["end",4]]' '.steps[-2:] | map([.type, .location_index])'
}

@test "a spreadsheet's breaks have the same keys, in seconds" {
    plan '.vehicles[0] += {break: 60, break_after_driving: 300}'
    shows '[120,920]' '.summary | [.break_time, .paid_time]'
    plan '.jobs[0].service = 300 | .vehicles[0] += {break: 60, break_after_work: 1000}'
    shows 60 .summary.break_time
    plan '.jobs[0].time_windows = [[0, 100]] | .vehicles[0] += {break: 60, break_window: [10, 500], break2: 9, break2_window: [700, 2000]}'
    shows 60 .summary.break_time
    plan '.vehicles[0].max_driving_hours = 0.2'
    shows '["max_travel_time"]' '.summary.violations | map(.cause)'
    fails '.vehicles[0] += {break: 2700, break_after_driving: 4.5}' '4.5 looks like hours'
    fails '.vehicles[0].break_after_work = 600' 'needs "break"'
    fails '.vehicles[0].break = 600' 'needs "break_window"'
    fails '.vehicles[0].break2_window = [0, 1]' 'needs "break2"'
    fails '.vehicles[0].breaks = [range(17) | {id: .}]' 'limit of 16 breaks'
}

@test "a vehicle reloads, unloads and ends at sites" {
    local sites='.sites = [{id: "tip", location_index: 3, service: 20}, {id: "yard", location_index: 1}] | .jobs[0] |= {id, location_index, pickup: [1]}'
    plan "$sites"' | del(.vehicles[0].end_index) | .vehicles[0] += {trips: 2, reload_at: "tip", unload_last: true, end: "yard"}
        | .jobs += [.jobs[0] | .id = 2] | del(.shipments) | route("job 1", "reload tip", "job 2")'
    shows '[["reload","tip",3,20],["job",null,1,0],["unload","tip",3,20],["end",null,1,0]]' \
        '.steps[2:] | map([.type, .site, .location_index, .service])'
    shows '[[],1]' '[.summary.violations, .routes[0].vehicle]'
    local steps='route("job 1", "reload yard", "pickup 1", "delivery 1")'
    for allowed in '"any"' '["tip", "yard"]'; do
        plan "$sites | .vehicles[0] += {trips: 2, reload_at: $allowed} | $steps"
        shows '[]' .summary.violations
    done
    plan "$sites | .vehicles[0] += {trips: 2, reload_at: [\"home\", \"tip\"]} | $steps"
    shows '["","","reload_at","","",""]' "$CAUSES"
    plan "$sites | .vehicles[0] += {trips: 2, reload_at: \"any\"} | .sites[1].time_windows = [[0, 70]] | $steps"
    shows '[{"cause":"delay","duration":30}]' .summary.violations
    day '.vehicles[0].reload_at = "any"'
    contains "$(vrp-import day.json 2>&1 >/dev/null)" 'so the vehicle makes one trip'
    fails '.vehicles[0].reload_at = "tip"' 'there is no site "tip"'
    fails '.sites = [{id: "Home", location_index: 0}]' 'a word of ours'
    fails '.sites = [{id: 1}]' 'a "location_index" is missing'
}

@test "of a group, one job or shipment is served" {
    plan '(.jobs[0], .shipments[0]).one_of = "parcel" | route("job 1")'
    shows '[[],[]]' '[.unassigned, .summary.violations]'
    plan '(.jobs[0], .shipments[0]).one_of = 5'
    shows '["one_of"]' '.summary.violations | map(.cause)'
}

@test "a date's times count from its midnight" {
    local days='del(.vehicles[0].steps) | .vehicles[0].time_window = [28800, 60000]
        | .jobs[0] += {date: "2027-01-04", time_windows: [[30000, 30000]]} | .shipments[0].date = "2027-01-06"'
    day "$days"
    vrp-run solve day.json --rounds 2 --quiet --output plan.json
    shows '[[1,"2027-01-04","job",30000],[1,"2027-01-06","pickup",201800]]' '.routes | map([.vehicle, .date, (.steps[1] | .type, .arrival)])'
    plan "$days"' | .vehicles += [.vehicles[0] + {date: "2027-01-06", steps: [{type: ("pickup", "delivery"), id: 1}]}]'
    shows '[["2027-01-06"],[]]' '[(.routes | map(.date)), .summary.violations]'
    fails "$days"' | route("job 1")' 'the vehicle needs a date'
    fails '.jobs[0].date = "4/1/2027"' 'is not a date such as 2027-01-04'
    fails '.jobs[0].date = "2027-02-30"' 'is not a date'
    fails '.jobs[0] += {date: "2027-01-04", time_windows: [[1799050000, 1799060000]]}' 'look like timestamps'
}

@test "vehicles that share an index keep their own locations" {
    plan '.vehicles[0] += {start: [5, 52], end: [6, 53]}
        | .vehicles += [{id: 2, start_index: 0, start: [7, 54], capacity: [9], steps: [{type: "job", id: 1}]}] | route("pickup 1", "delivery 1")'
    shows '[[5,6],[7,null]]' '.routes | map([.steps[0, -1].location[0]])'
}

@test "a job with a sheet's key for a pickup is refused, and not served from the depot" {
    echo '{"vehicles": [{"id": 1, "start": [5, 52]}], "jobs": [{"id": 1, "location": [5.1, 52], "pickup_lat": 52.1}]}' >day.json
    refused 'goes under "shipments"' vrp-import day.json
}
