#!/usr/bin/env bats
# The four worked examples can be dispatched.
load helpers

check() { "$BATS_TEST_DIRNAME/dispatched.py" "$TESTDATA/$1" "$2"; }

# dispatch NAME OPTION...
dispatch() {
    vrp-run solve "$TESTDATA/$1/stops.csv" --fleet "$TESTDATA/$1/fleet.csv" --rounds 4 --quiet --output plan.csv "${@:2}"
    check "$1" plan.csv
}

# notices NAME SCRIPT: the check fails on the plan once sed has changed it so.
notices() {
    sed "$2" plan.csv >spoilt.csv
    run -1 check "$1" spoilt.csv
    contains "$output" AssertionError
}

@test "a grocer keeps its slots, reloads and has lunch" {
    dispatch grocer
    grep -q ,reload, plan.csv
    notices grocer /,break,/d
    notices grocer 's/^freezer/van-9/'
}

@test "technicians keep their appointments over a week" {
    dispatch technicians
    [ "$(cut -d, -f2 plan.csv | sort -u | wc -l)" = 6 ]
    notices technicians s/2027-01-05/2027-01-04/
}

@test "a courier delivers what it picks up, in time" {
    dispatch courier
    [ "$(grep -c ,pickup, plan.csv)" = 18 ]
    notices courier 's/,pickup,C304,/,pickup,C308,/'
}

@test "a waste round tips between loads and at the end" {
    dispatch waste --sites "$TESTDATA/waste/sites.csv"
    grep -qE ',reload,(north|east),' plan.csv
    notices waste /,unload,/d
}
