#!/usr/bin/env bats
# The columns for pairs, groups, breaks and sites, and their rows in plan.csv. See days.bats for dates.
# shellcheck disable=SC2016
load helpers
load import
load sheets

sites() { lines_to sites.csv "$@"; }
solve() { vrp-run solve "${SHEETS[@]}" --rounds 3 --quiet --output plan.csv "$@"; }
BREAKS='[.breaks.duration, (.windows | .open, .close)] | transpose | map([.[0] / 60, .[1] / 3600, .[2] / 3600])'

@test "deliveries_first is yes or no" {
    fleet 'id,x,y,Deliveries first' a,0,0,Yes b,0,0,no c,0,0,
    reads '[1,0,0]' '.types.deliveries_first'
    fleet id,x,y,deliveries_first a,0,0,perhaps
    fails 'fleet.csv: line 2: deliveries_first: "perhaps" is not yes or no'
}

@test "a cancelled row counts as deleted" {
    stops id,x,y,Status A,1,2,open B,3,4,Cancelled C,?,?,canceled D,5,6,
    reads '[["A","D"],[0,1,5]]' '[.stops.id, .places.x]'
    says 'stops.csv: 2 cancelled rows are left out'
}

@test "a row with a pickup is two stops, whose priority and prices count once" {
    fleet id,x,y,capacity,skills van,0,0,9,cold
    stops id,pickup_x,pickup_y,pickup_window,pickup_service,pickup_setup,x,y,window,service,setup,demand,max_ride,priority,unplanned_cost,skills,unmet_skill_cost,vehicle,note \
        A,1,2,8-9,3,1,3,4,10-11,5,2,7,45,10,99,cold,20,van,hi B,,,,3,,5,6,,,,1,,,,,,,
    reads '[["A","A","B"],[1,2,0],[1,0,-1],[0,1,3,5],[180,300,0],[60,120,0]]' \
        '[.stops.id, .stops.kind, .stops.partner, .places.x, .stops.service, .stops.setup]'
    reads '[[0,7,1],[7,0,0],["hi","hi",""]]' '[.deliveries, .pickups, .cells]'
    reads '[["inf",2700,"inf"],[10,0,0],[99,0,"inf"],[20,0,"inf"],[0,1,0,1,0,0]]' \
        '.stops | [.max_ride, .priority, .unplanned_cost, .skill_cost, .pin]'
    reads '[[8,9],[10,11]]' ". as \$p | $HOURS | [.[\$p.stops.windows[0, 2]]]"
}

@test "a pickup is known by other headers, and an origin that all rows share is the depot" {
    fleet id,lat,lon van,52,5
    local headers
    for headers in 'Pick-up Latitude,Pick-up Longitude,Drop-off Latitude,Drop-off Longitude' \
        from_lat,from_lng,to_lat,to_lng origin_lat,origin_lon,dest_lat,dest_lon; do
        stops "id,$headers,pickup_phone" A,52.1,5.1,52.2,5.2,5550101 B,52.3,5.3,52.4,5.4,5550102
        reads '[[52,52.1,52.2,52.3,52.4],["pickup_phone"]]' '[.places.y, .columns]'
    done
    stops id,'Pickup location',Position,'Pickup time' 'A,"52.1, 5.1","52.2, 5.2",9-10'
    reads '[[52,52.1,52.2],[32400]]' '[.places.y, .windows.open]'
    stops id,collection_lat,collection_lon A,52.1,5.1 && reads '[52,52.1]' .places.y
    stops id,origin_lat,origin_lon,lat,lon A,52,5,52.1,5.1 B,52,5,52.2,5.2
    reads '[["A","B"],["origin_lat","origin_lon"]]' '[.stops.id, .columns]'
}

@test "the lines of an order share one pickup" {
    fleet id,x,y,capacity van,0,0,9
    stops id,pickup_x,pickup_y,x,y,demand,max_ride A,1,1,2,2,3,50 A,1,1,2,2,4,40
    reads '[[0,7],[7,0],["inf",2400]]' '[.deliveries, .pickups, .stops.max_ride]'
    says '2 rows are the lines of 1 order,'
    stops id,pickup_x,pickup_y,x,y,demand A,1,1,2,2,3 A,1,5,2,2,4 && fails 'line 3: id: "A" is repeated, with another position'
    stops id,pickup_x,pickup_y,x,y,demand A,1,1,2,2,3 A,,,2,2,4 && fails 'line 3: id: "A" is repeated'
}

@test "no rule of a pickup is lost for want of its position" {
    stops id,x,y,pickup_window A,1,1,8-9 && fails '"pickup_window" needs the pickup'"'"'s position as pickup_x and pickup_y'
    stops id,x,y,pickup_x A,1,1,8 && fails '"pickup_x" needs the pickup'
    stops id,x,y,pickup_lat,pickup_lon A,1,1,52,5 && fails '"pickup_lat" needs the pickup'
    stops id,x,y,pickup_x,pickup_y,pickup_window,max_ride A,1,1,,,8-9, B,1,1,,,,30
    fails 'line 2: pickup_window: "8-9" is for a pickup' && fails 'line 3: max_ride: "30" counts from a pickup'
    stops id,x,y,pickup_x,pickup_y,release A,1,1,2,2,09:00 && fails 'release: "09:00" is for goods at the depot'
    stops id,x,y,pickup_x,pickup_y A,1,1,2, B,1,1,n/a,n/a && reads '[1,0,1,0]' .stops.bad_position
    solve
    [ "$(grep -c ',position: \|"position: ' plan.csv)" = 4 ]
    fleet id,x,y,capacity van,0,0,9
    stops id,x,y,pickup_x,pickup_y,pickup A,1,1,2,2,5 && fails 'pickup: "5" goes back to the depot'
}

@test "pickups and sites may have addresses" {
    local map=(--map "$TESTDATA/demo/town.osm")
    fleet id,address,end 'van,1 Brewery Street,yard'
    sites id,address 'yard,9 Market Street'
    stops id,pickup_address,address 'A,8 Larch Street,22 Maple Avenue'
    solve --sites sites.csv "${map[@]}" --table table.json
    [ "$(cut -d, -f4,5 plan.csv | xargs)" = 'type,id pickup,A delivery,A end,yard' ]
    [ "$(jq -c '[.sources[].location] | unique | length' table.json)" = 4 ]
    sites id,address 'yard,9 No Such Street'
    fleet id,address,reload_at,trips 'van,1 Brewery Street,yard,2'
    refused '9 No Such Street' solve --sites sites.csv "${map[@]}"
    sites id,lat,lon yard,52,5
    refused 'the site "yard" is not on or near the network' solve --sites sites.csv "${map[@]}"
    sites id,address 'yard,9 Market Street'
    fleet id,lat,lon,reload_at,trips van,52,5,yard,2
    stops id,lat,lon A,52,5.1
    refused 'is an address without a position' solve --sites sites.csv
    fleet id,lat,lon van,52,5
    stops id,pickup_street,pickup_number,lat,lon 'A,Larch Street,8,52,5.1'
    refused '"Larch Street 8" is an address without a position' solve
}

@test "a table lists the fleet's rows, the sites, and each pickup before its delivery" {
    fleet id,x,y,end van,0,0,yard
    sites id,x,y yard,0,0
    stops id,pickup_x,pickup_y,x,y A,0,0,0,0
    echo '{"distances": [[0, 9, 1000, 9], [9, 0, 9, 9], [9, 9, 0, 2000], [9, 4000, 9, 0]],
           "durations": [[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 1], [1, 1, 1, 0]]}' >table.json
    solve --sites sites.csv --matrix table.json
    [ "$(cut -d, -f10 plan.csv | xargs)" = 'km 1 3 7' ]
    echo '{"durations": [[0, 1], [1, 0]]}' >table.json
    fails '1 rows and there are 1 sites and 2 stops, with each pickup before' --sites sites.csv --matrix table.json
}

@test "stops with the same one_of are a group" {
    stops id,x,y,pickup_x,pickup_y,'One of' A,1,1,,,Ann B,2,2,3,3,ann C,1,1,,, D,1,1,,,- E,1,1,,,7
    reads '[0,0,0,-1,-1,1]' .stops.group
    stops id,x,y,one_of A,1,1,g A,1,1,h && fails "line 3: one_of: \"h\" is not that of the order's other lines"
    { echo id,x,y,one_of && seq -f %g,1,1,g 101; } >stops.csv
    fails 'line 102: one_of: "g" has more than the limit of 100 stops'
}

@test "breaks are read in the order of the day, and may be skipped" {
    fleet id,x,y,break,break_window,break2,break2_window van,0,0,30,12-13,0:15:00,9:30-10
    reads '[[15,9.5,10],[30,12,13]]' "$BREAKS"
    reads '[1,1]' .breaks.skippable
    fleet 'id,x,y,Lunch (h),Lunch window' van,0,0,0.5,12-1pm && reads '[[30,12,13]]' "$BREAKS"
    fleet id,x,y,break,break_window_start,break_window_end van,0,0,30,12:00,13:00 && reads '[[30,12,13]]' "$BREAKS"
    fleet id,x,y,shift,break,break_window van,0,0,22:00-06:00,30,01:00-02:00 && reads '[[30,25,26]]' "$BREAKS"
    fleet id,x,y,break,break_window a,0,0,0,12-13 b,0,0,, c,0,0,none,- && reads '[]' .breaks.duration
}

@test "a break from a start to an end lies wholly within them" {
    fleet 'id,x,y,Lunch' van,0,0,12:00-12:45 && reads '[[45,12,12]]' "$BREAKS"
    fleet 'id,x,y,Break start,Break end' van,0,0,12:00,12:30 && reads '[[30,12,12]]' "$BREAKS"
    fleet 'id,x,y,Break,Break start,Break end' van,0,0,30,12:00,14:00 && reads '[[30,12,13.5]]' "$BREAKS"
    fleet 'id,x,y,Break,Break start' van,0,0,30,12:00 && reads '[[30,12,12]]' "$BREAKS"
    fleet 'id,x,y,Break,Break start,Break end' van,0,0,45,12:00,12:30 && fails 'leaves less time than the break takes'
}

@test "breaks fall due after hours, and driving has its limit" {
    fleet id,x,y,break,break_after_driving,break_after_work,max_driving_hours a,0,0,45,4h30,6,9 b,0,0,,,,
    reads '[[2700,0],[16200,"inf"],[21600,"inf"],[32400,"inf"]]' \
        '.types | [.rest_time, .rest_after_driving, .rest_after_work, .max_driving]'
    fleet 'id,x,y,Max driving time (min)' a,0,0,90 && reads '[5400]' .types.max_driving
}

@test "half a break is a mistake that says what it lacks" {
    fleet id,x,y,break,break_window,break_after_driving,break2 a,0,0,30,,, b,0,0,,12-13,, c,0,0,,,4.5, d,0,0,45,,270, \
        e,0,0,30,12-13,,15 'f,0,0,30,after 12:00,,'
    says 'line 2: break: "30" does not say when' "line 3: break_window: \"12-13\" needs the break's minutes" \
        "line 4: break_after_driving: \"4.5\" needs the break's minutes" 'line 5: break_after_driving: "270" is not from' \
        'line 6: break2: "15" does not say when; add a window such as 12:00-13:30 under break2_window' \
        'line 7: break_window: "after 12:00" needs both ends'
    fleet id,x,y,break,braek_window a,0,0,30,12-13 && fails 'did you mean "break_window"'
}

@test "sites are where a vehicle reloads, unloads or ends" {
    sites 'Site,x,y,Tipping time,Opening hours' 'North Tip,5,0,10,7-15' yard,6,0,,
    fleet id,x,y,trips,reload_at,unload_last,end 'a,0,0,2,north tip,yes,YARD' 'b,0,0,2,home; yard,,' c,0,0,2,any,,open d,0,0,2,,,
    reads '[["North Tip","yard"],[4,5],[600,0],[25200]]' '[.sites.id, .sites.place, .sites.service, .windows.open]' --sites sites.csv
    reads '[[-1,1,2,3],[1,0,0,0],[5,1,-1,3]]' '.types | [.reload_at, .unload_last, .end]' --sites sites.csv
    reads '[[0],[1],[0,1],[]]' '. as $p | [.types.reload_sites | range(0; 8; 2) as $i | $p.site_lists[.[$i]:.[$i] + .[$i + 1]]]' \
        --sites sites.csv
}

@test "mistakes about sites name the file that has them" {
    fleet id,x,y,reload_at,end van,0,0,tip,yard
    fails 'fleet.csv: line 2: reload_at: "tip" is not home or any, or the id of a site in a file that --sites gives'
    sites id,x,y tip,1,1 && fails 'end: "yard" is not home, any or open, or the id of a site' --sites sites.csv
    sites id,x,y tip,1, TIP,1,1 home,1,1
    fails "sites.csv: line 2: the site's position is empty" --sites sites.csv
    fails 'sites.csv: line 3: id: the id "TIP" is repeated' --sites sites.csv
    fails 'sites.csv: line 4: id: "home" is a word of ours' --sites sites.csv
    sites id,lat,lon tip,52,5 && fails 'sites.csv: line 1: the header needs x and y' --sites sites.csv
    sites Deponie,x,y tip,1,1 yard,2,2 && fails 'the header needs an id' --sites sites.csv
    run -0 reads '["tip","yard"]' .sites.id --sites sites.csv --column Deponie=id
    contains "$output" 'each vehicle makes one trip'
    fleet id,x,y van,0,0
    run -0 reads 2 '.sites.id | length' --sites sites.csv --column Deponie=id
    contains "$output" 'no vehicle uses a site'
}

@test "plan.csv has a row for all that a driver does" {
    sites id,x,y,service tip,10,0,10 yard,20,0,
    stops id,x,y,pickup A,8,0,5 B,12,0,5
    fleet id,x,y,speed,capacity,shift,trips,reload_at,unload_last,end,break,break_after_driving \
        van,0,0,60,5,08:00-17:00,2,tip,yes,yard,30,20min
    solve --sites sites.csv
    diff - <(cut -d, -f1-5,10 plan.csv | grep -v break) <<'END'
vehicle,trip,order,type,id,load
van,1,1,job,A,5
van,2,,reload,tip,0
van,2,2,job,B,5
van,2,,unload,tip,0
van,2,,end,yard,0
END
    stops id,x,y A,15,0
    fleet id,x,y,speed,shift,break,break_after_driving van,0,0,60,08:00-17:00,30,15min
    solve
    grep -x 'van,1,,break,,08:15:00,0,08:45:00,0,15,08:00:00,,,,1' plan.csv
}

@test "without the new rules plan.csv keeps its columns" {
    stops id,x,y,setup,one_of A,1,1,5,g B,2,2,5,g
    solve
    [ "$(head -1 plan.csv)" = vehicle,trip,order,id,arrival,wait,departure,lateness,km,trip_start,x,y,reason,format_version ]
}

@test "--balance and --objective vehicles reach the problem" {
    reads '"vehicles"' .objective --objective vehicles
    reads 0.05 .balance --balance 5
    fails 'cannot go with the objective makespan' --balance 5 --objective makespan
    stops id,x,y A,10,0 B,0,10
    fleet id,x,y,count van,0,0,2
    solve && [ "$(cut -d, -f1 plan.csv | sort -u | wc -l)" = 2 ]
    solve --balance 20 --rounds 20 && [ "$(cut -d, -f1 plan.csv | sort -u | wc -l)" = 3 ]
}

@test "an optional stop that another goal leaves out says so" {
    stops id,x,y,demand,unplanned_cost A,1,0,1, B,2,0,1,100 && fleet id,count,x,y,capacity van,2,0,0,1
    vrp-run solve "${SHEETS[@]}" --rounds 3 --objective vehicles --output plan.csv
    contains "$(<plan.csv)" 'price: it is optional, and it would take one more vehicle'
}
