#!/usr/bin/env bats
# --start and --now with pairs, groups, breaks, sites and days. All lies along a road, a kilometre to the minute.
load helpers
load import

# fleet COLUMNS ROW...: each row has an id, and then those columns.
fleet() { lines_to fleet.csv "x,y,speed,shift,id$1" && printf '0,0,60,08:00-18:00,%s\n' "${@:2}" >>fleet.csv; }
stops() { lines_to stops.csv "y,id,x$1" && printf '0,%s\n' "${@:2}" >>stops.csv; }
inputs() { echo stops.csv --fleet fleet.csv && { [ ! -e sites.csv ] || echo --sites sites.csv; }; }

# store ARGUMENT...: writes that start plan as old.csv, old.json, old.sol and old.checkpoint.
store() {
    # shellcheck disable=SC2046
    vrp-import $(inputs) --start "$@" | vc-eval >old.checkpoint
    vrp-export --quiet --output old.csv --output old.json --output old.sol <old.checkpoint
}

# replans EXPECTED PLAN NOW: each step's arrival, with its id or else its type. A pickup has a +.
replans() {
    local actual
    # shellcheck disable=SC2046
    vrp-run solve $(inputs) --rounds 3 --quiet --start "$2" --now "$3" --output new.json --output new.csv 2>notes ||
        { cat notes && false; }
    actual=$(jq -r 'def name: (.id // .site // .type) + (if .type == "pickup" then "+" else "" end);
        [(.routes[] | "\(.vehicle)\(if .date then " " + .date[5:] else "" end): " + ([.steps[1:-1][]
            | "\(name) \(.arrival + .waiting_time * (if .type == "break" then 1 else 0 end) | round | strftime("%H:%M"))"]
            | join(", "))), "no \(.unassigned[] | name)"] | join("; ")' new.json)
    [[ $actual == "$1" ]] || { echo "from $2: $actual" >&2 && cat notes >&2 && false; }
}

# from_each EXPECTED NOW: from the plan that `store` wrote, in each format that has ids.
from_each() {
    local format
    for format in csv json checkpoint; do replans "$1" "old.$format" "$2"; done
}

# P goes from 10 to 50, by van a. It is picked up at 8:10.
parcel() {
    fleet ,capacity a,5 b,5
    stops ,pickup_x,pickup_y,demand,window,max_ride,status P,50,10,0,1,8:00-9:00,45,
    lines_to plan.csv vehicle,id a,P a,P
    store plan.csv
}

@test "a parcel aboard is delivered by its van, and a new pair joins the trip" {
    parcel
    replans 'a: P+ 08:10, P 08:50' old.sol 8:20
    echo 0,Q,70,60,0,1,,, >>stops.csv
    from_each 'a: P+ 08:10, P 08:50, Q+ 09:00, Q 09:10' 8:20
}

@test "a late parcel is still delivered, and no new stop makes it later" {
    parcel
    lines_to plan.csv vehicle,id,type,arrival,departure a,P,pickup,8:10,8:40 a,P,delivery,,
    fleet ,capacity a,5
    echo 0,Q,5,8,0,1,8:00-9:00,, >>stops.csv
    replans 'a: P+ 08:10, P 09:20; no Q+; no Q' plan.csv 8:30
    contains "$(<notes)" 'P is aboard vehicle a and will be late'
}

@test "a parcel on a van that has left the fleet is collected at that van's last stop" {
    fleet ,capacity a,5 b,5
    stops ,pickup_x,pickup_y,demand P,50,10,0,1 A,20,,,1
    lines_to plan.csv vehicle,id a,P a,A a,P
    store plan.csv
    fleet ,capacity b,5
    from_each 'b: P+ 08:45, P 09:15; a: A 08:20' 8:25
    contains "$(<notes)" 'P was picked up and not delivered'
}

@test "a failed pickup is planned again with its delivery, and a failed delivery stays aboard" {
    fleet ,capacity a,5
    stops ,pickup_x,pickup_y,demand,service P,20,10,0,1,0 A,30,,,1,30
    lines_to plan.csv vehicle,id,type,status a,P,pickup,failed a,P,delivery, a,A,job,
    replans 'a: A 08:30, P+ 09:20, P 09:30' plan.csv 8:15
    lines_to plan.csv vehicle,id,type,status a,P,pickup, a,P,delivery,failed a,A,job,
    replans 'a: P+ 08:10, A 08:30, P 09:10' plan.csv 8:25
    # Once the trip is over, the parcel is at the depot.
    fleet ,capacity,trips a,5,2
    replans 'a: A 08:30, reload 09:30, P+ 10:00, P 10:20' plan.csv 10:00
}

@test "a pair that is done was picked up, even if it was on no route" {
    parcel
    lines_to plan.csv vehicle,id,type,status ,P,delivery,done
    replans '(unknown): P+ 08:30, P 08:30' plan.csv 8:30
}

@test "in JSON a job, a pickup and a delivery may share an id" {
    echo '{"vehicles": [{"id": 1, "start_index": 0}], "jobs": [{"id": 7, "location_index": 2}],
        "shipments": [{"pickup": {"id": 7, "location_index": 1}, "delivery": {"id": 7, "location_index": 3}}],
        "matrices": {"car": {"durations": [[0,1,2,3], [1,0,1,2], [2,1,0,1], [3,2,1,0]]}}}' >day.json
    vrp-run solve day.json --rounds 1 --quiet --output old.json --output old.csv --checkpoint old.checkpoint
    local format
    for format in json csv checkpoint; do
        gives '[1,0,1]' '[.stops.kind[.begun[:.vehicles.begun[1]][]], .stops.aboard[.stops.partner[.begun[0]]]]' day.json --start old.$format --now 1.5
    done
}

@test "the option that was served stays its group's" {
    fleet '' a
    stops ,one_of far,30,g A,40,
    lines_to plan.csv vehicle,id a,far a,A
    store plan.csv
    echo 0,near,39,g >>stops.csv
    from_each 'a: far 08:30, A 08:40' 8:35
    lines_to plan.csv vehicle,id a,far a,A a,near
    replans 'a: far 08:30, A 08:40' plan.csv 8:35
    replans 'a: far 08:30, A 08:40, near 08:41' plan.csv 9:00
}

# A takes until 12:10, then comes lunch, and B is at 12:50.
lunch() {
    fleet ,break,break_window a,30,12:00-13:00
    stops ,service,window A,10,240,8:00-8:10 B,20,60,12:50-15:00
    lines_to plan.csv vehicle,id a,A a,B
    store plan.csv
}

@test "a break that was taken stays where it was, and is not taken again" {
    lunch
    replans 'a: A 08:10, break 12:10, B 12:50' old.sol 12:55
    echo 0,C,30,0, >>stops.csv
    from_each 'a: A 08:10, break 12:10, B 12:50, C 14:00' 12:55
    cp new.csv again.csv
    replans 'a: A 08:10, break 12:10, B 12:50, C 14:00' again.csv 13:30
    lines_to plan.csv vehicle,type,id,arrival,departure a,,A,8:10,11:40 a,break,,11:45,12:15 a,,B,12:20,
    replans 'a: A 08:10, break 11:45, B 12:20, C 14:00' plan.csv 12:55
}

@test "a break that was not taken is not put in the past" {
    lunch
    lines_to plan.csv vehicle,type,id,arrival,departure a,,A,8:10,12:10 a,,B,12:50,
    echo 0,C,30,0, >>stops.csv
    replans 'a: A 08:10, B 12:50, break 13:50, C 14:30' plan.csv 13:10
    contains "$(<notes)" 'vehicle a has missed a break'
    # A delay that is typed in moves it on.
    lines_to plan.csv vehicle,type,id,arrival,departure a,,A,8:10,12:45 a,break,,12:10,12:40 a,,B,12:50,13:50
    replans 'a: A 08:10, break 12:45, B 13:25, C 14:35' plan.csv 12:42
}

@test "the driving since the last break counts" {
    fleet ,break,break_after_driving,end a,30,1,open
    stops ,service A,100,10
    lines_to plan.csv vehicle,type,id,trip_start,arrival,departure a,break,,,8:50,9:20 a,,A,8:00,10:10,10:20
    echo 0,B,130,0 >>stops.csv
    replans 'a: break 08:50, A 10:10, break 10:30, B 11:20' plan.csv 10:15
}

@test "a reload keeps its site, also one that was shut by then" {
    lines_to sites.csv id,x,y,service,window near,20,0,10, far,30,0,10,8:00-8:30
    fleet ,capacity,trips,reload_at a,1,3,any
    stops ,demand A,10,1 B,40,1
    lines_to plan.csv vehicle,trip,type,id a,1,,A a,2,reload,far a,2,,B
    store plan.csv
    grep -qx 'Route #1: 1 -2 2' old.sol
    from_each 'a: A 08:10, far 08:30, B 08:50' 8:15
    replans 'a: A 08:10, far 08:30, B 08:50' old.sol 8:15
    lines_to plan.csv vehicle,trip,type,id,arrival a,1,,A,8:10 a,2,reload,far,8:45 a,2,,B,
    replans 'a: A 08:10, far 08:45, B 09:05' plan.csv 8:50
}

@test "the stop after a site keeps its window, since the van has not set out for it" {
    lines_to sites.csv id,x,y,service hub,30,0,10
    fleet ,capacity,trips,reload_at a,1,3,any
    stops ,demand,window A,10,1, B,40,1,8:00-8:50 C,35,1,
    lines_to plan.csv vehicle,trip,type,id,arrival a,1,,A,8:10 a,2,reload,hub,8:45 a,2,,B,
    replans 'a: A 08:10, hub 08:45, C 09:00; no B' plan.csv 8:20
}

@test "a lorry makes another trip from the tip, but not once it has left there for home" {
    lines_to sites.csv id,x,y,service tip,30,0,10
    fleet ,capacity,trips,reload_at,unload_last a,1,3,tip,yes
    stops ,pickup A,10,1
    lines_to plan.csv vehicle,id a,A
    store plan.csv
    echo 0,B,35,1 >>stops.csv
    from_each 'a: A 08:10, tip 08:30, B 08:45, tip 08:50' 8:20
    from_each 'a: A 08:10, tip 08:30; no B' 8:50
}

week() {
    fleet '' a
    stops ,date A,10,2031-03-03 U,20, B,30,2031-03-04 C,40,2031-03-05
    lines_to plan.csv vehicle,date,id a,2031-03-03,A a,2031-03-03,U a,4/3/2031,B a,03/05/2031,C
    store plan.csv
}

@test "earlier days are over, and later ones are free" {
    week
    printf '0,%s\n' N,45, late,5,2031-03-03 >>stops.csv
    from_each 'a 03-03: A 08:10, U 08:20; a 03-04: B 08:30; a 03-05: C 08:40, N 08:45; no late' '2031-03-04 08:45'
    refused 'must say which day, as in "2031-03-03 10:30"' vrp-import stops.csv --fleet fleet.csv --start old.csv --now 9:00
    lines_to plan.csv vehicle,id a,A
    refused 'line 2: the route needs a date' vrp-import stops.csv --fleet fleet.csv --start plan.csv
}

@test "a day may be taken off the list" {
    week
    sed -i /,A,/d stops.csv
    from_each 'a 03-04: B 08:30; a 03-05: C 08:40; a (2031-03-03) 03-04: U 00:00' '2031-03-04 08:45'
}

@test "a stop may be pinned to a van that has left the fleet once it is served" {
    fleet '' a b
    stops ,vehicle A,10,a B,20,
    lines_to plan.csv vehicle,id a,A a,B
    store plan.csv
    fleet '' b
    from_each 'b: B 08:35; a: A 08:10' 8:15
    refused 'stop A is not served yet, and the fleet has no vehicle "a"' \
        vrp-import stops.csv --fleet fleet.csv --start old.csv --now 8:05
}

@test "a checkpoint is frozen as the plan that was written, which the last stage had turned round" {
    fleet '' a
    stops ,window 'X,10,8:00-8:10;10:30-11:00' Y,-10,10:00-10:10
    lines_to plan.csv vehicle,id a,X a,Y
    vrp-run solve stops.csv --fleet fleet.csv --start plan.csv --rounds 0 --quiet --checkpoint old.checkpoint \
        --output old.csv --output old.json
    contains "$(vrp-export --quiet --output -.sol <old.checkpoint)" 'Route #1: 1 2'
    from_each 'a: Y 10:10, X 10:30' 10:15
}
