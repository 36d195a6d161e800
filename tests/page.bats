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
    timeout 120 python3 -B "$ROOT/tests/page/visit.py"
}

@test "users' text cannot end the page's data, or open a tag or a comment" {
    export_day --output plan.html
    sed -n '/^<script id="plan"/,/^<\/script>/{//!p}' plan.html >data.json
    run ! grep '<' data.json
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
