# What the tests on the sample town share. Load helpers first.
DEMO=$TESTDATA/demo
TOWN=$DEMO/town.osm

# at NUMBER STREET: the latitude and longitude of that house in Millbrook or on the island.
at() {
    grep -F "v=\"$2\"/><tag k=\"addr:housenumber\" v=\"$1\"" "$TOWN" | head -n 1 |
        sed -E 's/.*lat="([^"]*)" lon="([^"]*)".*/\1,\2/'
}

# houses COUNT: a sheet of stops at every fourth house of Millbrook, and a fleet for them.
houses() {
    grep 'v="Millbrook"/></node>' "$TOWN" | sed -nE 's/.*id="([0-9]*)" lat="([^"]*)" lon="([^"]*)".*addr:.*/\1,\2,\3/p' |
        awk -v count="$1" 'BEGIN { print "id,lat,lon" } NR % 4 == 0 && count-- > 0' >stops.csv
    printf 'id,lat,lon,count,max_stops\nvan,%s,4,40\n' "$(at 1 'Brewery Street')" >fleet.csv
}

# solve OPTION...: plans stops.csv with fleet.csv into plan.json.
solve() {
    vrp-run solve stops.csv --fleet fleet.csv --rounds 2 --workers 2 --quiet --output plan.json "$@"
}

# table FILE OPTION...: saves the road times for stops.csv and fleet.csv.
table() {
    vrp-import stops.csv --fleet fleet.csv >problem && vrp-roads --table "$@" <problem >/dev/null
}

# share_close FILE FILE KEY TOLERANCE: the share of cells that differ by at most that part of the second.
share_close() {
    jq -n --slurpfile a "$1" --slurpfile b "$2" "[[\$a[0].$3, \$b[0].$3 | flatten] | transpose[] | select(.[1] > 30)
        | if (.[0] / .[1] - 1 | fabs) <= $4 then 1 else 0 end] | add / length"
}

# The routes in plan.geojson are as long as plan.json says, and its `geometry` has the same points.
routes_follow_roads() {
    python3 - <<'END'
import json, math

def decode(text):
    numbers, value, shift = [], 0, 0
    for digit in (ord(c) - 63 for c in text):
        value, shift = value | (digit & 31) << shift, shift + 5
        if digit < 32:
            numbers.append(~(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return [(sum(numbers[1 : i + 2 : 2]) / 1e5, sum(numbers[: i + 1 : 2]) / 1e5) for i in range(0, len(numbers), 2)]

def metres(a, b):
    return 111195 * math.hypot((a[0] - b[0]) * math.cos(math.radians(a[1])), a[1] - b[1])

routes = json.load(open("plan.json"))["routes"]
assert routes
for route, feature in zip(routes, json.load(open("plan.geojson"))["features"]):
    line, points = feature["geometry"]["coordinates"], decode(route["geometry"])
    length = sum(map(metres, line, line[1:]))
    assert abs(length / route["distance"] - 1) < 0.03, (length, route["distance"])
    assert len(line) == len(points) and max(map(metres, line, points)) < 1
    assert all(min(metres(step["location"], point) for point in points) < 30 for step in route["steps"])
END
}
