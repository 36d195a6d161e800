#!/usr/bin/env bats
# vc-eval: settling a round, and explaining and checking a plan.
load helpers

# Two streets, of three stops each. Stops 0 to 2 lie east of the depot at 1, 2 and 3 km; 3 to 5 west.
setup() {
    enter_scratch
    printf '%s\n' id,x,y,demand a,1,0,1 b,2,0,1 c,3,0,1 d,-1,0,1 e,-2,0,1 f,-3,0,1 >stops.csv
    printf '%s\n' id,x,y,capacity,fixed_cost,cost_per_km_co2 red,0,0,3,0,0 blue,0,0,3,0,0 >fleet.csv
}

# Both routes take the middle stop last but one: 8 km each, where 6 would do.
plan() {
    echo '{"type": "plan", "version": 1, "round": 4, "seed": 1, "vehicles": {"i32": [0, 1]}, "lengths": {"i32": [3, 3]},' \
        '"visits": {"i32": [1, 0, 2, 4, 3, 5]}, "unplanned": {"i32": []}'"${1:+, $1}}"
}

# patch VEHICLE VISITS [FIELDS]
patch() {
    jq -nc "[$2] as \$visits | {type: \"patch\", version: 1, round: 4, vehicles: {i32: [$1]}, steps: 10,
        lengths: {i32: [\$visits | length]}, visits: {i32: \$visits}, dropped: {i32: []}} + {${3:-}}"
}

# Reads a round's records as JSON, and writes what vc-eval makes of them.
settle() {
    {
        vrp-import stops.csv --fleet fleet.csv
        { cat && echo '{"type": "round", "version": 1, "round": 4, "done": true}' &&
            echo '{"type": "end", "version": 1}'; } | vrp-dump --pack
    } | vc-eval "$@" | vrp-dump
}

costs() {
    settle "$@" | jq -sc 'map(select(.type == "plan") | .cost | round)'
}

@test "patches are applied, and the next plan ends the round" {
    { plan && patch 0 0,1,2 && patch 1 3,4,5; } | settle >out
    [ "$(jq -r .type out | xargs)" = "problem plan round end" ]
    jq -se '.[1] | .round == 5 and .cost == 12 and .steps == 20 and .visits.i32 == [0, 1, 2, 3, 4, 5]' out
    jq -se '.[2] | .round == 5 and .done' out
}

@test "a worse patch is kept only in a stamped round, and never with --improving" {
    sed -i 's/^red,0,0,3/red,0,0,6/' fleet.csv
    worse() { patch 0 1,4,0,3,2,5 'vehicles: {i32: [0, 1]}, lengths: {i32: [6, 0]}'; }
    [ "$({ plan '"progress": 0.5' && worse; } | costs)" = "[24]" ]
    [ "$({ plan '"progress": 0.5' && worse; } | costs --improving)" = "[16]" ]
    [ "$({ plan '"progress": 1' && worse; } | costs)" = "[16]" ]
    [ "$({ plan && worse; } | costs)" = "[16]" ]
}

@test "peaks join the other improvements in an extra plan, if that is better" {
    [ "$({ plan '"progress": 0.5' && patch 0 2,0,1 && patch 0 0,1,2 'peak: true' && patch 1 3,4,5; } |
        costs 2>messages)" = "[12,14]" ]
    [ ! -s messages ]
    [ "$({ plan '"progress": 0.5' && patch 0 0,1,2 'peak: true' && patch 0 2,1,0; } | costs)" = "[14]" ]
}

@test "a false patch is named and left out, and the true ones still count" {
    [ "$({ plan && patch 0 0,1 && patch 0 0,1,2 'cost: 1' && patch 0 0,1,2 'round: 3' && patch 1 3,4,5; } |
        costs 2>messages)" = "[14]" ]
    contains "$(cat messages)" "refused patch 1: it loses stop c" "patch 2: its routes cost" "patch 3: it is for round 3"
}

@test "the same routes are priced anew for the next problem" {
    for rate in 1 2; do
        printf '%s\n' id,x,y,count,capacity,cost_per_km "van,0,0,2,3,$rate" >fleet.csv
        vrp-import stops.csv --fleet fleet.csv
        { plan && echo '{"type": "end", "version": 1}'; } | vrp-dump --pack
    done | vc-eval | vrp-dump >out
    [ "$(jq -sc 'map(select(.type == "plan") | .cost + 0)' out)" = "[16,32]" ]
}

@test "only a measured neighbourhood is passed on" {
    { plan && echo '{"type": "neighbourhood", "version": 1, "group": 1}' &&
        echo '{"type": "neighbourhood", "version": 1, "group": 2, "gains": {"f64": [1]}}'; } | settle >out
    [ "$(jq 'select(.type == "neighbourhood") | .group' out)" = 2 ]
}

review() {
    vrp-import stops.csv --fleet fleet.csv --start plan.csv | vc-eval "$@"
}

@test "--explain splits the cost of a plan typed by hand by term and route" {
    sed -i 's/^red,0,0,3,0,0/red,0,0,3,10,0.5/' fleet.csv
    printf '%s\n' vehicle,id red,a red,b red,c blue,e blue,d blue,f >plan.csv
    run -0 review --explain
    contains "$(tr -s ' ' <<<"$output")" "vehicle stops fixed distance co2 cost" "red 3 10.00 6.00 3.00 19.00" \
        "blue 3 - 8.00 - 8.00" "(total) 6 10.00 14.00 3.00 27.00"
}

@test "--check fails on a ceiling, an unplanned stop and a broken rule" {
    printf '%s\n' vehicle,id red,a red,b red,c blue,d blue,e blue,f >plan.csv
    run -0 review --check --max-cost 12 --max-makespan 540
    run -3 review --max-cost 11.99
    contains "$output" "cost: 12 is 0.01 above the ceiling of 11.99"
    run -3 review --max-makespan 539
    sed -i /,f/d plan.csv
    run -3 review --check
    contains "$output" "stop f is unplanned (no obstacle: vehicle blue could serve it for 2 more)"
    run -0 review --max-unplanned 1
    echo red,f >>plan.csv
    run -3 review --check
    contains "$output" "capacity: vehicle red is overloaded by 1"
    refused "vehicle red breaks a hard rule" review
}

@test "--check counts a pair as one order, and a group as one" {
    printf '%s\n' id,x,y,pickup_x,pickup_y,one_of,demand a,1,0,,,,1 sofa,2,0,3,0,,1 home,4,0,,,ann,1 work,5,0,,,ann,1 >stops.csv
    printf '%s\n' vehicle,id red,a >plan.csv
    run -0 review --max-unplanned 2
    contains "$output" ", 2 unplanned"
    run -3 --separate-stderr review --max-unplanned 1
    [ "$(cut -d'(' -f1 <<<"$output" | xargs)" = "FAIL order sofa is unplanned FAIL order home or work is unplanned" ]
}

@test "--check does not pass for want of a plan" {
    refused "cut short" vc-eval --check < <(vrp-import stops.csv --fleet fleet.csv | head -c 100)
    refused "has no plan" vc-eval --check < <(vrp-import stops.csv --fleet fleet.csv)
    run -2 vc-eval --check </dev/null
}
