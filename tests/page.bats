# The plan as a page and as GeoJSON. The day in testdata/page lies across the date line, and its names are markup.
load helpers

export_day() {
    local day=$TESTDATA/page
    vrp-import "$day/stops.csv" --fleet "$day/fleet.csv" --start "$day/plan.csv" | vrp-export --quiet "$@"
}

# The same day as a reader might leave it: the piano is at 0, 0 and flagged, Wairiki has a position of its own beside
# its place, and there is much to remark on.
export_odd_day() {
    local day=$TESTDATA/page
    vrp-import "$day/stops.csv" --fleet "$day/fleet.csv" --start "$day/plan.csv" | vrp-dump | jq -c '
        if .type == "problem" then
            .stops.place.i32[4] as $piano | .places.x.f64[$piano] = 0 | .places.y.f64[$piano] = 0
            | .stops += {bad_position: {i32: [0, 0, 0, 0, 1]}, x: {f64: ["nan", "nan", "nan", 179.81, "nan"]},
                         y: {f64: [0, 0, 0, -16.96, 0]}}
            | . + {estimated: true, default_wait_cost: true, warnings: ["<b>mind</b> the gap"]}
        else . end' | vrp-dump --pack | vrp-export "$@"
}

# Monday has a pair, a group, and one of each that is too heavy. Tuesday has two loads for the tip.
plan_week() {
    local week=$TESTDATA/page/week
    vrp-run solve "$week/stops.csv" --fleet "$week/fleet.csv" --sites "$week/sites.csv" --rounds 40 "$@"
}

plan_town() {
    vrp-run solve "$1" --fleet "$2" --map "$TESTDATA/demo/town.osm" --rounds 0 "${@:3}"
}

# features KIND FILTER: the filter's results on those features of plan.geojson, on one line.
features() {
    jq -c --arg kind "$1" "[.features[] | select(.properties.kind == \$kind) | $2]" plan.geojson
}

matrix_problem() {
    echo '{"vehicles": [{"id": 1, "start_index": 0, "end_index": 0}],
           "jobs": [{"id": 7, "location_index": 1}, {"id": 8, "location_index": 2}],
           "matrices": {"car": {"durations": [[0, 600, 900], [600, 0, 300], [800, 300, 0]]}}}'
}

@test "the page works in a browser, on a desk and on a phone" {
    command -v chromium-headless-shell || command -v chromium || skip "Chromium is not installed"
    export_day --output plan.html
    export_odd_day --quiet --output odd.html
    matrix_problem | vrp-run solve - --rounds 3 --output matrix.html
    plan_week --output week.html
    plan_town "$TESTDATA/demo/addresses.csv" "$TESTDATA/demo/vans.csv" --output town.html
    timeout 120 python3 -B "$ROOT/tests/page/visit.py"
}

@test "users' text cannot end the page's data, or open a tag or a comment" {
    export_day --output plan.html
    sed -n '/^<script id="plan"/,/^<\/script>/{//!p}' plan.html >data.json
    run ! grep '<' data.json
    [ "$(grep -o '<script\|</script\|<!--\|<img' plan.html | sort | uniq -c | xargs)" = '4 </script 4 <script' ]
    [ "$(jq -r '.stops[0][0]' data.json)" = "</script><script>document.title='run'</script>" ]
}

@test "GeoJSON has each stop, depot and route, longitude first" {
    export_day --output plan.geojson --output plan.json
    [ "$(features depot .geometry)" = '[{"type":"Point","coordinates":[179.9,-16.8]}]' ]
    [ "$(features stop '.properties | [.sequence, .trip, .delivery]')" = '[[1,1,6],[2,1,4],[3,2,8],[1,1,1]]' ]
    [ "$(features stop '.properties | select(.stop == "Naqara")["input_<b>note</b>"]')" = '["ring twice,\nthen \"knock\""]' ]
    contains "$(features unplanned '[.properties.stop, .properties.reason]')" '[["piano","capacity'
    [ "$(features route .properties.cost)" = "$(jq -c '[.routes[].cost]' plan.json)" ]
    [ "$(features route .geometry | jq -c '.[1]')" = \
        '{"type":"LineString","coordinates":[[179.9,-16.8],[179.8,-16.95],[179.9,-16.8]]}' ]
}

@test "the text has dates, both ends of a pair, breaks and sites, and counts a pair or a group once" {
    run -0 plan_week --output plan.txt
    contains "$output" '4 orders at 5 stops on 2 routes over 2 days' 'breaks 1 h 00 min' \
        $'2 orders unplanned\n  sofa: capacity' '  safe or vault: capacity'
    [ "$(grep -c sofa plan.txt)" = 1 ]
    contains "$(tr -s ' ' <plan.txt)" 'Vehicle van on Mon 2027-01-04: 3 stops' 'parcel (pickup) 08:' 'parcel (delivery)' \
        '(break) 08:' '(reload at <tip>)' '(unload at <tip>)' 'van Tue 2027-01-05 2'
    run -1 grep -E 'home|[23][0-9]:[0-9]{2}' plan.txt
    run -0 plan_week --quiet --output plan.json
    contains "$output" 'vrp-export: 2 orders unplanned'
}

@test "a driver's page has each day, and sends them to the right end of a pair" {
    plan_week --output drivers/
    [ "$(echo drivers/*)" = drivers/van.html ]
    contains "$(cat drivers/van.html)" '#day0>Mon 2027-01-04' '#day1>Tue 2027-01-05' 'Break of 30 min' 'Unload at &#60;tip&#62;'
    contains "$(grep 'pickup for stop' drivers/van.html)" '<strong>1 Near Road' 'geo:51.55,0.02' tel:07700900001
    contains "$(grep 'delivery from stop 1' drivers/van.html)" '<strong>9 Far Road' 'geo:51.6,0.02'
    run -1 grep -E 'Near.*Far|Far.*(Near|tel:)|Home Road|23:59|00:00' drivers/van.html
}

@test "GeoJSON has dates, pairs, sites and the options that were not needed" {
    plan_week --output plan.geojson
    [ "$(features route '.properties | [.date, .breaks]')" = '[["2027-01-04",1800],["2027-01-05",1800]]' ]
    [ "$(features stop 'select(.properties.stop == "parcel") | [.properties.type, .geometry.coordinates[1]]')" = \
        '[["pickup",51.55],["delivery",51.6]]' ]
    [ "$(features alternative '.properties | [.stop, .served_instead]')" = '[["home","locker"]]' ]
    for kind in site reload unload; do
        [ "$(features $kind '[.properties.site, .geometry.coordinates]')" = '[["<tip>",[0,51.4]]]' ]
    done
}

@test "a route keeps to the roads across a break, and on to its last unloading" {
    printf '%s\n' id,address,pickup,service 'a,"8 Larch Street, Millbrook",1,10' >stops.csv
    printf '%s\n' id,address 'tip,"9 Market Street, Millbrook"' >sites.csv
    printf '%s\n' id,address,capacity,shift,reload_at,unload_last,speed 'van,"1 Brewery Street, Millbrook",9,08:00-12:00,tip,yes,10' >fleet.csv
    plan_town stops.csv fleet.csv --sites sites.csv --output plan.geojson
    features route .geometry >direct
    sed -i '1s/$/,break,break_after_driving/; 2s/$/,5,0.17/' fleet.csv
    plan_town stops.csv fleet.csv --sites sites.csv --output plan.geojson
    features route .properties.breaks | jq -e '.[0] >= 300'
    features route .geometry | cmp direct
    jq -e --argjson tip "$(features unload .geometry.coordinates)" \
        '.[0].coordinates | length > 10 and any(hypot(.[0] - $tip[0][0]; .[1] - $tip[0][1]) < 0.0005)' direct
    jq -e '.attribution == "© OpenStreetMap contributors"' plan.geojson
}

@test "the summary and the text say what was assumed, and what was not read" {
    export_odd_day --output plan.txt 2>summary
    local file
    for file in summary plan.txt; do
        contains "$(cat $file)" ', waiting 50 min' 'what 15 km cost' wait_cost_per_hour 'times are partly an estimate' \
            'unread: "<b>note</b>"'
    done
    matrix_problem | vrp-run solve - --rounds 1 --output plain.txt
    run ! grep -i 'unread\|waiting\|estimate' plain.txt
}

@test "GeoJSON shows a stop at its own position, and nowhere if that is bad" {
    export_odd_day --output plan.geojson
    [ "$(features unplanned .geometry)" = '[null]' ]
    [ "$(features stop .geometry.coordinates | jq -c '.[3]')" = '[179.81,-16.96]' ]
    [ "$(features route .geometry.coordinates | jq -c '.[1][1]')" = '[179.81,-16.96]' ]
}

@test "GeoJSON cuts a route at the date line" {
    export_day --output plan.geojson
    features route .geometry | jq -c '.[0]' >line.json
    [ "$(jq -c '[.type, (.coordinates | length)]' line.json)" = '["MultiLineString",5]' ]
    [ "$(jq -c '.coordinates[0]' line.json)" = '[[179.9,-16.8],[179.96,-16.8],[180,-16.84]]' ]
    [ "$(jq -c '.coordinates[1]' line.json)" = '[[-180,-16.84],[-179.94,-16.9],[-180,-16.8625]]' ]
}

@test "ogrinfo reads the GeoJSON" {
    command -v ogrinfo || skip "GDAL is not installed"
    export_day --output plan.geojson
    run -0 --separate-stderr ogrinfo -al plan.geojson
    contains "$output" 'Feature Count: 8' 'stop (String) = =1+1' 'POINT (-179.94 -16.9)' MULTILINESTRING
    [ -z "$stderr" ]
}

@test "x and y are never passed off as longitude and latitude" {
    printf 'id,x,y\na,3,4\n' >stops.csv
    printf 'id,x,y\nvan,0,0\n' >fleet.csv
    run -0 vrp-run solve stops.csv --fleet fleet.csv --rounds 1 --output plan.geojson
    contains "$output" "no longitudes and latitudes"
    [ "$(jq -c '[.features[].geometry]' plan.geojson)" = '[null,null,null]' ]
    [ "$(features stop '.properties | [.x, .y]')" = '[[3,4]]' ]
}

@test "TSPLIB's degrees and minutes become decimal degrees" {
    printf '%s\n' 'TYPE: TSP' 'DIMENSION: 2' 'EDGE_WEIGHT_TYPE: GEO' NODE_COORD_SECTION \
        '1 38.30 20.45' '2 -33.15 -70.30' EOF >two.tsp
    vrp-run solve two.tsp --rounds 1 --output plan.geojson
    [ "$(features route .geometry.coordinates)" = '[[[20.75,38.5],[-70.5,-33.25],[20.75,38.5]]]' ]
}
