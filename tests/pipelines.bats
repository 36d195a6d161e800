#!/usr/bin/env bats
# The pipeline file: parameters, arguments, conditions, and mistakes.
load helpers

# pipeline LINE...: writes p.yaml, whose second line is the first of these.
pipeline() {
    printf '%s\n' "version: 1" "$@" >p.yaml
}

# mistake PART LINE...: that pipeline is refused with PART.
mistake() {
    pipeline "${@:2}"
    refused "$1" vrp-run p.yaml
}

@test "vrp-run alone lists every shipped pipeline, and each explains its options" {
    run -0 vrp-run
    local list=$output file
    for file in "$ROOT"/pipelines/*.yaml; do
        grep -Eq "^$(basename "$file" .yaml) +[A-Z]" <<<"$list"
        run -0 vrp-run "$(basename "$file" .yaml)" --help
        contains "$output" --dry-run
    done
    run -0 vrp-run lns-random --help
    contains "$output" --{time,rounds,workers,seed,output,objective,vehicles,rounding,fleet,column,matrix,start,now}
    refused "no shipped pipeline is named 'slove'" vrp-run slove day.vrp
    refused "needs INPUT; see vrp-run solve --help" vrp-run solve
    refused "the pipeline comes first" vrp-run --time 1 solve day.vrp
}

# shellcheck disable=SC2016
@test "values reach a stage as single arguments, and stay text" {
    pipeline 'parameters: {name: {}, unset: {}, many: {repeat: true}, none: {repeat: true}, on: {type: flag}}' \
        'start: [[printf, "<%s>", $name, "--a=${name}!", --b=$unset, $unset, -m$many, $none, --on=$on, $$name, $1]]'
    run -0 vrp-run p.yaml --name '$(date) $on; *' --many 1 --many '2 3' --on
    [ "$output" = '<$(date) $on; *><--a=$(date) $on; *!><><-m1><-m2 3><--on=true><$name><$1>' ]
}

# shellcheck disable=SC2016
@test "--dry-run prints a shell pipe that does the same, and runs nothing" {
    pipeline 'parameters: {name: {}}' 'start: [[printf, "<%s>", $name, ""], [tee, ran]]'
    vrp-run p.yaml --name $'it\'s $(date)\n"x"' --dry-run >pipe.sh
    [ ! -e ran ]
    [ "$(sh pipe.sh)" = "$(vrp-run p.yaml --name $'it\'s $(date)\n"x"')" ]
    [ "$(cat ran)" = $'<it\'s $(date)\n"x"><>' ]
}

# shellcheck disable=SC2016
@test "parameters are checked before anything runs" {
    pipeline 'parameters:' '  n: {type: integer, min: 1, max: 9, default: 3}' '  kind: {choices: [a, b], required: true}' \
        '  twice: "$n$n"' 'start: [[echo, $twice, $kind]]'
    [ "$(vrp-run p.yaml --kind B)" = "33 b" ]
    [ "$(vrp-run p.yaml --kind a --n 4)" = "44 a" ]
    refused "needs --kind" vrp-run p.yaml
    refused "not between 1 and 9" vrp-run p.yaml --kind a --n 10
    refused "not one of a, b" vrp-run p.yaml --kind c
    refused "unknown option --bogus" vrp-run p.yaml --kind a --bogus
    refused "--time: 'soon' is not a number" vrp-run p.yaml --kind a --time soon
}

# shellcheck disable=SC2016
@test "conditions choose stages" {
    pipeline 'parameters: {n: {type: number}, on: {type: flag, default: true}}' 'start:' '  - [echo]' \
        '  - {run: [sed, s/$/ on/], when: $on}' '  - {run: [sed, s/$/ off/], when: not $on}' \
        '  - {run: [sed, s/$/ two/], when: $n == 2.0}' '  - {run: [sed, s/$/ other/], when: $n != 2}' \
        '  - {run: [sed, s/$/ teen/], when: [$n >= 13, $n < 20]}' '  - {run: [no-such-tool], when: $n > 99}'
    [ "$(vrp-run p.yaml)" = " on other" ]
    [ "$(vrp-run p.yaml --n 2 --on=false)" = " off two" ]
    [ "$(vrp-run p.yaml --n 13)" = " on other teen" ]
    [ "$(vrp-run p.yaml --n 20)" = " on other" ]
}

# shellcheck disable=SC2016
@test "a file amends the one that it extends, and tools are found beside the file that names them" {
    mkdir base
    printf '#!/bin/sh\necho base "$@"\n' >base/greet
    printf '#!/bin/sh\necho impostor\n' >base/vrp-dump
    chmod +x base/*
    pipeline 'parameters: {n: {type: integer, max: 5, default: 1}, gone: {}}' 'start: [[greet, $n]]' 'finish: [[cat, $gone]]'
    mv p.yaml base/p.yaml
    pipeline 'extends: base/p.yaml' 'parameters: {n: 2}' 'finish: [[rev]]'
    [ "$(cd / && vrp-run "$OLDPWD/p.yaml")" = "2 esab" ]
    refused "not between" vrp-run p.yaml --n 6
    refused "unknown option --gone" vrp-run p.yaml --gone x
    printf 'version: 1\nstart: [[vrp-dump, --version]]\n' >base/p.yaml
    contains "$(vrp-run base/p.yaml)" Crosstown
}

# shellcheck disable=SC2016
@test "a mistake is reported with its line" {
    mistake "p.yaml:3: the key 'lop' is not one of" 'start: [[true]]' 'lop: []'
    mistake "p.yaml:3: the key 'start' is repeated" 'start: [[true]]' 'start: [[true]]'
    mistake "p.yaml:4: a stage is a list" 'start:' '  - [true]' '  - nbh-gen | vc-eval'
    mistake "p.yaml:3: no parameter is named 'sead'" 'start:' '  - [echo, $sead]'
    mistake "p.yaml:3: no executable 'no-such-tool'" 'start:' '  - [no-such-tool]'
    mistake "p.yaml:3: the stage names no tool" 'start:' '  - {when: $quiet}'
    mistake "p.yaml:4: a condition reads like" 'start:' '  - run: [true]' '    when: size > 5'
    mistake "p.yaml:2: problem.size can only" 'start: [{run: [true], when: problem.size > 5}]'
    mistake "p.yaml:3: the type 'file' is not one of" 'parameters:' '  a: {type: file}'
    mistake "p.yaml:3: the default must be a number" 'parameters:' '  rounds: many'
    mistake "p.yaml:3: 'Two words' is no name" 'parameters:' '  Two words: 1'
    mistake "p.yaml:3: 'replaces' must name an input" 'parameters:' '  a: {type: output, replaces: b}' 'start: [[true]]'
    mistake "p.yaml:3: the type of 'time' is fixed" 'parameters:' '  time: {type: text}' 'start: [[true]]'
    mistake "p.yaml:3: the default of 'a' refers to 'b'" 'parameters:' '  a: $b' '  b: 1' 'start: [[true]]'
    mistake "p.yaml:3: found character that cannot start" 'start:' $'\t- [true]'
    mistake "p.yaml:3: invalid leading UTF-8" 'start: [[true]]' $'about: \xff'
    mistake "p.yaml:3: a second document" 'start: [[true]]' '---' 'a: 1'
    mistake "p.yaml:2: cannot read" 'extends: other.yaml'
    mistake "p.yaml:2: files extend each other in a circle" 'extends: p.yaml'
    mistake "needs a stage under 'start'" 'loop: [[cat]]'
    echo 'start: [[true]]' >p.yaml
    refused "p.yaml:1: a pipeline needs the line 'version: 1'" vrp-run p.yaml
    printf 'version: 2\nnovelty: 1\n' >p.yaml
    refused "p.yaml:1: version 2 needs a newer Crosstown" vrp-run p.yaml
}

@test "a file saved on Windows reads the same" {
    printf '\xef\xbb\xbfversion: 1\r\nstart:\r\n  - [echo, hello]\r\n' >p.yaml
    [ "$(vrp-run p.yaml)" = hello ]
}

# shellcheck disable=SC2016
@test "aliases work, but neither they nor nesting nor references can blow up" {
    pipeline 'start: [[echo, a], &twice [sed, s/a/aa/], *twice]'
    [ "$(vrp-run p.yaml)" = aaa ]
    limited() {
        # ASan reserves terabytes.
        [[ $BUILD == */asan ]] || ulimit -v 100000
        timeout 10 vrp-run p.yaml
    }
    local i lines=('about: &a0 [x, x]')
    for i in {1..40}; do lines+=("a$i: &a$i [*a$((i - 1)), *a$((i - 1))]"); done
    pipeline "start: [&circle [*circle]]"
    refused "must be text" limited
    pipeline "${lines[@]}" 'start: [*a40]'
    refused "p.yaml:3:" limited
    pipeline "about: &long $(printf 'x%.0s' {1..9999})" "start: [[echo$(printf ', *long%.0s' {1..200})]]"
    refused "aliases make the file larger" limited
    pipeline "start: $(head -c 200000 /dev/zero | tr '\0' '[')"
    refused "nested more deeply" limited
    lines=('parameters:' '  p0: xx')
    for i in {1..40}; do lines+=("  p$i: \$p$((i - 1))\$p$((i - 1))"); done
    pipeline "${lines[@]}" 'start: [[echo, $p40]]'
    refused "longer than the limit" limited
    truncate -s 1G p.yaml
    refused "larger than the limit" limited
}
