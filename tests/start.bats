#!/usr/bin/env bats
# --start and --now. The stops lie along a road, a kilometre to the minute.
load helpers
load import

SHEETS=(stops.csv --fleet fleet.csv)

# van-1 leaves at 8:00, and is at A at 8:10, B at 8:25, home at 8:50, C at 9:30, D at 9:45 and home at 10:30.
setup() {
    enter_scratch
    fleet 10 17:00
    stops A,10,0,1,5, B,20,0,1,5, C,30,0,1,5, D,40,0,1,5,
    lines_to plan.csv vehicle,trip,id van-1,1,A van-1,1,B van-1,2,C van-1,2,D
}

fleet() { lines_to fleet.csv id,x,y,count,speed,trips,reload,shift_start,capacity,shift_end "van,0,0,2,60,3,10,08:00,$1,$2"; }
stops() { lines_to stops.csv id,x,y,demand,service,window_end "$@"; }
reads() { gives "$1" "$2" "${SHEETS[@]}" --start "${@:3}"; }
fails() { refused "$1" vrp-import "${SHEETS[@]}" --start "${@:2}"; }

# store ARGUMENT...: writes that plan as out.csv, out.json, out.sol and out.checkpoint.
store() {
    vrp-import "${SHEETS[@]}" --start "$@" | vc-eval >out.checkpoint
    vrp-export --quiet --output out.csv --output out.json --output out.sol <out.checkpoint
}

@test "a plan comes back from each format, whatever the names" {
    # shellcheck disable=SC2016
    stops '=1+1,10,0' '<script>,20,0' '$(date),30,0' "'-é,40,0" -5,1,1 "'t Hoekje,2,2"
    lines_to plan.sol 'Route #2: 2 1 0 4 3 6 5' 'Cost 1'
    store plan.sol
    local format
    for format in csv json sol; do
        reads '[[1],[1,0,-1,3,2,5,4],0.5,true,[1,1,1,1,1,1]]' \
            '[.plan.vehicles, .plan.visits, .plan.resume, .replanning, .stops.usual_vehicle]' "out.$format"
    done
}

@test "cancelled stops and vehicles are dropped, and new stops are unplanned" {
    store plan.csv
    stops N,5,0 D,40,0 C,30,0
    local format
    for format in csv json checkpoint; do
        reads '[[2,1],[0],[-1,0,0],0.5]' '[.plan.visits, .plan.unplanned, .stops.usual_vehicle, .plan.resume]' "out.$format"
    done
    contains "$(vrp-import "${SHEETS[@]}" --start out.csv 2>&1 >records)" 'dropped 2 of its stops, such as "A"'
    lines_to fleet.csv id,x,y van,0,0 && reads '[2,1]' .plan.visits out.json
    lines_to fleet.csv id,x,y bike,0,0 && reads '[[],0,false]' '[.plan.visits, .plan.resume, .replanning]' out.json
}

@test "a checkpoint resumes where it was" {
    local stored=$TESTDATA/stored state='[.round, .seed, .resume, .visits]'
    gives "[false,$(vrp-dump <"$stored/checkpoint.records" | jq -c "select(.type == \"plan\") | $state | .[3] |= .i32")]" \
        "[.replanning, (.plan | $state)]" "$stored/ring.vrp" --start "$stored/checkpoint.records"
    store plan.csv --now 8:20
    reads '[true,[0,0,0,0],[0,1]]' '[.replanning, .stops.usual_vehicle, .begun[:.vehicles.begun[1]]]' out.checkpoint --now 8:20
    fails 'give --now again' out.checkpoint
}

@test "an edited sheet follows its order column, and a false plan is refused" {
    lines_to plan.csv 'Vehicle;Order;ID' 'van-2;2;A' 'van-1;1;D' 'VAN-2;1,5;B' 'van-2;;C' ';;Z'
    reads '[[0,1],[3,1,2,0]]' '[.plan.vehicles, .plan.visits]' plan.csv
    lines_to plan.csv vehicle,id van-1,A van-2,A && fails 'plan.csv: line 3: stop A is visited twice' plan.csv
    lines_to plan.csv vehicle,id,format_version van-1,A,2 && fails 'has version 2' plan.csv
    lines_to plan.sol 'Route #1: 1' 'Route #1: 2' && fails 'line 2: vehicle van-1 has two routes' plan.sol
    lines_to plan.sol 'Route #1: 1 2x' && fails '"2x" is not a stop' plan.sol
    fails 'needs the columns vehicle and id' stops.csv
    echo '<!doctype html>' >plan.html && fails 'a page cannot be read back' plan.html
    refused 'is a plan' vrp-import plan.sol
    refused 'needs a plan' vrp-import "${SHEETS[@]}" --now 9:00
    fails 'not a clock time' plan.csv --now 9
}

@test "--now freezes each visit that the vehicle has set out for" {
    local pair
    for pair in '8:00 []' '8:01 [0]' '8:15 [0]' '8:16 [0,1]' '8:31 [0,1,-1]' '9:00 [0,1,-1]' '9:01 [0,1,-1,2]' '9:51 [0,1,-1,2,3,-1]'; do
        reads "${pair#* }" '.begun[:.vehicles.begun[1] // 0]' plan.csv --now "${pair% *}"
    done
}

@test "--now keeps goods where they are, and the rest out of the past" {
    echo N,1,0,1 >>stops.csv
    echo FREE,1,0,0 >>stops.csv
    reads '[[0,1,0,1,0,0,0,0,0,0,0,0],[0,0,29100,29100,29100,0],28800,29100]' \
        '[.stops.pin, .stops.release, .vehicles.left_at[0], .types.shift_start[.vehicles.type[1]]]' plan.csv --now 8:05
    reads '[1,1,0,0,0,0]' .stops.aboard plan.csv --now 8:05
    reads '[39600,39600]' '.stops.release[4:]' plan.csv --now 11:00
}

@test "new goods cannot join a trip that has left" {
    echo N,35,0,1 >>stops.csv
    local now plan
    for now in 8:05 9:10; do
        vrp-import "${SHEETS[@]}" --start plan.csv --now $now >frozen
        plan='van-1,1,A van-1,1,B van-1,1,N van-1,2,C van-1,2,D'
        [ $now = 8:05 ] || plan='van-1,1,A van-1,1,B van-1,2,C van-1,2,N van-1,2,D'
        # shellcheck disable=SC2086
        lines_to edited.csv vehicle,trip,id $plan
        run vc-eval --check < <(vrp-import frozen --start edited.csv)
        [ "$status" = 3 ]
        contains "$output" begun
    done
}

@test "--now follows the stored plan's own times" {
    lines_to plan.csv vehicle,trip,id van-1,1,A van-1,1,B van-2,1,C
    vrp-import "${SHEETS[@]}" --start plan.csv | vc-eval | vrp-export --quiet --output early.csv
    sed -i '/van-2/s/08:/11:/g' early.csv
    reads '[0,3,0,0]' .vehicles.begun early.csv --now 10:00
    reads '[28800,39600]' .vehicles.left_at early.csv --now 11:10
    # With A struck off the list, B is still reached at 8:25 and not five minutes sooner.
    stops B,20,0,1,5, C,30,0,1,5,
    vrp-import "${SHEETS[@]}" --start early.csv --now 8:27 | vc-eval | vrp-export --quiet --output later.json
    near "$(jq '.routes[0].steps[1].departure' later.json)" '8.5 * 3600' 1
}

# replan ARGUMENT...: solves from --start ARGUMENT... into new.json, new.csv and new.checkpoint.
replan() {
    vrp-run solve "${SHEETS[@]}" --rounds 2 --quiet --start "$@" --output new.json --output new.csv \
        --checkpoint new.checkpoint 2>notes || { cat notes && false; }
}

# calls EXPECTED: each stop's vehicle, id, arrival and departure in new.json, and then the unplanned.
calls() {
    local actual
    actual=$(jq -r 'def clock: round | strftime("%H:%M"); [(.routes[] | .vehicle as $v | .steps[] | select(.id)
        | "\($v) \(.id) \(.arrival | clock)-\(.departure | clock)"), "no \(.unassigned[].id)"] | join(", ")' new.json)
    [[ $actual == "$1" ]] || { echo "$actual" >&2 && false; }
}

timed() { lines_to plan.csv vehicle,id,arrival,departure,status "$@"; }
one_van() { lines_to fleet.csv id,x,y,capacity,speed,shift,trips "van-1,0,0,9,60,08:00-17:00,${1:-1}"; }

@test "a van that runs late or early is planned on from its real times" {
    one_van
    stops A,10,0,1,5, B,20,0,1,5, C,30,0,1,5,9:00
    timed van-1,A,8:20,9:00 van-1,B,9:15,9:20 van-1,C,9:30,9:35
    replan plan.csv --now 9:17
    calls 'van-1 A 08:20-09:00, van-1 B 09:15-09:20, no C'
    # A delay that was typed into one cell moves all that follows.
    timed van-1,A,8:10,8:50 van-1,B,8:25,8:30 van-1,C,8:40,8:45
    replan plan.csv --now 8:48
    calls 'van-1 A 08:10-08:50, van-1 B 09:00-09:05, no C'
    stops A,10,0,1,0, B,20,0,1,0, C,30,0,1,0, N,31,0,0,0,8:22
    lines_to plan.csv vehicle,id,trip_start,arrival,departure van-1,A,8:00,8:05,8:05 van-1,B,8:00,8:09,8:09 van-1,C,8:00,,
    replan plan.csv --now 8:10
    calls 'van-1 A 08:05-08:05, van-1 B 08:09-08:09, van-1 C 08:19-08:19, van-1 N 08:20-08:20'
}

@test "a row that was moved up by hand does not keep its old time" {
    one_van
    stops A,10,0,1,5, B,20,0,1,5, C,30,0,1,5,
    timed van-1,A,8:10,8:15 van-1,C,15:00,15:05 van-1,B,8:25,8:30
    replan plan.csv --now 8:20
    calls 'van-1 A 08:10-08:15, van-1 C 08:35-08:40, van-1 B 08:50-08:55'
}

@test "what a van served stays served after it has left the fleet, re-plan after re-plan" {
    store plan.csv
    lines_to fleet.csv id,x,y,capacity,speed,shift spare,0,0,9,60,08:00-17:00
    local format served='van-1 A 08:10-08:15, van-1 B 08:25-08:30'
    for format in csv json checkpoint; do
        replan "out.$format" --now 9:10
        contains "$(jq -c '[.routes[] | [.vehicle, .cost, .steps[].id // empty]]' new.json)" '["van-1",0,"A","B"]'
        for now in 9:20 12:00; do
            cp "new.$format" "again.$format"
            replan "again.$format" --now $now
            calls "spare C 09:40-09:45, spare D 09:55-10:00, $served" ||
                calls "spare D 09:50-09:55, spare C 10:05-10:10, $served"
        done
    done
    replan plan.csv --now 9:10
    contains "$(cat notes)" 'no times for vehicle van-1'
    [ "$(jq -c '[.routes[1].steps[].id // empty]' new.json)" = '["A","B"]' ]
}

@test "a van that leaves the fleet while it waits at a door has not served it" {
    one_van
    lines_to stops.csv id,x,y,demand,service,window A,10,0,1,5, B,20,0,1,5,13:00-14:00
    timed gone,A,8:10,8:15 gone,B,8:25,13:05
    replan plan.csv --now 11:00
    [ "$(jq -c '[.routes[] | [.vehicle, .steps[].id // empty]]' new.json)" = '[["van-1","B"],["gone","A"]]' ]
}

@test "a checkpoint keeps its times when the matrix has grown" {
    day() {
        jq -n --argjson size "$1" --argjson van "$2" '{vehicles: [{id: $van, start_index: 0, time_window: [$van, 9000]}],
            jobs: [range(1; $size) | {id: ., location_index: .}],
            matrices: {car: {durations: [range($size) as $i | [range($size) | 1000 * (. - $i | fabs)]]}}}' >day.json
    }
    day 4 500
    vrp-run solve day.json --rounds 1 --quiet --output old.json --checkpoint old.checkpoint
    day 5 7
    vrp-run solve day.json --rounds 1 --quiet --start old.checkpoint --now 2600 --output new.json
    [ "$(jq -c '.routes[1] | [.vehicle, (.steps[] | select(.id) | [.id, .arrival | round])]' new.json)" = '[500,[1,1500],[2,2500]]' ]
}

@test "done overrides the times, in the plan or in the stops" {
    one_van
    stops A,10,0,1,5, B,20,0,1,5, C,30,0,1,5,
    local expected='van-1 A 08:10-08:15, van-1 C 08:19-08:20, van-1 B 08:30-08:35'
    timed van-1,A,8:10,8:15, van-1,B,8:25,8:30, van-1,C,8:40,8:45,DONE
    replan plan.csv --now 8:20
    calls "$expected"
    cp new.csv again.csv
    replan again.csv --now 8:20
    calls "$expected"
    fails 'stop C has the status done' plan.csv
    timed van-1,A,8:10,8:15, van-1,B,8:25,8:30, van-1,C,8:40,8:45,
    store plan.csv
    jq '.routes[0].steps[3].status = "done"' out.json >edited.json
    replan edited.json --now 8:20
    calls "$expected"
    lines_to stops.csv id,x,y,demand,service,Status A,10,0,1,5, B,20,0,1,5,open C,30,0,1,5,Done N,5,0,1,5,done
    replan out.checkpoint --now 8:20
    calls "$expected, (unknown) N 08:20-08:20"
    contains "$(cat notes)" '"open" is neither done nor failed'
}

@test "a failed stop has taken its time, and is tried again after a pause or listed" {
    one_van
    stops A,10,0,1,5, B,20,0,1,5, C,30,0,1,5,
    timed van-1,A,8:10,8:15, van-1,B,8:25,8:45,Failed van-1,C,8:55,9:00,
    replan plan.csv --now 8:50
    calls 'van-1 A 08:10-08:15, van-1 C 08:55-09:00, van-1 B 09:10-09:20'
    # Its goods come back with the van, which needs a second trip for them.
    timed van-1,A,8:10,8:15, van-1,B,8:25,8:30, van-1,C,8:40,8:45,failed
    replan plan.csv --now 8:50
    calls 'van-1 A 08:10-08:15, van-1 B 08:25-08:30, no C'
    one_van 2
    lines_to stops.csv id,x,y,demand,service,status A,10,0,1,5, B,20,0,1,5, C,30,0,1,5,failed
    local retried='van-1 A 08:10-08:15, van-1 B 08:25-08:30, van-1 C 09:45-09:50'
    replan plan.csv --now 8:50
    calls "$retried"
    stops A,10,0,1,5, B,20,0,1,5, C,30,0,1,5,
    cp new.csv again.csv
    replan again.csv --now 11:00
    calls "$retried"
}

@test "times may be spelt as a spreadsheet saves them, and --now refuses one that is none" {
    one_van
    stops A,10,0,1,5, B,20,0,1,5,
    lines_to plan.csv 'Vehicle;ID;Arrival;Wait;Departure' 'van-1;A;8:10:00 AM;0,5;02.01.2027 13:00' 'van-1;B;1:10 pm;0;13h15'
    replan plan.csv --now 14:00
    calls 'van-1 A 08:10-13:00, van-1 B 13:10-13:15'
    timed van-1,A,8:10,10.50
    reads '[0]' .plan.visits plan.csv
    fails 'plan.csv: line 2: departure: "10.50" is not a clock time' plan.csv --now 11:00
}

@test "a plan may be a workbook, or in the encoding of the stops" {
    one_van
    stops Zoë,10,0,1,5,
    python3 - <<'END'
import zipfile
text = lambda words: "".join(f'<c t="inlineStr"><is><t>{word}</t></is></c>' for word in words.split())
time = lambda hours: f'<c s="1"><v>{hours / 24}</v></c>'
link = lambda kind, part: f'<Relationship Id="{kind}" Type="/{kind}" Target="{part}"/>'
links = lambda **parts: f"<Relationships>{''.join(map(link, parts, parts.values()))}</Relationships>"
with zipfile.ZipFile("plan.xlsx", "w") as book:
    book.writestr("xl/workbook.xml", '<workbook xmlns:r="r"><sheets><sheet r:id="worksheet"/></sheets></workbook>')
    book.writestr("_rels/.rels", links(officeDocument="xl/workbook.xml"))
    book.writestr("xl/_rels/workbook.xml.rels", links(worksheet="a.xml", styles="styles.xml"))
    book.writestr("xl/styles.xml", '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="21"/></cellXfs></styleSheet>')
    rows = text("vehicle id arrival departure"), text("van-1 Zoë") + time(8.5) + time(9)
    book.writestr("xl/a.xml", "<worksheet><sheetData><row>%s</row><row>%s</row></sheetData></worksheet>" % rows)
END
    local expected='van-1 Zoë 08:30-09:00' encoding file
    replan plan.xlsx --now 10:00
    calls "$expected"
    cp new.csv ours.csv
    cp new.json ours.json
    timed van-1,Zoë,8:30,9:00,
    mkdir utf8 && mv stops.csv fleet.csv plan.csv utf8
    for encoding in windows-1252 utf-16; do
        for file in stops.csv fleet.csv plan.csv; do iconv -f utf-8 -t $encoding utf8/$file >$file; done
        for file in plan.csv ours.csv ours.json; do
            replan $file --now 10:00 --encoding $encoding
            calls "$expected"
        done
    done
}

@test "random days keep the promises of re-planning" {
    run -0 python3 -B "$ROOT/tests/replanned_days.py" "${FIRST_SEED:-1}" "${PROBLEMS:-12}"
    contains "$output" aboard break ' done' early failed late option 'pair joins' parcel 'served by a former van' site
}

@test "what has begun is never against the rules" {
    fleet 1 8:20
    stops A,10,0,1,5,8:05 B,20,0,1,5,
    run --separate-stderr vc-eval --check < <(vrp-import "${SHEETS[@]}" --start plan.csv)
    [ "$status" = 3 ]
    vrp-import "${SHEETS[@]}" --start plan.csv --now 8:20 2>notes | vc-eval --check
    contains "$(cat notes)" 'van-1 has already broken a hard rule'
}

@test "a new stop at ten o'clock leaves the morning as it was" {
    # shellcheck disable=SC2016
    local demo=$TESTDATA/demo morning='[.routes[] | .vehicle as $v | .steps[] | select(.arrival < 36000) | [$v, .id, .arrival]]'
    vrp-run solve "$demo/stops.csv" --fleet "$demo/fleet.csv" --rounds 0 --quiet --output old.json
    { cat "$demo/stops.csv" && echo rush,48.21,1.70,,12; } >more.csv
    vrp-run solve more.csv --fleet "$demo/fleet.csv" --rounds 1 --quiet --start old.json --now 10:00 --output new.json
    [ "$(jq "$morning | length > 10" old.json)" = true ]
    [ "$(jq -c "$morning" old.json)" = "$(jq -c "$morning" new.json)" ]
    [ "$(jq '.routes[].steps[] | select(.id == "rush").arrival > 36000' new.json)" = true ]
}

@test "rows without ids that have shifted are not taken for the stops that were served" {
    local kind
    lines_to fleet.csv id,x,y,count,shift_start van,0,0,2,08:00
    lines_to stops.csv x,y 10,0 20,0.125
    lines_to plan.csv vehicle,id van-1,1 van-1,2
    store plan.csv
    for kind in csv json checkpoint; do
        lines_to stops.csv x,y 10,0 20,0.125 0,5 && reads 3 '.stops.id | length' "out.$kind" --now 08:15
        lines_to stops.csv x,y 0,5 10,0 20,0.125 && fails 'its stop 1 is at another position' "out.$kind" --now 08:15
        reads 3 '.stops.id | length' "out.$kind"
    done
}

@test "a window that is missed only by the rounding of the plan's times is no broken rule" {
    stops A,10.005,0,1,5,08:10 B,20,0,1,5,
    lines_to plan.csv vehicle,id,trip_start,arrival van-1,A,08:00:00,08:10:00
    reads '[]' '.warnings // []' plan.csv --now 09:00
    stops A,11,0,1,5,08:10 B,20,0,1,5,
    lines_to plan.csv vehicle,id,trip_start,arrival van-1,A,08:00:00,08:11:00
    reads 1 '.warnings | length' plan.csv --now 09:00
}
