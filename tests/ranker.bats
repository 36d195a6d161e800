#!/usr/bin/env bats
# Labelling, training and ranking, as users run them.
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    vrp-gen --stops 300 --rules windows,fleet --seed 900001 >day
    vrp-construct --workers 1 <day | nbh-gen --groups 2 --size 40 --effort 1 >candidates
    vrp-run pairs --count 3 --stops 200 --rounds 8 --every 2 --repeats 1 --size 30 --effort 1 --workers 1 \
        --raw --quiet --output raw
    graph-encode <raw | pair-gen --quiet >pairs
}

setup() {
    enter_scratch
    cp "$BATS_FILE_TMPDIR"/{day,candidates,raw,pairs} .
}

# neighbourhoods FILTER: jq over the list of the neighbourhood records on stdin.
neighbourhoods() {
    vrp-dump | jq -sc "map(select(.type == \"neighbourhood\")) | $1"
}

@test "one round by hand needs no options" {
    vrp-import "$TESTDATA/runner/day.vrp" | vrp-construct | nbh-gen | graph-encode | gnn-rank | subsolve-cross |
        vc-eval | vrp-export >plan
    contains "$(<plan)" Cost
}

@test "every ranker gives each group each rank once, and changes nothing else" {
    graph-encode <candidates >graphs
    for ranker in gnn-rank nbh-rank "$ROOT/pipelines/forest-rank $ROOT/models/ranker.forest"; do
        $ranker <graphs >ranked
        [ "$(neighbourhoods 'group_by(.group) | map(map(.rank) | sort == [range(10)])' <ranked)" = '[true,true]' ]
        cmp <(vrp-dump <ranked | jq -c 'del(.rank)') <(vrp-dump <graphs | jq -c .)
    done
}

@test "a rank does not depend on the candidates' order" {
    graph-encode <candidates >graphs
    vrp-dump <graphs | jq -sc '.[:2] + (.[2:22] | reverse) + .[22:] | .[]' | vrp-dump --pack >reversed
    gnn-rank <graphs >forwards
    [ "$(neighbourhoods 'map(.rank)' <forwards)" = "$(gnn-rank <reversed | neighbourhoods 'map(.rank) | reverse')" ]
}

@test "the rule puts first the routes that were least recently tried" {
    # Only the routes of the fourth candidate are still untried.
    vrp-dump <candidates | jq -sc '.[5].vehicles.i32 as $old
        | .[1].tried.i32 = (.[1].vehicles.i32 | map(if IN($old[]) then 0 else 1 end)) | .[]' | vrp-dump --pack >aged
    nbh-rank <aged | neighbourhoods '.[:10]' |
        jq -e '.[3] as $own | map(select(.rank < $own.rank) | .vehicles.i32 - $own.vehicles.i32) | flatten == []'
}

@test "the oracle ranks by gain, drops the trial patches and changes the seeds" {
    subsolve-cross --all <candidates | nbh-rank --by gains >ranked
    [ "$(neighbourhoods '.[:10] | sort_by(-.rank) | map(.gains.f64[0]) | . == sort and .[0] < .[9]' <ranked)" = true ]
    [ "$(vrp-dump <ranked | grep -c '"patch"')" = 0 ]
    [ "$(neighbourhoods '.[0].seed' <ranked)" != "$(neighbourhoods '.[0].seed' <candidates)" ]
}

@test "pair-gen splits by problem, and counts ties and right ranks" {
    [ "$(vrp-dump <pairs | jq -r '.split // empty' | uniq | xargs)" = "train validation test" ]
    vrp-dump <candidates | jq -c 'if .type == "neighbourhood" then .gains.f64 = [.anchor % 2, 0] else . end' |
        vrp-dump --pack >solved
    unlike=$(neighbourhoods 'group_by(.group) | map(map(.anchor % 2) | add | . * (10 - .)) | add' <solved)
    nbh-rank --by gains <solved | graph-encode | pair-gen 2>counts >/dev/null
    contains "$(<counts)" "2 groups, $unlike pairs" "100.0% right of $unlike"
}

@test "two commands train on one's own problems" {
    for seed in 1 2 3; do
        vrp-gen --stops 120 --seed $seed --rules windows --output $seed.json
    done
    vrp-run pairs {1,2,3}.json --rounds 4 --every 2 --repeats 1 --size 30 --effort 1 --variant 7 --output own.pairs
    gnn-train own.pairs own.model --epochs 2 --width 8
    vrp-run lns-gnn 1.json --variant 7 --model own.model --rounds 3 --output plan.json
    jq -e '.summary.cost > 0' plan.json
}

@test "annealed labels carry a temperature" {
    vrp-run pairs day --anneal --raw --rounds 6 --every 2 --candidates 2 --repeats 1 --size 30 --effort 1 --output hot
    [ "$(neighbourhoods '.[0].heat > 0' <hot)" = true ]
    [ "$(neighbourhoods 'map(.heat + 0) | max' <raw)" = 0 ]
}

@test "training fits its examples, and stops early when the held-out ones get worse" {
    run -0 gnn-train pairs model --epochs 1000 --patience 30 --batch 1
    last=$(grep 'epoch .* of' <<<"$output" | tail -n 1)
    [[ $last =~ epoch\ ([0-9]+).*train\ loss\ [0-9.]+,\ ([0-9]+) ]]
    ((BASH_REMATCH[1] < 1000 && BASH_REMATCH[2] >= 85))
}

@test "an interrupted training resumes to the same model" {
    options=(--epochs 150 --patience 150)
    gnn-train pairs whole "${options[@]}"
    # The closed pipe ends it at one of its next lines.
    env --default-signal=PIPE gnn-train pairs resumed "${options[@]}" 2>&1 | head -n 1
    [ -e resumed.resume ] || skip "it finished before the pipe closed"
    refused "other options" gnn-train pairs resumed --epochs 7
    run -0 gnn-train pairs resumed "${options[@]}"
    contains "$output" "resuming after epoch"
    cmp whole resumed
    [ ! -e resumed.resume ]
}

@test "a model that does not fit is refused, naming the difference" {
    graph-encode --variant 3 <candidates >graphs
    refused "for the variant 'routes', not '3'" gnn-rank <graphs
    refused "--variant routes" "$ROOT/pipelines/forest-rank" "$ROOT/models/ranker.forest" <graphs
    edited() {
        vrp-dump <"$ROOT/models/ranker.model" | jq -c "if .type == \"model\" then $1 else . end" | vrp-dump --pack >model
        refused "$2" gnn-rank --model model <graphs
    }
    edited '.features[0] = "route.colour"' "'route.colour', but should be 'route.along'"
    edited '.width += 1' "convolution1.route.weights"
    edited '.values.f32[3] = "nan"' "not finite"
    refused "not 'pairs'" gnn-rank --model "$ROOT/models/cross.model" <graphs
    refused "not a model" gnn-rank --model pairs <candidates
}

@test "a missing step is named" {
    refused "graph-encode adds it" gnn-rank <candidates
    refused "graph-encode adds it" pair-gen <raw
    refused "subsolve-cross --all adds it" nbh-rank --by gains <candidates
    refused "holds no examples" gnn-train raw model
    refused "overwrite its dataset" gnn-train pairs ./pairs
}

@test "the stored model and dataset still load" {
    run -0 gnn-train --assess "$TESTDATA/stored/ranker.pairs" "$TESTDATA/stored/ranker.model"
    contains "$output" "test: loss"
}

@test "every variant encodes every kind of problem" {
    variants=$(sed -n 's/^ *V("\([^"]*\)".*/\1/p' "$ROOT/lib/learn/variant.c")
    [ "$(wc -w <<<"$variants")" = 16 ]
    (vrp-gen --stops 60 && vrp-gen --stops 1 && vrp-gen --recipe fmdvrp --stops 90 --vehicles 2) |
        vrp-construct --workers 1 | nbh-gen --groups 1 --candidates 3 --size 20 --effort 1 | subsolve-cross --all >mixed
    for variant in ${variants/tactics/}; do
        contains "$(graph-encode --help)" "$variant"
        graph-encode --variant "$variant" <mixed | pair-gen 2>counts >/dev/null
        contains "$(<counts)" "3 problems, 3 groups"
    done
}

@test "a graph does not depend on the plans that came before" {
    # The first problem's last plan, with and without its earlier ones.
    vrp-dump <raw | jq -sc '(map(.type) | indices("problem")[1]) as $next | .[:$next] + [.[-1]]' >all
    jq -c '.[]' all | vrp-dump --pack | graph-encode --variant stops | neighbourhoods '.[-10:]' >after
    jq -c '(map(.type) | rindex("plan")) as $last | .[0], .[$last:][]' all | vrp-dump --pack |
        graph-encode --variant stops | neighbourhoods . >alone
    grep -q shipment alone
    cmp after alone
}

@test "the forest trains, and each baseline improves a plan" {
    "$ROOT/pipelines/forest-rank" --train pairs forest
    for pipeline in lns-gnn lns-age "lns-oracle --repeats 1" "lns-forest --model forest"; do
        # shellcheck disable=SC2086 # a pipeline with its options
        vrp-run $pipeline day --rounds 5 --size 40 --effort 1 --workers 1 --trace trace.csv
        awk -F, 'NR == 3 { first = $6 } END { exit !($6 < first) }' trace.csv
    done
}

@test "the shipped model has learned" {
    vrp-gen --stops 500 --rules windows,fleet --seed 900001 --count 2 |
        vrp-run pairs - --rounds 48 --every 6 --repeats 2 --workers 1 --quiet --output unseen
    vrp-dump <unseen | jq -c 'if .split then .split = "test" else . end' | vrp-dump --pack >held-out
    [[ $(gnn-train --assess held-out "$ROOT/models/ranker.model") =~ ,\ ([0-9]+) ]]
    ((BASH_REMATCH[1] >= 60))
}

@test "the learned pipelines and their baseline solve a day with the rules of every trade" {
    for rules in windows,pairs,rides,breaks all,trades; do
        vrp-gen --stops 120 --rules $rules >trades
        vrp-run solve - --rounds 0 --workers 1 --quiet --output first.json <trades
        for pipeline in lns-gnn lns-random neuro-cross; do
            vrp-run $pipeline - --rounds 2 --workers 1 --quiet --output plan.json <trades
            jq -se 'map(.summary) | all(.[1].violations[]; .cause == "delay") and .[1].unassigned <= .[0].unassigned' first.json plan.json
        done
    done
    vrp-construct --workers 1 <trades | nbh-gen | graph-encode | gnn-rank | neighbourhoods 'map(.rank)' >ranks
    jq -e 'length > 1 and (unique | length) > 1' ranks
}

@test "two commands train a chooser of tactics, and solve-gnn follows its choice" {
    for seed in 1 2 3; do
        vrp-gen --stops 120 --seed $seed --rules windows --output $seed.json
    done
    vrp-run tactics {1,2,3}.json --steps 24000 --repeats 1 --output own.pairs
    gnn-train own.pairs own.model --epochs 2 --width 8
    vrp-run solve-gnn 1.json --model own.model --rounds 8 --workers 1 --checkpoint saved --output plan.json
    vrp-dump <saved | jq -se 'map(select(.type == "plan"))[0].tactic.heat > 0'

    vrp-construct <day | nbh-gen --tactics offer --steps 20000 --candidates 1 --workers 1 | graph-encode --variant tactics |
        gnn-rank --model own.model >ranked
    [ "$(neighbourhoods 'map(.tactic.heat) | unique | length' <ranked)" = 5 ]
    [ "$(subsolve-cross <ranked | vc-eval | vrp-dump | jq -sc 'map(select(.type == "plan"))[-1].tactic')" = \
        "$(neighbourhoods 'min_by(.rank).tactic' <ranked)" ]
}

@test "a tactic's gains are those of whole runs" {
    gains() {
        vrp-construct <day | nbh-gen --tactics rule --steps "$1" --candidates 1 --workers 1 |
            subsolve-cross --all --repeats 2 | neighbourhoods '.[0].gains.f64'
    }
    jq -ne "$(gains 4000) as \$short | $(gains 40000) | min > (\$short | max) and max < 100 and .[0] != .[1]"
}

@test "solve-gnn leaves a problem outside its network's range to the rule" {
    vrp-gen --stops 60 --rules windows >small
    for pipeline in solve-gnn solve-rules solve; do
        vrp-run $pipeline small --rounds 6 --quiet --output $pipeline.sol
        cmp solve-gnn.sol $pipeline.sol
    done
    vrp-construct <day | nbh-gen --tactics offer --steps 1e9 --candidates 1 --workers 1 >offered
    [ "$(neighbourhoods length <offered)" = 1 ]
}
