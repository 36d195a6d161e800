#!/usr/bin/env bats
# Runs that are long enough for a population.
load helpers

# last_plan FILTER: jq over the last plan on stdin.
last_plan() {
    vrp-dump | jq -sc "map(select(.type == \"plan\"))[-1] | $1"
}

# stamp PROGRESS: as the runner would, keeps the last plan on stdin and gives it that progress. Its tactic has three members.
stamp() {
    vrp-dump | jq -sc "(map(.type) | rindex(\"plan\")) as \$last | del(.[range(\$last)] | select(.type == \"plan\"))[]
        | if .type == \"plan\" then .progress = $1 | .tactic = {steps: 1e6, heat: 1, members: 3} else . end" | vrp-dump --pack
}

one_round() {
    stamp "$1" | nbh-gen --tactics rule --workers 2 --effort 2 | subsolve-cross --workers 2 | vc-eval
}

@test "members and children keep every rule, and no patch is refused" {
    local rules
    for rules in all trades windows,pairs fleet,groups,roads deliveries-first,rests; do
        vrp-gen --stops 120 --rules $rules | vrp-construct | one_round 0.3 | one_round 0.35 >founded 2>log
        [ "$(last_plan '.members | length' <founded)" = 2 ]
        one_round 0.7 <founded 2>>log | one_round 0.8 2>>log >bred
        [ ! -s log ]
        vc-eval --check --max-unplanned 120 <bred
        jq -ne "$(last_plan .score.i64 <bred) <= $(last_plan .score.i64 <founded) and $(last_plan .spread <bred) > 0"
        [ "$(one_round 0.95 <bred | last_plan .members)" = null ]
    done
}

@test "a long run breeds, gives the same plan every time, and can be replayed" {
    vrp-gen --recipe variant --stops 60 --rules windows,fleet,roads >day
    local options=(day --workers 2 --effort 40 --quiet)
    vrp-run solve "${options[@]}" --rounds 40 --trace trace --checkpoint saved --output first.sol
    [ "$(last_plan '.tactic.members > 1' <saved)" = true ]
    vrp-run solve "${options[@]}" --replay trace --output again.sol
    cmp first.sol again.sol
}

@test "a checkpoint keeps its members, even where the rules have changed since" {
    vrp-gen --stops 120 --rules windows --output stops.csv --fleet fleet.csv
    vrp-import stops.csv --fleet fleet.csv | vrp-construct | one_round 0.3 | one_round 0.35 | one_round 0.7 |
        vrp-dump | jq -c 'if .type == "plan" then .resume = 0.7 else . end' | vrp-dump --pack >saved
    vrp-import stops.csv --fleet fleet.csv --start saved | vrp-construct >resumed
    [ "$(last_plan .members <resumed)" = "$(last_plan .members <saved)" ]
    sed -i 's/,06:30,/,08:45,/' fleet.csv
    run -0 vrp-run solve stops.csv --fleet fleet.csv --start saved --rounds 6 --effort 2 --quiet --output plan.json
    [[ $output != *refused* ]]
    vrp-import stops.csv --fleet fleet.csv --start plan.json | vc-eval --check --max-unplanned 20
}

@test "a member that repeats a stop is refused" {
    vrp-gen --stops 120 --rules windows | vrp-construct | one_round 0.3 | vrp-dump |
        jq -c 'if .type == "plan" then .members["1"].visits.i32 |= (.[0] = .[1]) else . end' | vrp-dump --pack >bad
    refused "visited twice" vc-eval <bad
}

@test "a member that takes the lead is shown to the runner, and --improving keeps no worse member" {
    vrp-gen --stops 120 --rules windows | vrp-construct | stamp 0.4 | nbh-gen --tactics rule --workers 3 --effort 2 |
        vrp-dump | jq -c 'if .member == 0 then .steps = 0 else . end' | vrp-dump --pack | subsolve-cross | vc-eval >founded
    vrp-dump <founded | jq -se 'map(select(.type == "plan")) | length == 2 and .[0].cost < .[1].cost and (.[0].members | length) == 2'

    vrp-gen --stops 120 --rules windows | vrp-construct | nbh-gen --candidates 1 | subsolve-cross | vc-eval >first
    stamp 0.05 <first | nbh-gen --tactics rule --heat 30 --workers 3 | subsolve-cross >heated
    jq -ne "$(vc-eval <heated | last_plan .cost) > $(last_plan .cost <first)"
    jq -ne "$(vc-eval --improving <heated | last_plan .cost) <= $(last_plan .cost <first)"
}

@test "a checkpoint's population ends with another aim, or once the day is under way" {
    vrp-gen --stops 60 --rules windows --output stops.csv --fleet fleet.csv
    vrp-import stops.csv --fleet fleet.csv | vrp-construct | one_round 0.3 | one_round 0.35 >saved
    local option
    for option in --now=10:00 --objective=makespan --balance=5; do
        [ "$(vrp-import stops.csv --fleet fleet.csv --start saved "$option" | last_plan '.members // .tactic')" = null ]
    done
    [ "$(vrp-import stops.csv --fleet fleet.csv --start saved | last_plan '.members | length')" = 2 ]
}

@test "every other member tries to do with one route fewer" {
    local day
    for day in 1 2 3 4; do
        vrp-gen --stops 200 --rules windows,soft,trips,paid --seed $day | vrp-construct | stamp 0.15 |
            nbh-gen --tactics rule --workers 3 --heat 0 --effort 0.3 | subsolve-cross | vc-eval |
            last_plan '.members | [.["1", "2"].vehicles[] | length] | .[1] - .[0]'
    done >fewer
    jq -se 'add >= 3' fewer
}
