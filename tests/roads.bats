#!/usr/bin/env bats
# Roads and addresses from a map. tests/unit/roads.c checks the routing itself, and servers.bats the servers.
load helpers
load roads

# leg PROFILE FROM TO KEY: the distance or duration between two addresses.
leg() {
    printf 'id,profile,address\nv,%s,"%s"\n' "$1" "$2" >fleet.csv
    printf 'id,address\ns,"%s"\n' "$3" >stops.csv
    table leg.json --map "$TOWN"
    jq ".${4:-distances}[0][1]" leg.json
}

reasons() {
    jq -r '[.unassigned[] | "\(.id) \(.reason | split(":")[0])"] | join(", ")' plan.json
}

@test "the town is what its script draws" {
    "$DEMO/draw-town" .
    cmp town.osm "$TOWN"
    cmp addresses.csv "$DEMO/addresses.csv"
}

@test "the demo is planned from addresses, along the roads" {
    cp "$DEMO/addresses.csv" stops.csv
    cp "$DEMO/vans.csv" fleet.csv
    run -0 solve --map "$TOWN" --output plan.geojson --output plan.csv
    contains "$output" '"7 Hihg Street": the map has no address in such a street'
    [[ $output != *ignored* ]]
    [ "$(reasons)" = 'island unreachable, misspelt position' ]
    jq -e '.summary.estimate | not' plan.json
    routes_follow_roads
    grep -q 'Brewery Street, 4100 Millbrook' plan.csv
}

@test "a one-way street binds cars, is pushed along by bikes, and is nothing to walkers" {
    near "$(leg car '3 Chapel Street' '4 Chapel Street')" 76 8
    near "$(leg car '4 Chapel Street' '3 Chapel Street')" 630 60
    near "$(leg foot '4 Chapel Street' '3 Chapel Street')" 76 8
    near "$(leg foot '4 Chapel Street' '3 Chapel Street' durations)" '76 * 3.6 / 5' 6
    near "$(leg bike '4 Chapel Street' '3 Chapel Street' durations)" '76 * 3.6 / 4' 7
}

@test "a banned turn, a bollard and a private road are driven round" {
    near "$(leg car '7 Market Street' '14 High Street')" 110 15
    (($(leg car '14 High Street' '7 Market Street' | cut -d . -f 1) > 400))
    near "$(leg bike '25 Brewery Street' '26 Brewery Street')" 70 8
    (($(leg car '25 Brewery Street' '26 Brewery Street' | cut -d . -f 1) > 500))
    sed 's/<tag k="access" v="private"\/>//' "$TOWN" >public.osm
    jq -en "$(TOWN=public.osm leg car '18 Allée des Érables' '21 Station Road') + 30 <
        $(leg car '18 Allée des Érables' '21 Station Road')"
}

@test "each profile takes the bridges that bear it" {
    foot=$(leg foot '9 River Walk' '9 Quay Street')
    car=$(leg car '9 River Walk' '9 Quay Street')
    jq -en "$foot < 400 and $car > 1200"
    jq -en "$(leg car '15 River Walk' '15 Quay Street') < 400 and $(leg truck '15 River Walk' '15 Quay Street') > 2500"
    printf 'id,profile,address\nv,boat,1 Quay Street\n' >fleet.csv
    refused 'line 2: profile' solve --map "$TOWN"
}

@test "an address may come in parts, under any header, and beside positions" {
    printf 'id,Street,No,Postcode\nv,Brewery Street,1,4100\n' >fleet.csv
    printf 'id,Street name,House number,ZIP\na,High Street,3,4400\nb,High Street,3,4100\nc,High Street,3,\nTotal,Dyers Row,2,\n' >stops.csv
    solve --map "$TOWN" 2>log
    [ "$(reasons)" = 'c position' ]
    contains "$(<log)" 'several places match'
    [ "$(jq -r '.routes[].steps[] | select(.id == "b").location | "\(.[1]),\(.[0])"' plan.json)" = "$(at 3 'High Street' | sed -E 's/0+(,|$)/\1/g')" ]
    printf 'id,lat,lon,Where\na,%s,Nowhere\nb,,,2 Dyers Row\nc,0,0,4 Dyers Row\nd,,,\n' "$(at 5 'Dyers Row')" >stops.csv
    solve --map "$TOWN" --column Where=address
    [ "$(reasons)" = 'd position' ]
    printf 'id,address\na,1 Dyers Row\na,2 Dyers Row\n' >stops.csv
    refused 'is repeated' solve --map "$TOWN"
}

@test "addresses need a map, and a depot needs a place on it" {
    houses 3
    printf 'id,address\na,2 Dyers Row\n' >stops.csv
    refused '"2 Dyers Row" is an address without a position; give --map' solve
    printf 'id,lat,lon,address\na,,,2 Dyers Row\nb,%s,\n' "$(at 5 'Dyers Row')" >stops.csv
    solve
    [ "$(reasons)" = 'a position' ]
    printf 'id,address\nvan,99 Dyers Row\n' >fleet.csv
    refused 'give --map' solve
    refused 'the depot or site "99 Dyers Row": the map has the street, but not that house number' solve --map "$TOWN"
    printf 'id,lat,lon\nvan,48.19,1.68\n' >fleet.csv
    refused 'does the map cover it?' solve --map "$TOWN"
    printf 'id,address\nvan,1 Island Way\n' >fleet.csv
    refused 'does the map cover it?' solve --map "$TOWN"
    refused 'latitudes and longitudes' vrp-run solve "$TESTDATA/runner/day.vrp" --map "$TOWN"
    refused 'need --map' solve --table table.json
}

@test "a stop over 1 km from a road is left out, and a nearer one is served" {
    houses 3
    printf 'near,48.2025,1.68\nfar,48.2,1.68\n' >>stops.csv
    solve --map "$TOWN"
    [ "$(reasons)" = 'far position' ]
}

# A street along 50° north, a motorway that leaves it northwards, and a lane 400 m north that joins nothing.
lane_map() {
    printf 'n%s\n' '1 x8 y50' '2 x8.01 y50' '3 x8.02 y50' '4 x8.02 y50.02' '5 x8 y50.0036' '6 x8.002 y50.0036' \
        '7 x7.99 y50.002' '8 x8.01 y50.002' >lane.opl
    printf '%s\n' 'w1 Thighway=residential Nn1,n2,n3' 'w2 Thighway=motorway,oneway=no Nn3,n4' \
        'w3 Thighway=residential Nn5,n6' "$@" >>lane.opl
    osmium cat lane.opl --overwrite -o lane.osm
    printf 'id,lat,lon\nvan,50,8.01\n' >fleet.csv
}

@test "a road that joins no other is served from the nearest that does, unless it is on an island" {
    printf 'id,lat,lon\nlane,50.0036,8.001\n' >stops.csv
    lane_map
    run -0 solve --map lane.osm
    contains "$output" 'stop "lane" is 400 m from the nearest road that can be reached'
    [ "$(reasons)" = '' ]
    lane_map 'w4 Tnatural=coastline Nn8,n4'
    solve --map lane.osm
    [ "$(reasons)" = '' ]
    for proof in 'w4 Tnatural=coastline Nn7,n8' 'w4 Troute=ferry Nn1,n5'; do
        lane_map "$proof"
        solve --map lane.osm
        [ "$(reasons)" = 'lane unreachable' ]
    done
}

@test "nothing is delivered from a motorway" {
    printf 'id,lat,lon\nbeside,50.002,8.0201\nfar,50.015,8.02\n' >stops.csv
    lane_map
    solve --map lane.osm --table table.json
    [ "$(reasons)" = 'far position' ]
    jq -e '.sources[1].location == [8.02, 50]' table.json
}

@test "an address means the house's own point, and not that of a shop in it" {
    house=addr:street=Lane,addr:housenumber=1
    lane_map "n9 T$house,shop=bakery x8.003 y50.0001" "n10 T$house x8.004 y50.0001" "n11 T$house,name=Inn x8.005 y50.0001"
    printf 'id,address\na,1 Lane\n' >stops.csv
    solve --map lane.osm
    jq -e '.routes[0].steps[1].location == [8.004, 50.0001]' plan.json
}

@test "a speed caps each leg's average, for that vehicle alone" {
    houses 20
    printf 'id,lat,lon,speed,max_stops\n' >fleet.csv
    printf "%s,$(at 1 'Brewery Street'),%s,7\n" slow 20 fast 200 plain '' >>fleet.csv
    solve --map "$TOWN" --table table.json
    python3 - <<'END'
import json
table, routes = json.load(open("table.json")), json.load(open("plan.json"))["routes"]
ids = [line.split(",")[0] for line in open("stops.csv")]
assert len(routes) == 3
for route in routes:
    rows = [ids.index(str(step["id"])) + 2 if "id" in step else 0 for step in route["steps"]]
    pace = 3.6 / 20 if route["vehicle"] == "slow" else 0
    legs = [max(table["durations"][a][b], pace * table["distances"][a][b]) for a, b in zip(rows, rows[1:])]
    assert abs(sum(legs) - route["duration"]) < 1, route
END
}

@test "a saved table gives the same plan, and JSON keeps its speed_factor" {
    houses 20
    printf 'far,48.2,1.68\nnone,,\n' >>stops.csv
    solve --map "$TOWN" --table table.json
    mapped=$(jq -c '[.summary.cost, .summary.duration, [.routes[].steps[].id]]' plan.json)
    solve --matrix table.json
    [ "$(jq -c '[.summary.cost, .summary.duration, [.routes[].steps[].id]]' plan.json)" = "$mapped" ]
    jq '{vehicles: [{id: 1, start: .sources[0].location, speed_factor: 0.5}], jobs: [{id: 1, location: .sources[9].location}]}' \
        table.json >day.json
    near "$(vrp-run solve day.json --map "$TOWN" --rounds 1 --output -.json | jq .summary.duration)" \
        "2 * $(jq '.durations[0][9]' table.json)" 1
}

@test "a re-plan sees road times" {
    cp "$DEMO/addresses.csv" stops.csv
    cp "$DEMO/vans.csv" fleet.csv
    solve --map "$TOWN" --output morning.csv --checkpoint morning.records
    # shellcheck disable=SC2016 # for jq
    begun='[.routes[] | .vehicle as $v | .steps[] | select(.arrival < 32400) | [$v, .id, (.arrival | round)]]'
    before=$(jq -c "$begun" plan.json)
    cp plan.json morning.json
    echo 'new,4 Dyers Row,5,4,' >>stops.csv
    for start in morning.json morning.records; do
        solve --map "$TOWN" --start $start --now 9:00 --output plan.geojson
        [ "$(jq -c "$begun" plan.json)" = "$before" ]
        [ "$(reasons)" = 'island unreachable, misspelt position' ]
        routes_follow_roads
    done
}

@test "pickups, sites and days take addresses, and leave nothing in the cache" {
    houses 1
    solve --map "$TOWN"
    cached=$(cksum "$XDG_CACHE_HOME"/crosstown/maps/*)
    printf '%s\n' id,address,pickup_address,demand,date 'a,8 Larch Street,2 Dyers Row,3,2027-01-04' \
        'b,9 River Walk,,5,2027-01-05' 'c,9 Quay Street,,5,2027-01-05' 'lost,9 Quay Street,9 Nowhere,1,2027-01-05' >stops.csv
    printf 'id,address,capacity,shift,trips,reload_at\nvan,1 Brewery Street,6,8-16,2,hub\n' >fleet.csv
    printf 'id,address\nhub,14 High Street\n' >sites.csv
    solve --sites sites.csv --map "$TOWN" --output plan.geojson
    [ "$(reasons)" = 'lost position, lost position' ]
    jq -e "[.routes[].steps[] | select(.type == \"pickup\" or .type == \"reload\").location | reverse] ==
        [[$(at 2 'Dyers Row')], [$(at 14 'High Street')]]" plan.json
    routes_follow_roads
    [ "$(cksum "$XDG_CACHE_HOME"/crosstown/maps/*)" = "$cached" ]
    printf 'id,address\nhub,1 Island Way\n' >sites.csv
    refused 'the site "hub" is not on or near the network' solve --sites sites.csv --map "$TOWN"
}

@test "the cache is used, and rebuilt if it is damaged, and the map still works without one" {
    houses 20
    table first.json --map "$TOWN"
    files=("$XDG_CACHE_HOME"/crosstown/maps/*)
    [ ${#files[@]} = 2 ]
    before=$(stat -c %i "${files[@]}")
    cp "$TOWN" renamed.osm
    table again.json --map renamed.osm
    [ "$(stat -c %i "${files[@]}")" = "$before" ]
    for file in "${files[@]}"; do
        size=$(stat -c %s "$file")
        for harm in "truncate -s 0" "truncate -s $((size / 2))" "shred -n 1 -x -s 40" "shred -n 1 -x -s $size" scratch; do
            if [ "$harm" = scratch ]; then
                printf 'scratch' | dd of="$file" bs=1 seek=$((size / 2)) conv=notrunc status=none
            else
                $harm "$file"
            fi
            cp "$file" damaged
            table again.json --map "$TOWN"
            cmp first.json again.json
            run -1 cmp -s "$file" damaged
        done
    done
    touch -d '40 days ago' "${files[@]}"
    sed 's/k="oneway"/k="note"/' "$TOWN" >renamed.osm
    table other.json --map renamed.osm
    run -1 cmp -s first.json other.json
    [ ! -e "${files[0]}" ]
    XDG_CACHE_HOME=$PWD/first.json run -0 table again.json --map "$TOWN"
    contains "$output" 'prepared again next time'
    cmp first.json again.json
}

@test "PBF and unsorted XML give the same times" {
    houses 20
    table first.json --map "$TOWN"
    osmium cat "$TOWN" -o town.osm.pbf
    osmium cat "$TOWN" -o bare.osm.pbf -f pbf,add_metadata=false
    osmium cat "$TOWN" -o raw.osm.pbf -f pbf,pbf_compression=none
    { head -n 2 "$TOWN" && sed '1,2d; $d' "$TOWN" | tac && tail -n 1 "$TOWN"; } >backwards.osm
    for map in town.osm.pbf bare.osm.pbf raw.osm.pbf backwards.osm; do
        table again.json --map $map
        near "$(share_close again.json first.json durations 0.002)" 1 0
    done
    osmium cat "$TOWN" -t node -t way -o no-relations.osm.pbf
    table again.json --map no-relations.osm.pbf
}

@test "a cut, corrupt, empty or huge extract is refused" {
    export ASAN_OPTIONS=detect_leaks=0 # readosm frees nothing after a failure
    houses 3
    osmium cat "$TOWN" -o town.osm.pbf
    size=$(stat -c %s town.osm.pbf)
    for length in 2 10 60 $((size / 2)) $((size - 1)); do
        head -c $length town.osm.pbf >cut.osm.pbf
        refused 'cut.osm.pbf: it is cut short' solve --map cut.osm.pbf
    done
    for place in 0 2 4 6 14 $((size / 2)) $((size - 9)); do
        cp town.osm.pbf bad.osm.pbf
        printf '\377\377' | dd of=bad.osm.pbf bs=1 seek=$place conv=notrunc status=none
        refused 'bad.osm.pbf: it is cut short, corrupt' solve --map bad.osm.pbf
    done
    # As if cut between two blocks of ways, which leaves a valid file.
    { seq -f 'n%g x8 y50' 300 && echo 'w1 Thighway=residential Nn1,n2'; } | osmium cat -F opl -o early.osm.pbf
    refused 'early.osm.pbf: it is cut short, as it ends before the ways of 298 nodes' solve --map early.osm.pbf
    head -n -9 "$TOWN" >cut.osm
    refused 'cut.osm: it is cut short' solve --map cut.osm
    sed 's/ k=/ j=/' "$TOWN" >bad.osm
    refused 'bad.osm: it is cut short, corrupt' solve --map bad.osm
    osmium cat "$TOWN" -o sparse.osm.pbf -f pbf,pbf_dense_nodes=false
    refused 'dense form' solve --map sparse.osm.pbf
    grep -v '<way' "$TOWN" >empty.osm
    refused 'it has no roads' solve --map empty.osm
    refused 'must end in .osm.pbf or .osm' solve --map stops.csv
    truncate -s 501M huge.osm.pbf
    refused 'or use --osrm' table t.json --map huge.osm.pbf
    [ ! -e plan.json ]
    [ ! -e "$XDG_CACHE_HOME/crosstown" ]
}

@test "the shapes hold the streets, the water and the place names" {
    houses 130
    vrp-import stops.csv --fleet fleet.csv | vrp-roads --map "$TOWN" | vrp-construct |
        vrp-roads --map "$TOWN" --shapes | vrp-dump >records.jsonl
    contains "$(jq -c 'select(.type == "shapes") | .names | unique' records.jsonl)" '"Smith & Sons <Yard>"' '"Northgate"'
    jq -c 'if .type == "shapes" then .points = {i32: [1, 2]} else . end' records.jsonl | vrp-dump --pack >short
    refused 'legs' vrp-export <short
}

@test "without roads or a speed, short legs are slower than long ones" {
    kmh() {
        printf 'id,lat,lon,end,%s\nv,48,2,open,%s\n' "${2:-profile}" "${3:-}" >fleet.csv
        printf 'id,lat,lon\ns,%s,2\n' "$1" >stops.csv
        solve
        jq '.summary | 3.6 * .distance / .duration' plan.json
    }
    near "$(kmh 48.00692)" 18.1 0.2
    near "$(kmh 48.1107)" 46.1 0.2
    near "$(kmh 48.1107 speed 40)" 40 0.1
    near "$(kmh 48.1107 profile bike)" 15.3 0.2
}

@test "no tool loads libcurl until it asks a server" {
    run -1 grep curl <(ldd "$BUILD"/bin/* 2>&1)
}
