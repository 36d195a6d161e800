#!/usr/bin/env bats
# CSV input and OSRM tables.
load helpers
load import
load sheets

@test "every column of a stop arrives in seconds and metres" {
    fleet id,x,y,count,capacity_kg,capacity_m3 van,0,0,2,100,3 bike,0,0,1,10,
    stops id,x,y,demand_kg,pickup_m3,service,window_start,window_end,window2_start,window2_end,release,late_cost_per_hour,unmet_skill_cost,unplanned_cost,skills,vehicle,priority,Note \
        'A,3,4,7,0.5,1.5,14:00,15:00,08:00,09:00,07:30,36,5,9,"Cold, lift",VAN,3,ring twice' B,1,1,,,,,,,,,,,,cold,van-2,,
    reads '[["kg","m3"],[7,0,0,0],[0,0.5,0,0],[28800,50400],[32400,54000]]' '[.loads, .deliveries, .pickups, .windows[]]'
    reads '[[90,0],[27000,0],[0.01,"inf"],[5,"inf"],[9,"inf"],[3,0],[0,2,1,1]]' \
        '.stops | [.service, .release, .late_cost, .skill_cost, .unplanned_cost, .priority, .pin]'
    reads '[["cold","lift"],[0,1,0],["Note"],["ring twice",""],1000]' '[.skill_names, .skills, .columns, .cells, .stretch]'
}

@test "every column of the fleet arrives, and the defaults" {
    stops id,x,y,demand A,3,4,1
    fleet id,x,y,count,end,capacity,overload_cost,speed,shift_start,shift_end,max_hours,max_km,max_stops,trips,reload,fixed_cost,cost_per_km,cost_per_km_co2,cost_per_hour,wait_cost_per_hour,overtime_cost_per_hour \
        van,0,0,2,Any,10,4,36,08:00,17:00,7.5,200,30,2,15,50,2,0.5,36,72,360 bike,1,1 cart,2,2,0,open
    reads '[["van-1","van-2","bike"],[-2,1,-1],[0.1,0.09,0.09]]' '[.vehicles.id, .types.end, .types.pace]'
    reads '[28800,61200,27000,200000,30,2,900,10,4,0.0005]' '.types | [.shift_start, .shift_end, .max_duration,
        .max_distance, .max_stops, .max_trips, .reload_time, .capacity, .overload_cost, .extra_rates] | map(.[0])'
    reads '[50,0.002,0,1,0,0.01,0.02,0.1,0,0.001,0,1,0,0,0,"inf"]' '.types.rates[:16]'
}

@test "a sheet gives the same problem however it was saved" {
    fleet id,lat,lon,capacity_kg van,52,5,2000
    stops id,lat,lon,demand_kg,service,window_start,window_end Café,52.125,5.25,1200.5,5,08:30,13:00
    local clean sheet same='del(.separator, .decimal, .warnings, .first_day)'
    clean=$(imported "$same" "${SHEETS[@]}")
    for sheet in \
        '\xef\xbb\xbfMonday;;\r\n;;\r\nName;Latitude;Lng;Weight (kg);Service time (s);Time from;Time to\r\nCafé;52,125;5,25;1.200,5;300;8h30;13:00:00\r\n;;\r\n' \
        'WindowEnd\tWindowStart\tService\tDemandKg\tLON\tLAT\tID\r1 PM\t8:30 a.m.\t0:05:00\t1 200.5 kg\t5.25\t52.125\tCafe\xcc\x81' \
        'sep=,\n"id", "lat", "lon", "demand kg", "service", "time window",\n\n" Café ",52.125°,5.25,"1,200.5",5 min,08:30 - 13:00,\nTotal,,,1200.5,5\n' \
        'id|lat|lon|demand_kg|service|window_start|window_end\nCafé|５２.125|525e-2|1200.5|5.0|2031-03-04T08:30|2031-03-04 13:00'; do
        printf '%b' "$sheet" >stops.csv
        reads "$clean" "$same"
    done
}

@test "1,234 is read by the sheet's other numbers, or refused" {
    stops 'id;x;y' 'A;1,234;2,5'
    reads 1.234 '.places.x[1]'
    stops 'id;x;y' 'A;1.234;2,5'
    reads 1234 '.places.x[1]'
    stops id,x,y 'A,"1,234",2.5'
    reads 1234 '.places.x[1]'
    stops id,x,y 'A,"1,234",2'
    fails 'line 2: x: "1,234" could be 1234 or a decimal'
    fleet id,lat,lon,capacity van,52,5,2000
    stops 'id;lat;lon;demand' 'A;52.1;5.125;1.234'
    fails 'demand: "1.234" could be 1234'
}

@test "a bad cell is refused with its file, line and column" {
    local cell
    for cell in NaN inf 1e999 -1 0x10 1.2.3 12,34,5 '5 kg' 5:00 '#REF!'; do
        stops id,x,y,note,service 'A,1,1,"two' 'lines",1' "B,1,1,,\"$cell\""
        fails "stops.csv: line 4: service: \"$cell\""
    done
    for cell in 8 8.30 0830 8:60 13:00pm 08:00Z 08:00+01:00; do
        stops id,x,y,release "A,1,1,$cell"
        fails "line 2: release: \"$cell\" is not a clock time"
    done
    stops id,x,y,priority A,1,1,101 && fails 'priority: "101" is not a whole number from 0 to 100'
    stops id,x,y A,1,1 A,2,2 && fails 'line 3: id: "A" is repeated'
    stops id,x,y,vehicle A,1,1,lorry && fails 'line 2: vehicle: the fleet has no vehicle "lorry"'
    stops id,x,y && fleet id,x,y,count van,0,0,2 van-2,0,0,1 && fails 'fleet.csv: line 3: id: the id "van-2" is repeated'
    fleet id,x,y,speed van,0,0,0 && fails 'speed: "0" must be above 0'
}

@test "quotes and separators cannot swallow or shift cells" {
    stops id,x,y,note 'A,1,1,12" pipe' 'B,2,2,"say ""hi"", twice"'
    reads '["12\" pipe","say \"hi\", twice"]' .cells
    stops id,x,y,note 'A,1,1,"open' B,2,2, 'C,3,3,"shut"' && fails 'line 2: a cell'"'"'s opening quote'
    stops id,x,y,note A,1,1, 'B,1,1,"open' C,2,2, && fails 'line 3: a cell'"'"'s opening quote'
    stops id,x,y A,1,5,2 && fails 'line 2: 4 cells under 3 headers'
    printf 'id,x,y\nCaf\xe9,1,1\n' >stops.csv && fails 'line 2: the text is not UTF-8'
    printf '\xff\xfei\0d\0' >stops.csv && fails UTF-16
    printf 'PK\3\4' >stops.csv && fails workbook
}

@test "a row of totals is dropped, and a stop named Total is not" {
    stops '```csv' id,x,y ---,---,--- A,1,1 '```' && reads '["A"]' .stops.id
    stops id,x,y A,1,1 B,2,2 Total,, && reads '["A","B"]' .stops.id
    stops id,x,y A,1,1 B,2,2 Total,3,3 && reads '["A","B","Total"]' .stops.id
    fleet id,lat,lon van,52,5
    stops id,lat,lon A,52,5.1 Subtotal,, B,52,5.2 'Grand total:,104,10.3' && reads '["A","B"]' .stops.id
}

@test "a slip in a header is refused, and other headers are named and carried" {
    stops id,x,y,servce A,1,1,5 && fails 'did you mean "service"'
    reads '["servce"]' .columns --column servce=ignore
    reads '[300]' .stops.service --column Servce=service
    fails 'neither file has that header' --column servce=ignore --column minutes=service
    fails 'no such column of ours' --column servce=sirvice
    stops id,x,y,pikup_kg A,1,1,5 && fails 'did you mean "pickup_kg"'
    stops id,x,y,window2_strat A,1,1,08:00 && fails 'did you mean "window_start_2"'
    stops id,x,y,X A,1,1,5 && fails 'mean the same'
    stops name,id,x,y,service,services Ann,A,1,1,5,6
    reads '[["A"],["name","services"]]' '[.stops.id, .columns]'
    fleet id,x,y,max_distance van,0,0,5 && fails 'needs its unit'
}

@test "a load needs its counterpart" {
    stops id,x,y,demand_kg A,1,1,5 && fails 'stops.csv: line 1: "demand_kg" needs a column capacity_kg'
    stops id,x,y A,1,1 && fleet id,x,y,capacity van,0,0,5 && fails '"capacity" needs a column demand'
    stops id,x,y,weight,volume A,1,1,5,2 && fleet id,x,y,capacity_volume,max_weight van,0,0,3,7
    reads '[["","volume"],[5,2],[7,3]]' '[.loads, .deliveries, .types.capacity[:2]]'
}

@test "a shift may cross midnight, and its stops' times follow" {
    fleet id,x,y,shift_start,shift_end van,0,0,22:00,06:00
    stops id,x,y,window_start,window_end A,1,1,23:00,01:00 B,1,1,02:00,03:00 C,1,1,,00:00 D,1,1,25:00,
    reads '[[30],[23,26,0,25],[25,27,24,"inf"]]' '[.types.shift_end, .windows[]] | map(map(numbers /= 3600))'
    fleet id,x,y,shift_start,shift_end van,0,0,9:00,5:00 && fails 'shift_end: "5:00" ends before the start'
    fleet id,x,y van,0,0
    stops id,x,y,window,window2 A,1,1,08:00-09:00,00:00-00:00 && reads '[[28800],[32400]]' '[.windows[]]'
}

@test "swapped latitudes and longitudes get a warning, and sound ones none" {
    fleet id,lat,lon van,52.1,5.1
    stops id,lat,lon A,52.2,5.2 B,5.3,52.3
    contains "$(vrp-import "${SHEETS[@]}" 2>&1 >records)" 'look swapped for 1 of the 2 stops, such as "B"'
    fleet id,lat,lon van,-74,40.7 && stops id,lat,lon A,-74.1,40.8
    contains "$(vrp-import "${SHEETS[@]}" 2>&1 >records)" 'look swapped for the depot'
    stops id,lat,lon A,-122.4,37.8 && fails 'are latitude and longitude swapped?'
    fleet id,lat,lon van,52.1,5.1 && stops id,lat,lon A,0,0.0 && reads '[1]' .stops.bad_position
    local place
    fleet id,lat,lon van,-47.1,-22.9 && stops id,lat,lon A,-47.05,-22.93 && says swapped # Campinas
    fleet id,lat,lon van,-3.7,48.4 && stops id,lat,lon A,-3.8,48.5 && says swapped       # Brittany
    for place in 52.1,5.1 40.7,-74 -33.9,151.2 1.3,103.8 28.6,77.2 -1.3,36.8 69.6,18.9 -4.62,55.45 4.17,73.51 21.3,-157.9 55.3,3; do
        fleet id,lat,lon "van,$place" && stops id,lat,lon "A,$place"
        [ -z "$(vrp-import "${SHEETS[@]}" 2>&1 >records)" ]
    done
}

@test "an OSRM table replaces the speed, and is checked against the rows" {
    local table=$TESTDATA/formats/table.json
    fleet id,lat,lon,count,speed van,52.1,5.1,3,10
    stops id,lat,lon A,52.1,5.11 B,52.1,5.12
    reads '[[1,1],[0,1005,2000,1100,0,4294967295,2100,1500,0],null]' '[.matrices.decimals, .chunks[1], .types.pace]' --matrix "$table"
    stops id,lat,lon B,52.1,5.12 A,52.1,5.11 && fails 'm from stop "B"' --matrix "$table"
    stops id,lat,lon A,52.1,5.11 && fails 'durations: 3 places, but' --matrix "$table"
    echo '{"code": "TooBig", "message": "Too many"}' >table.json && fails 'TooBig: Too many' --matrix table.json
}

@test "degenerate sheets are read" {
    stops id,x,y && reads 0 .size
    fleet id,x,y && reads '[]' .vehicles.type
    fleet id,x,y van,0,0 && reads '["van-1","van-2"]' .vehicles.id --vehicles 2
    fleet id,x,y,count van,0,0,3 && fails 'states 3 vehicles' --vehicles 2
    refused 'needs --fleet' vrp-import stops.csv
    fleet id,x,y,count,speed van,0,0,3,30 && refused 'looks like a fleet' vrp-import fleet.csv --fleet stops.csv
    fleet id,lat,lon van,-16.8,179.99 && stops id,lat,lon A,-16.8,-179.99
    lines_to plan.sol 'Route #1: 1'
    near "$(vrp-import "${SHEETS[@]}" --start plan.sol | vc-eval | vrp-dump | jq '.cost | values')" '2 * 1.3 * 2.129'
}

@test "sheets past a limit are refused quickly, in little memory" {
    { echo id,x,y && seq -f '%.0f,1,1' 1000001; } >stops.csv
    refused 'limit of 1000000 rows' limited vrp-import "${SHEETS[@]}"
    truncate -s 5G stops.csv
    refused 'larger than the limit' limited vrp-import "${SHEETS[@]}"
    truncate -s 600M stops.txt
    refused 'larger than the limit' limited vrp-import stops.txt --fleet fleet.csv
    stops "id,x,y,$(seq -s, 1000)"
    refused 'limit of 1000 columns' limited vrp-import "${SHEETS[@]}"
    stops id,x,y && fleet id,x,y,count van,0,0,2000000000
    refused 'from 0 to 1000000' limited vrp-import "${SHEETS[@]}"
}

@test "degenerate days are solved" {
    solves() { vrp-run solve "${SHEETS[@]}" --rounds 2 --quiet --output plan.json && [ "$(jq -c "$2" plan.json)" = "$1" ]; }
    local result='[.summary.cost, (.unassigned | length)]'
    solves '[10,0]' "$result"
    stops id,x,y && solves '[0,0]' "$result"
    stops id,x,y,demand A,3,4,0 B,3,4,0 C,3,4,0 && fleet id,x,y,capacity van,0,0,0 && solves '[10,0]' "$result"
    fleet id,x,y,capacity van,3,4,0 && solves '[0,0]' "$result"
    fleet id,x,y,capacity,count van,0,0,1,0 && solves '[0,3]' "$result"
    fleet id,x,y,capacity && solves '[0,3]' "$result"
    stops id,x,y,window A,3,4,01:00-02:00 && fleet id,x,y,shift van,0,0,22:00-06:00 && solves '[10,0]' "$result"
}

@test "waiting costs what 15 km an hour do, unless the fleet prices time" {
    local waiting='[.default_wait_cost, (.types.rates[6] * 3600 | round)]'
    stops id,x,y,window A,3,4,8-12
    fleet id,x,y,cost_per_km van,0,0,2 && reads '[true,30]' "$waiting"
    fleet id,x,y,cost_per_hour van,0,0,20 && reads '[false,0]' "$waiting"
    fleet id,x,y,wait_cost_per_hour van,0,0, && reads '[false,0]' "$waiting"
}

@test "priced overtime ends after two hours, or after max_overtime" {
    fleet id,x,y,overtime_cost_per_hour,max_overtime a,0,0,30, b,0,0,30,45 c,0,0,30,1h30
    reads '[7200,2700,5400]' .types.max_overtime
}

@test "only a window moves to tomorrow, only into a shift across midnight, and its release with it" {
    stops id,x,y,window,release A,1,1,02:00-03:00,01:00 B,1,1,08:00-12:00,05:00 C,1,1,,01:00 D,1,1,02:00-03:00,21:00
    fleet id,x,y,shift day,0,0,06:00-14:00 night,0,0,22:00-06:00
    reads '[[26,27],[8,12],[26,27]]' "$HOURS"
    reads '[25,5,1,21]' '.stops.release | map(. / 3600)'
    says '2 windows are taken for the next day'
    fleet id,x,y,shift monday,0,0,10:00-17:00 tuesday,0,0,25:00-41:00 && reads '[[2,3],[8,12],[2,3]]' "$HOURS"
    fleet id,x,y,shift_start,max_hours van,0,0,22:00,8 && reads '[[2,3],[8,12],[2,3]]' "$HOURS"
    fleet id,x,y,shift early,0,0,02:30-10:00 night,0,0,22:00-06:00 && reads '[[2,3],[8,12],[2,3]]' "$HOURS"
}

@test "skills split at spaces only if no cell of either file lists them otherwise" {
    stops id,x,y,skills 'A,1,1,Gas  Level 2'
    fleet id,x,y,skills 'van,0,0,gas level 1' && reads '["gas","level","1","2"]' .skill_names
    fleet id,x,y,skills 'van,0,0,Gas Level 1 | Electric' && reads '["gas level 1","electric","gas level 2"]' .skill_names
}

@test "a position that is empty, 0, 0 or a continent away is marked, and the day is read" {
    stops id,lat,lon A,52.2,5.2 B,, C,52.2, D,0,0 E,43.1,-75.2 'F,#N/A,#N/A' G,45,5
    fleet id,lat,lon van,52.1,5.1 && reads '[0,1,1,1,1,1,0]' .stops.bad_position
    fleet id,lat,lon,shift van,52.1,5.1,8-17 && reads '[0,1,1,1,0,1,0]' .stops.bad_position
    fleet id,lat,lon van,52.1,5.1 us,43,-75 && reads '[0,1,1,1,0,1,0]' .stops.bad_position
    fleet id,lat,lon van,, && fails "fleet.csv: line 2: the depot's position is empty"
    fleet id,lat,lon van,0,0 && fails 'the depot is at latitude 0, longitude 0'
    echo '{"vehicles": [{"id": 1, "start": [5.1, 52.1]}], "jobs": [{"id": 1, "location": [5.2, 52.2]},
        {"id": 2, "location": [0, 0]}, {"id": 3, "location": [-75.2, 43.1]}]}' >day.json
    gives '[0,1,1]' .stops.bad_position day.json
}

@test "x and y that look like degrees are refused, and x_km settles it" {
    fleet id,x,y van,-87.63,41.88 && stops id,x,y A,-87.91,41.97 B,0,0 && fails '--column x=lon'
    reads '"globe"' .geometry --column x=lon --column y=lat
    stops id,x_km,y_km A,-87.91,41.97 && reads '"euclid"' .geometry
    fleet id,x,y van,40,50 && stops id,x,y A,45,68 B,42,52 && reads '"euclid"' .geometry
    fleet id,x,y van,25.31,20.77 && stops id,x,y A,3.14,45.92 B,48.27,6.55 && reads '"euclid"' .geometry
}

@test "a position may be one cell, and degrees may have minutes and a hemisphere" {
    fleet id,lat,lon van,-33.5,-70.25
    local cell
    for cell in '-33.5, -70.25' '-33.5,-70.25' '(-33.5 -70.25)' '-33,5; -70,25' '-33,5, -70,25' 'POINT (-70.25 -33.5)' \
        '33.5 S, 70.25 W' "33°30'00\"\"S 70°15'W"; do
        stops name,Location "A,\"$cell\"" && reads '[-70.25,-33.5]' '[.places.x[1], .places.y[1]]'
    done
    stops id,lat,lon "A,33° 30' S,W 70.25" && reads '[-70.25,-33.5]' '[.places.x[1], .places.y[1]]'
    stops id,coordinates 'A,"-33,5"' && fails 'is not a position'
    stops id,lat,lon,position 'A,-33,-70,7' && reads '["position"]' .columns
}

@test "ranges, durations and priorities are read as people type them" {
    stops id,x,y,window A,1,1,8-12 B,1,1,1-5pm C,1,1,11-1pm D,1,1,9am-5 'E,1,1,8.30 to 12.00' F,1,1,0800-1230 \
        'G,1,1,1:00 – 3:00 PM' H,1,1,10-2am 'I,1,1,8-10; 14-16 Uhr' 'J,1,1,before 12:00' K,1,1,anytime
    reads '[[8,12],[13,17],[11,13],[9,17],[8.5,12],[8,12.5],[13,15],[22,26],[8,10],[14,16],[0,12]]' "$HOURS"
    local cell
    for cell in 2-4 8-12am 480-720 morning 10:00; do
        stops id,x,y,window "A,1,1,$cell" && fails 'is not a clear range'
    done
    stops 'id,x,y,window_start (min),Window end [h]' A,1,1,510,12.5 && reads '[[8.5,12.5]]' "$HOURS"
    stops id,x,y,service A,1,1,1h30 'B,1,1,1 h 5 min' C,1,1,20m D,1,1,1.5h && reads '[5400,3900,1200,5400]' .stops.service
    stops id,x,y,priority A,1,1,High B,1,1,normal C,1,1,LOW D,1,1,7 && reads '[10,1,0,7]' .stops.priority
}

@test "rows are numbered without an id, and the lines of an order add up" {
    stops x,y 1,1 2,2 && fleet x,y 0,0 && reads '[["1","2"],["1"]]' '[.stops.id, .vehicles.id]'
    stops name,x,y Shop,1,1 Shop,2,2 && reads '[["1","2"],["Shop","Shop"]]' '[.stops.id, .cells]'
    fleet id,x,y,capacity van,0,0,9
    stops order,x,y,demand,service,window,skills,item 7,5,0,4,10,8-12,,milk 8,6,0,1,5,9-10,lift,tea \
        7,5.0,0,3,10,08:00-12:00,cold,eggs
    reads '[["7","8"],[7,1],[600,300],["milk; eggs","tea"]]' '[.stops.id, .deliveries, .stops.service, .cells]'
    reads '[[8,12],[9,10]]' "$HOURS"
    reads '[1,1,0,1]' .stops.skills
    says '3 rows are the lines of 2 orders'
    stops order,x,y,demand,window 7,5,0,4,8-12 7,5,0,4,14-18 && fails 'another position or window'
}

@test "one run lists each file's mistakes, up to twenty" {
    stops id,x,y,service,priority,servce2,release A,1,1,long,top,, B,1,1,1,1,,1,1 C,one,1,,,,
    fleet id,x,y,speed van,0,0,fast
    says 'stops.csv: line 2: service' 'stops.csv: line 2: priority' 'stops.csv: line 3: 8 cells' 'stops.csv: line 4: x' \
        'fleet.csv: line 2: speed'
    fleet id,max_km van,9 && stops id,lat,lon A,52,5
    [[ $(stderr_of_import) == *'fleet.csv: line 1: the header needs lat and lon'* && $(stderr_of_import) != *stops.csv* ]]
    fleet id,x,y van,0,0 && { echo id,x,y && seq -f '%.0f,1,far' 50; } >stops.csv
    [ "$(stderr_of_import | grep -c 'is not a number')" = 20 ]
    fails 'more mistakes'
}

@test "--encoding converts both files, and wrong bytes name their line" {
    printf 'id;x;y\nA;1;1\nM\xfcller;2,5;0\n' >stops.csv && printf 'id,x,y\nK\xe4fer,0,0\n' >fleet.csv
    fails 'stops.csv: line 3: the text is not UTF-8' && fails '--encoding'
    reads '["Müller","Käfer"]' '[.stops.id[1], .vehicles.id[0]]' --encoding windows-1252
    fails 'stops.csv: line 3: the text is not ascii' --encoding ascii
    fails 'no such encoding' --encoding klingon
    printf 'id\tx\ty\nZoë\t1\t1\n' | iconv -f utf-8 -t utf-16 >stops.csv && printf '\xef\xbb\xbfid,x,y\nvan,0,0\n' >fleet.csv
    reads '["Zoë"]' .stops.id --encoding utf-16
}

@test "--leave early reaches the problem" {
    reads false .leave_early && reads true .leave_early --leave early
    vrp-run solve "${SHEETS[@]}" --leave early --encoding latin1 --rounds 0 --quiet --output plan.json
}

@test "the plan comes back with the input's separator and decimal mark, and opens again" {
    fleet 'id;x;y;capacity' 'van;0;0;9'
    stops 'id;x;y;demand;window;note' 'A;-1,5;2;2,5;8-9 & 14-16;a,b' 'B;3;4;1;10-11;-0,5'
    lines_to plan.csv vehicle,id van,B van,A
    vrp-import "${SHEETS[@]}" --start plan.csv | vrp-export --output plan.csv
    contains "$(cat plan.csv)" ';note;window_start;window_end;demand;' ';-1,5;2;;"a,b";14:00:00;16:00:00;2,5;1' ';"-0,5";'
    vrp-import "${SHEETS[@]}" --start plan.csv | vrp-export --output again.csv
    cmp plan.csv again.csv
    stops id,x,y,demand 'A,"1,5",2,1' B,3,4,1
    vrp-import "${SHEETS[@]}" --start plan.csv | vrp-export --output plan.csv
    contains "$(cat plan.csv)" ',"1,5",2,,1,1'
}
