#!/usr/bin/env bats
# The tools with threads, from the ThreadSanitizer build that `make test` leaves in build/tsan.
load helpers

# A report from any stage lands in a file, whatever becomes of that stage's exit status.
race_free() {
    local outcome=0
    TSAN_OPTIONS=log_path=$PWD/race "$BUILD/tsan/bin/vrp-run" "$@" --workers 3 >out || outcome=$?
    run ! cat race.*
    [ "$outcome" -eq 0 ]
}

@test "workers on separate neighbourhoods do not race" {
    vrp-gen --stops 300 --rules all >day
    race_free solve day --rounds 3 --size 40 --effort 0.3
}

@test "workers on copies of a small problem do not race" {
    vrp-gen --recipe mtsp --stops 20 >tour
    race_free solve tour --rounds 3 --effort 1
}

@test "workers on a table of road times do not race" {
    load roads
    houses 140
    race_free solve stops.csv --fleet fleet.csv --map "$TOWN" --rounds 1 --effort 0.1
}
