load helpers

# cost_of ARGUMENT...: the cost of the first plan for what vrp-import reads.
cost_of() {
    vrp-import "$@" | vrp-construct --workers 1 | vrp-export --quiet --output plan.json
    jq -e .summary.cost plan.json
}

@test "--count gives the problems of consecutive seeds" {
    vrp-gen --stops 20 --seed 5 --count 2 | vrp-dump | jq -c 'select(.type == "problem")' >together
    for seed in 5 6; do
        vrp-gen --stops 20 --seed $seed | vrp-dump | jq -c 'select(.type == "problem")'
    done >apart
    cmp together apart
    [ "$(jq -c .places together | sort -u | wc -l)" -eq 2 ]
}

# same_as_records "RECIPE" FACTOR FILE...: the records' first plan costs FACTOR times as much for the files.
same_as_records() {
    local recipe cost
    read -ra recipe <<<"$1"
    vrp-gen --stops 60 "${recipe[@]}" --output "${@:3}"
    cost=$(vrp-gen --stops 60 "${recipe[@]}" | cost_of -)
    vrp-gen --stops 60 "${recipe[@]}" | vrp-construct --workers 1 | vrp-dump | jq -c 'select(.type == "plan") | del(.score)' >first
    vrp-import "${@:3}" | vrp-dump | { head -n -1 && cat first && echo '{"type":"end","version":1}'; } |
        vrp-dump --pack | vc-eval | vrp-export --quiet --output again.json
    near "$(jq .summary.cost again.json)" "$2 * $cost" "0.01 * $2"
}

# same_as_sheets RULES: the records' plan is valid for the spreadsheets, and costs the same. Their first plans can
# differ, as each row of a fleet gets a depot of its own.
same_as_sheets() {
    local cost sheets=(stops.csv --fleet fleet.csv --sites sites.csv)
    vrp-gen --stops 60 --rules "$1" --output "${sheets[@]}"
    cost=$(vrp-gen --stops 60 --rules "$1" | cost_of -)
    vrp-import "${sheets[@]}" --start plan.json | vc-eval | vrp-export --quiet --output again.json
    near "$(jq .summary.cost again.json)" "$cost" 0.0001
    [ "$(jq -c '[.routes[].steps[].arrival | round]' again.json)" = "$(jq -c '[.routes[].steps[].arrival | round]' plan.json)" ]
}

@test "a day as two spreadsheets is the same problem" {
    same_as_records "--rules all" 1 stops.csv --fleet fleet.csv
    same_as_records "--rules capacity" 1 stops.csv --fleet fleet.csv
}

@test "a day as VROOM's JSON is the same problem, in hundredths" {
    same_as_records "--rules vroom" 100 day.json
}

@test "the rules of trades come back the same from spreadsheets" {
    for rules in all,trades windows,rides soft,skills,priorities,optional,some-pairs rests days windows,trips,days \
        vroom breaks,overtime groups,setup sites deliveries-first; do
        same_as_sheets $rules
    done
}

@test "the rules of trades come back the same from JSON" {
    for rules in windows,rides windows,breaks,rests,days groups,setup,deliveries-first vroom,sites; do
        same_as_records "--rules $rules" 100 day.json
    done
}

@test "overtime has no cap in a generated day, also as a spreadsheet" {
    vrp-gen --stops 20 --rules overtime --output stops.csv --fleet fleet.csv
    vrp-import stops.csv --fleet fleet.csv | vrp-dump >day.jsonl
    jq -se '.[0].types.max_overtime.f64 | all(. > 86400)' day.jsonl
}

@test "academic problems as VRPLIB are the same problems" {
    for recipe in cvrp mtsp minmax-cvrp; do
        same_as_records "--recipe $recipe --objective cost" 1 day.vrp
    done
}

@test "a format that cannot hold the problem is refused, and nothing is written" {
    refused "cannot hold" vrp-gen --rules soft --output day.json
    refused "cannot hold" vrp-gen --recipe fmdvrp --output day.vrp
    refused "needs --fleet" vrp-gen --output stops.csv
    refused "two files" vrp-gen --output stops.csv --fleet stops.csv
    refused "needs --sites" vrp-gen --rules sites --output stops.csv --fleet fleet.csv
    refused "of their own" vrp-gen --rules sites --output stops.csv --fleet fleet.csv --sites fleet.csv
    refused "'window'" vrp-gen --rules window --output day.json
    [ -z "$(ls)" ]
}

@test "the fleet suffices for a day" {
    for seed in 1 2 3 4 5 6; do
        vrp-gen --stops 200 --rules random --seed $seed | vrp-run solve - --rounds 2 --workers 1 --output plan.json
        jq -e '[.unassigned[] | select(.reason | contains("price") | not)] | length <= 2' plan.json
    done
}

@test "the fleet suffices for a trade's day" {
    for seed in 1 2 3 4 5 6; do
        vrp-gen --stops 200 --rules random,random-trades --seed $seed | vrp-run solve - --rounds 2 --workers 1 --output plan.json
        jq -e '[.unassigned[] | select(.reason | contains("price") | not)] | length <= 4' plan.json
    done
}

@test "the demo leaves out one stop for its bulk and one for its price" {
    vrp-run solve "$TESTDATA/demo/stops.csv" --fleet "$TESTDATA/demo/fleet.csv" --rounds 5 --workers 1 --output plan.json
    [ "$(jq -r '[.unassigned[].id] | join(" ")' plan.json)" = "insulation far-farm" ]
    contains "$(jq -r '.unassigned[0].reason' plan.json)" capacity
    contains "$(jq -r '.unassigned[1].reason' plan.json)" price
}
