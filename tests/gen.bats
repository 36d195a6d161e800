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

# same_as_records "RECIPE" FACTOR FILE...: the records' plan is valid for the files, and costs FACTOR times as much.
same_as_records() {
    local recipe cost
    read -ra recipe <<<"$1"
    vrp-gen --stops 60 "${recipe[@]}" --output "${@:3}"
    cost=$(vrp-gen --stops 60 "${recipe[@]}" | cost_of -)
    near "$(cost_of "${@:3}")" "$2 * $cost" "0.01 * $2"
}

@test "a day as two spreadsheets is the same problem" {
    same_as_records "--rules all" 1 stops.csv --fleet fleet.csv
    same_as_records "--rules capacity" 1 stops.csv --fleet fleet.csv
}

@test "a day as VROOM's JSON is the same problem, in hundredths" {
    same_as_records "--rules vroom" 100 day.json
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
    refused "'window'" vrp-gen --rules window --output day.json
    [ -z "$(ls)" ]
}

@test "the fleet suffices for a day" {
    for seed in 1 2 3 4 5 6; do
        vrp-gen --stops 200 --rules random --seed $seed | vrp-run solve - --rounds 2 --workers 1 --output plan.json
        jq -e '[.unassigned[] | select(.reason | contains("price") | not)] | length <= 2' plan.json
    done
}

@test "the demo leaves out one stop for its bulk and one for its price" {
    vrp-run solve "$TESTDATA/demo/stops.csv" --fleet "$TESTDATA/demo/fleet.csv" --rounds 5 --workers 1 --output plan.json
    [ "$(jq -r '[.unassigned[].id] | join(" ")' plan.json)" = "insulation far-farm" ]
    contains "$(jq -r '.unassigned[0].reason' plan.json)" capacity
    contains "$(jq -r '.unassigned[1].reason' plan.json)" price
}
