#!/usr/bin/env bats
# Against a real osrm-routed on the sample town or, with SERVER=valhalla, against a real Valhalla.
load helpers
load roads

SERVER=${SERVER:-osrm}
PREPARED=$BATS_FILE_TMPDIR

prepare_osrm() {
    make -s -C "$ROOT" osrm
    local osrm=("$ROOT"/build/servers/osrm-bindings-*/osrm)
    ln -s "${osrm[-1]}/bin" bin
    cp "$TOWN" town.osm
    # By default OSRM would take the island for a slip in the map, and move its stops to the mainland.
    bin/osrm-extract --small-component-size 2 --profile "${osrm[-1]}/share/profiles/car.lua" town.osm
    bin/osrm-contract town.osrm
}

prepare_valhalla() {
    local valhalla=("$ROOT"/build/servers/pyvalhalla-*/valhalla)
    ln -s "${valhalla[-1]}/bin" bin
    osmium cat "$TOWN" --output town.osm.pbf
    python3 -I "${valhalla[-1]}/valhalla_build_config.py" --mjolnir-tile-dir "$PWD/tiles" |
        jq '.loki.service_defaults.minimum_reachability = 0' | sed "s|/data/valhalla|$PWD|" >config.json
    bin/valhalla_build_tiles --config config.json town.osm.pbf
}

setup_file() {
    cd "$PREPARED" || return
    "prepare_$SERVER"
}

run_osrm() {
    exec "$PREPARED/bin/osrm-routed" --ip 127.0.0.1 --port "$1" --threads 2 ${2:+--max-table-size $2 --max-viaroute-size $2} \
        "$PREPARED/town.osrm"
}

run_valhalla() {
    sed "s|ipc:///tmp|ipc://$BATS_TEST_TMPDIR|" "$PREPARED/config.json" |
        jq --argjson most "${2:-null}" ".httpd.service.listen = \"tcp://127.0.0.1:$1\" |
            if \$most then .service_limits.auto += {max_matrix_location_pairs: (\$most * \$most), max_locations: \$most}
            else . end" >config.json
    exec "$PREPARED/bin/valhalla_service" config.json 1
}

# start_server [PLACES]: sets URL. With PLACES, a request may have no more than that.
start_server() {
    local port
    port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    "run_$SERVER" "$port" "$@" >server.log 2>&1 3>&- &
    STARTED+=("$!")
    URL=http://127.0.0.1:$port
    curl --silent --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused --output /dev/null "$URL/status"
}

# start_relay CUE...: sets RELAY. See roads/relay.py.
start_relay() {
    rm -f relay.log
    python3 "$ROOT/tests/roads/relay.py" "$URL" "$@" >relay.log 3>&- &
    STARTED+=("$!")
    until [ -s relay.log ]; do
        kill -0 "$!" && sleep 0.02
    done
    RELAY=http://127.0.0.1:$(head -n 1 relay.log)
}

requests() {
    tail -n +2 relay.log | wc -l
}

setup() {
    STARTED=()
    enter_scratch
    houses 130
}

teardown() {
    kill -KILL "${STARTED[@]}" 2>/dev/null || true
    wait "${STARTED[@]}" 2>/dev/null || true
}

@test "more places than one request may hold get the times of the map" {
    start_server
    start_relay pass
    table theirs.json "--$SERVER" "$RELAY"
    (($(requests) > 4))
    table ours.json --map "$TOWN"
    if [ "$SERVER" = osrm ]; then
        near "$(share_close ours.json theirs.json durations 0.05)" 1 0.02
        near "$(share_close ours.json theirs.json distances 0.02)" 1 0.05
    else
        near "$(share_close ours.json theirs.json distances 0.2)" 1 0.2
    fi
}

@test "a server with low limits gets smaller requests" {
    houses 30
    start_server
    table whole.json "--$SERVER" "$URL"
    start_server 8
    solve "--$SERVER" "$URL" --table split.json --output plan.geojson
    near "$(share_close split.json whole.json durations 0.01)" 1
    routes_follow_roads
}

@test "an island is unreachable, and a stop far from the roads has no position" {
    start_server
    printf 'island,%s\nfield,48.19,1.68\nabroad,50.1,8.7\n' "$(at 1 'Island Way')" >>stops.csv
    solve "--$SERVER" "${URL#http://}" --output plan.geojson
    [ "$(jq -r '[.unassigned[] | "\(.id) \(.reason | split(":")[0])"] | join(", ")' plan.json)" = \
        'island unreachable, field position, abroad position' ]
    routes_follow_roads
    printf 'id,lat,lon\nvan,48.19,1.68\n' >fleet.csv
    refused 'does the map cover it?' solve "--$SERVER" "$URL"
}

@test "a server that dies midway is named, and no plan is written" {
    start_server
    start_relay pass pass pass pass "kill=${STARTED[0]}"
    refused "the server ${RELAY#http://}: " solve "--$SERVER" "$RELAY" --table table.json
    [ "$(requests)" = 5 ]
    [ ! -e plan.json ]
    [ ! -e table.json ]
}

@test "a server that fails after the search costs only the drawing" {
    houses 5
    start_server
    start_relay pass pass 404
    run -0 solve "--$SERVER" "$RELAY"
    contains "$output" 'drawn as straight lines' 'HTTP 404'
    jq -e '.summary.routes == 1 and (.routes[0] | has("geometry") | not)' plan.json
}

@test "a failure that may pass is tried again" {
    houses 5
    start_server
    table direct.json "--$SERVER" "$URL"
    start_relay 503 pass cut 429 pass
    table retried.json "--$SERVER" "$RELAY"
    cmp direct.json retried.json
}

@test "a silent server, its own error and a wrong answer are named" {
    houses 5
    start_server
    start_relay hang
    refused 'does not answer in time' table t.json "--$SERVER" "$RELAY" --patience 0.1
    start_relay 403
    refused 'not JSON (HTTP 403): <html>Not now' table t.json "--$SERVER" "$RELAY"
    [ "$(requests)" = 1 ]
    start_relay '{"code": "Ok", "destinations": [7]}'
    refused 'does not fit the request' table t.json "--$SERVER" "$RELAY"
    if [ "$SERVER" = osrm ]; then
        refused 'InvalidQuery (HTTP 400): Query string malformed' table t.json --osrm "$URL?nonsense"
        refused 'no Valhalla answer (HTTP 400)' table t.json --valhalla "$URL"
    else
        refused 'error 106 (HTTP 404)' table t.json --valhalla "$URL/nonsense"
    fi
}

@test "positions go to no proxy and follow no redirect, and a plan holds no key" {
    houses 5
    start_server
    start_relay 302
    refused 'redirects elsewhere' solve "--$SERVER" "$RELAY"
    http_proxy=$RELAY all_proxy=$RELAY no_proxy='' NO_PROXY='' solve "--$SERVER" "$URL"
    [ "$(requests)" = 1 ]
    refused 'must start with http' solve "--$SERVER" "file://$TOWN"
    start_relay pass
    solve "--$SERVER" "${RELAY/:\/\//://me:secret@}/?key=secret" --output plan.html
    [ "$(grep -c 'key=secret$' relay.log)" = "$(requests)" ]
    run -1 grep secret plan.json plan.html
}

@test "each profile has its server, and the map finds the addresses" {
    start_server
    start_relay pass
    head -n 20 "$DEMO/addresses.csv" >stops.csv
    cp "$DEMO/vans.csv" fleet.csv
    [ "$SERVER" != osrm ] || refused 'knows one profile' solve --osrm "$URL" --map "$TOWN"
    refused 'give --map' solve "--$SERVER" "$URL"
    solve "--$SERVER" "car=$RELAY" --map "$TOWN"
    (($(requests) >= 2))
    jq -e '.unassigned == []' plan.json
}

@test "vrp-vroom asks its server for just what the problem lacks" {
    start_server
    start_relay pass
    local flags=(-r "$SERVER" -a car:127.0.0.1 -p "car:${RELAY##*:}" -x 0 -i day.json)
    head -n 7 stops.csv | jq -Rn '[inputs | split(",") | [.[2, 1] | tonumber?] | select(length > 0)]
        | {vehicles: [{id: 1, start: .[0], start_index: 0, end: .[0], end_index: 0, breaks: [{id: 1, service: 60}]}],
           jobs: [range(1; length) as $i | {id: $i, location: .[$i], location_index: $i}]}' >day.json
    vrp-vroom "${flags[@]}" | jq -e '.summary | .unassigned == 0 and .duration > 60 and (has("distance") | not)'
    vrp-vroom "${flags[@]}" -g | jq -e '.routes[0] | .distance > 500 and (.geometry | length) > 50'

    jq '.matrices.car.durations = [range(6) | [range(6) | 100]] | .vehicles[0].speed_factor = 2' day.json >given.json
    mv given.json day.json
    local before
    before=$(requests)
    vrp-vroom "${flags[@]}" | jq -e '.summary.duration == 300'
    [ "$(requests)" = "$before" ]
    vrp-vroom "${flags[@]}" -g | jq -e '.summary | .duration == 300 and .distance > 500'

    start_relay 403
    run -3 --separate-stderr vrp-vroom "${flags[@]}" -g -a 127.0.0.1/routed-car -p "${RELAY##*:}"
    jq -e '.code == 3 and (.error | contains("HTTP 403"))' <<<"$output"
    grep -q '^/routed-car/' relay.log
}
