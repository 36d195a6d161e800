#!/usr/bin/env bats
# Pairs, groups, backhauls and reload depots in VRPLIB and Li & Lim files.
load helpers
load import

# vrplib LINE...: five nodes, 10 apart on a line, in day.vrp.
vrplib() {
    lines_to day.vrp 'DIMENSION : 5' NODE_COORD_SECTION '1 0 0' '2 10 0' '3 20 0' '4 30 0' '5 40 0' "$@" EOF
}

# li_lim: 1 goes to 3, and 2 to 4. They do not fit together.
li_lim() {
    lines_to day.txt '2 10 1' '0 0 0 0 0 900 0 0 0' '1 10 0 6 0 900 5 0 3' '2 20 0 7 0 900 5 0 4' \
        '3 30 0 -6 0 900 5 1 0' '4 40 0 -7 0 900 5 2 0'
}

# verdict FILE ROUTE: the route's cost, or the rules that it breaks.
verdict() {
    lines_to plan.sol "Route #1: $2"
    vrp-import "$1" --start plan.sol | vrp-export --output -.json |
        jq -r '[.routes[].violations[]?.cause] as $all | if $all == [] then .summary.cost else $all | join(" ") end'
}

@test "a Li & Lim file has pairs, and its plans have its own node numbers" {
    li_lim
    [ "$(verdict day.txt '1 3 2 4')" = 100 ]
    [ "$(verdict day.txt '1 2 3 4')" = load ]
    contains "$(verdict day.txt '3 1 2 4')" precedence
    contains "$(vrp-import day.txt --start plan.sol | vrp-export --output -.sol)" 'Route #1: 3 1 2 4'
}

@test "siblings that disagree are refused with their line" {
    li_lim && sed -i 's/5 2 0$/5 1 0/' day.txt && refused 'line 4: 2 and 4 must name each other' vrp-import day.txt
    li_lim && sed -i 's/ -7 / -5 /' day.txt && refused 'line 4: 2 and 4 must name each other' vrp-import day.txt
    li_lim && sed -i '$d' day.txt && refused 'line 4: CUSTOMER: there is no customer 4' vrp-import day.txt
    li_lim && sed -i 's/ 6 / -6 /' day.txt && refused 'line 3: a demand is negative at a delivery' vrp-import day.txt
    li_lim && sed -i 's/5 2 0$/5/' day.txt && refused 'line 6: a CUSTOMER line needs 9 numbers' vrp-import day.txt
}

@test "PICKUP_AND_DELIVERY_SECTION has siblings, or amounts in a VRPSPD" {
    local rows=(PICKUP_AND_DELIVERY_SECTION '1 0 0 900 0 0 0' '2 6 0 900 5 0 4' '3 7 0 900 5 0 5' '4 -6 0 60 5 2 0'
        '5 -7 0 900 5 3 0')
    vrplib 'TYPE : PDPTW' 'CAPACITY : 10' "${rows[@]}"
    [ "$(verdict day.vrp '1 3 2 4')" = 100 ]
    [ "$(verdict day.vrp '1 2 3 4')" = load ]
    [ "$(verdict day.vrp '2 4 1 3')" = delay ]
    vrplib 'TYPE : VRPSPD' 'CAPACITY : 10' "${rows[@]}"
    [ "$(verdict day.vrp '1 2 3 4')" = 80 ]
    [ "$(verdict day.vrp '3 4 1 2')" = load ]
    vrplib 'TYPE : PDTSP' PICKUP_AND_DELIVERY_SECTION {1,2,3}' 0 0 0 0 0 0' '4 0 0 0 0 5 0' '5 0 0 0 0 0 4'
    [ "$(verdict day.vrp '1 2 4 3')" = 80 ]
    [ "$(verdict day.vrp '1 2 3 4')" = precedence ]
    vrplib 'SERVICE_TIME : 3' "${rows[@]}" && refused 'and SERVICE_TIME say the same thing' vrp-import day.vrp
    vrplib 'TYPE : PDP' && refused 'needs a PICKUP_AND_DELIVERY_SECTION' vrp-import day.vrp
}

@test "one stop of a group is served, and the others are not unplanned" {
    vrplib 'TYPE : GVRP' MUTUALLY_EXCLUSIVE_GROUP_SECTION '1 2 5' '2 3 4'
    [ "$(verdict day.vrp '1 2')" = 40 ]
    [ "$(vrp-import day.vrp --start plan.sol | vrp-export --output -.sol)" = $'Route #1: 1 2\nCost 40' ]
    vrplib MUTUALLY_EXCLUSIVE_GROUP_SECTION '1 2 5' '2 3 5' && refused '5 is in two groups' vrp-import day.vrp
    vrplib MUTUALLY_EXCLUSIVE_GROUP_SECTION '1 1 5' && refused 'there is no customer 1' vrp-import day.vrp
    vrplib 'TYPE : GVRP' && refused 'needs a MUTUALLY_EXCLUSIVE_GROUP_SECTION' vrp-import day.vrp
}

@test "a route of a VRPB delivers something, and then collects" {
    vrplib 'TYPE : VRPB' 'CAPACITY : 9' DEMAND_SECTION {1,2,3}' 0' {4,5}' 1' BACKHAUL_SECTION {1,4,5}' 0' {2,3}' 1'
    [ "$(verdict day.vrp '3 4 2 1')" = 80 ]
    [ "$(verdict day.vrp '3 2 4 1')" = deliveries_first ]
    [ "$(verdict day.vrp '1 2')" = deliveries_first ]
}

@test "a vehicle reloads at any depot that is listed for it, while that is open" {
    local day=('VEHICLES : 2' 'CAPACITY : 1' DEMAND_SECTION {1,5}' 0' {2,3,4}' 1' DEPOT_SECTION 1 5
        VEHICLES_RELOAD_DEPOT_SECTION)
    vrplib "${day[@]}" '1 1 5' '2 5'
    [ "$(verdict day.vrp '1 0 2 4 3')" = 100 ]
    contains "$(vrp-import day.vrp --start plan.sol | vrp-export --output -.sol)" 'Route #1: 1 0 2 4 3'
    vrplib "${day[@]}" '1 1' '2 1 5'
    [ "$(verdict day.vrp '1 0 2 4 3')" = reload_at ]
    vrplib "${day[@]}" '1 1 5' TIME_WINDOW_SECTION {1,2,3,4}' 0 900' '5 0 50'
    [ "$(verdict day.vrp '3 4 2 0 1')" = 100 ]
    contains "$(verdict day.vrp '1 0 2 4 3' 2>&1)" 'vehicle 1 is 10 late'
}
