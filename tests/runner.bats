#!/usr/bin/env bats
# The loop by itself, with stages that know no routing.
load helpers

toy() {
    vrp-run "$TESTDATA/runner/toy.yaml" --quiet "$@"
}

# of TYPE FILTER: applies the filter to the records of that type on stdin.
of() {
    jq -c "select(.type == \"$1\") | $2 | (.. | numbers) += 0"
}

# variant LINE...: writes p.yaml, which amends the toy pipeline.
variant() {
    ln -sf "$TESTDATA/runner/toy" toy
    printf '%s\n' "version: 1" "extends: $TESTDATA/runner/toy.yaml" "$@" >p.yaml
}

@test "the last plan of a round goes round, and the best of all is written" {
    toy --rounds 4 --step scores=90,60+95,80,70 >result
    [ "$(of plan '[.round, .cost]' <result)" = "[2,60]" ]
    [ "$(of run .trace.cost.f64 <result)" = "[90,60,60,60]" ]
    [ "$(jq -r .type result | xargs)" = "problem run plan round end" ]
    # The later wins a tie.
    [ "$(toy --rounds 4 --step scores=90,60+95,80,60 | of plan .seen)" = "[[100,0.25],[90,0.5],[95,0.75],[80,1]]" ]
}

@test "polish goes on from the best plan, once" {
    variant "polish: 0.6"
    vrp-run p.yaml --quiet --rounds 4 --step scores=90,95,80 >result
    [ "$(of plan .seen <result)" = "[[100,0.25],[90,0.75],[95,1]]" ]

}

@test "the first plan stands if nothing beats it, or there is no round" {
    [ "$(toy --rounds 2 --step scores=101 | of plan .cost)" = 100 ]
    [ "$(toy --rounds 0 | of plan .cost)" = 100 ]
    [ "$(toy --time 0 | of plan .cost)" = 100 ]
    [ "$(toy --time 600 --first done=1 | of plan .cost)" = 100 ]
}

@test "a mark that says done ends the search" {
    [ "$(toy --time 600 --step done=3 | of plan .round)" = 3 ]
}

@test "a plan that resumes takes up the progress from there" {
    [ "$(toy --rounds 4 --first resume=0.6 | of run .trace.progress.f64)" = "[0.7,0.8,0.9,1]" ]
}

@test "without a limit, the plan's own time is used, and the run ends cold" {
    toy --first seconds=0.3 | of run .trace.progress.f64 | jq -e '. == sort and .[0] < 1 and .[-1] == 1'
}

@test "of two limits, the first reached ends the run" {
    [ "$(toy --rounds 4 --time 600 | of run .trace.progress.f64)" = "[0.25,0.5,0.75,1]" ]
    toy --rounds 1000000000 --time 0.3 | of plan .round | jq -e '. < 1000000'
}

@test "records far larger than a pipe flow round without deadlock" {
    variant 'loop: [[cat], [toy, step, padding=3000000], [cat]]' 'finish: [[wc, -c]]'
    run -0 timeout 60 vrp-run p.yaml --quiet --rounds 3 --first chunks=6
    ((output > 6 * 2 ** 20 + 3000000))
}

@test "each problem of a stream is searched in turn, by stages that stay alive" {
    toy --rounds 2 --first count=3 --first chunks=0 --trace trace.csv >result
    [ "$(of problem .size <result | xargs)" = "10 20 30" ]
    [ "$(of run .trace.progress.f64 <result | xargs)" = "[0.5,1] [0.5,1] [0.5,1]" ]
    [ "$(of plan .pid <result | uniq | wc -l)" = 1 ]
    [ "$(tail -n 2 trace.csv | cut -d, -f1,2,4 | xargs)" = "3,1,0.5 3,2,1" ]
    [ "$(toy --replay trace.csv --first count=3 | of plan .round | xargs)" = "2 2 2" ]
}

@test "a stage can depend on the problem's size" {
    variant 'loop:' '  - {run: [toy, step, scores=1], when: problem.size < 20}' \
        '  - {run: [toy, step, scores=2], when: [problem.size >= 20, problem.size <= 20]}'
    [ "$(vrp-run p.yaml --rounds 1 --first count=3 | of plan .cost | xargs)" = "1 2 100" ]
    contains "$(vrp-run p.yaml --dry-run)" "scores=1 | # only up to size 19"
}

# shellcheck disable=SC2016
@test "kept records stream to the finish stages or to a file, in flat memory" {
    variant 'keep: [note]'
    [ "$(vrp-run p.yaml --rounds 2 --first count=2 --step notes=2 | jq -r '.round // .type' | xargs)" = "1 1 2 2 1 1 2 2 end" ]
    variant 'keep: [note]' 'finish: []' 'parameters: {output: {type: output}}' 'output: $output'
    run -0 vrp-run p.yaml --rounds 3 --step notes=1 --output notes.records
    contains "$output" "3 records from 3 rounds"
    [ "$(vrp-dump notes.records | jq -r .type | xargs)" = "note note note end" ]
    [[ $BUILD != */asan ]] || return 0
    variant 'keep: [note]' 'finish: [[wc, -c]]'
    (ulimit -v 60000 && vrp-run p.yaml --rounds 100 --step notes=100 --step padding=10000) >bytes
    (($(cat bytes) > 100000000))
}

@test "a dataset's old file survives a run that has no result" {
    echo old >notes.records
    variant 'keep: [note]' 'finish: [["false"]]' 'output: notes.records'
    run -1 vrp-run p.yaml --rounds 1 --step notes=1
    contains "$output" "stage false (p.yaml:4) exited with status 1"
    [ "$(cat notes.records)" = old ]
    [ "$(echo notes*)" = notes.records ]
}

@test "a start that brings no plan, or a round that brings none, is a fault of that stage" {
    variant 'start: [["true"]]'
    run -1 vrp-run p.yaml
    contains "$output" "stage true (p.yaml:3) wrote a bad stream: the stream is empty"
    variant 'start: [[vrp-gen, --stops=3]]'
    run -1 vrp-run p.yaml
    contains "$output" "a problem has no plan"
    variant 'loop: [[vrp-dump], [grep, --line-buffered, -v, plan], [vrp-dump, --pack]]'
    run -1 --separate-stderr vrp-run p.yaml --rounds 1
    # shellcheck disable=SC2154
    contains "$stderr" "a round ends without a plan"
    [ "$(of plan .cost <<<"$output")" = 100 ]
}

@test "a terminal gets one live line, unless --quiet; a pipe gets none; binary goes to neither" {
    variant 'finish: [["true"]]'
    script -qec "vrp-run p.yaml --rounds 2 --first pause=0.2 --step pause=0.2" /dev/null >screen </dev/null
    grep -Eq $'\r[0-9.]+ s  reading, and making a first plan' screen
    grep -Eq $'\r[0-9.]+ s  100%  cost 50  0 routes  0 unplanned' screen
    [ "$(wc -l <screen)" = 1 ]
    [ -z "$(script -qec "vrp-run p.yaml --rounds 2 --quiet" /dev/null </dev/null)" ]
    run -0 vrp-run p.yaml --rounds 2
    [[ $output =~ ^"vrp-run: 2 rounds in "[0-9.]+" s"$ ]]
    variant 'finish: []'
    run -2 script -qec "vrp-run p.yaml" /dev/null </dev/null
    contains "$output" "writes binary records"
}

@test "a reader that has had enough ends the run quietly" {
    variant 'keep: [note]'
    timeout 60 vrp-run p.yaml --quiet --time 600 --step notes=10 2>messages | head -n 1 >first
    [ "${PIPESTATUS[0]}" = 0 ]
    [ ! -s messages ]
    [ "$(jq -r .type first)" = note ]
}

@test "--profile gives each stage its share" {
    toy --rounds 2 --profile 2>profile >/dev/null
    [ "$(cut -d' ' -f1 profile | xargs)" = "stage toy toy vrp-dump vrp-run" ]
    near "$(awk '{ sum += $3 } END { print sum }' profile)" 100 0.3
}

@test "the spool leaves no file, and a folder that cannot hold it is named" {
    mkdir spool
    TMPDIR=spool toy --rounds 1 >/dev/null
    rmdir spool
    TMPDIR=spool run -1 toy --rounds 1
    contains "$output" "cannot keep a temporary file in spool"
}
