#!/usr/bin/env bats
# Streams: vrp-dump, streams that are cut or malformed, and the stored examples of each format.
load helpers

STORED=$TESTDATA/stored
END='{"type":"end","version":1}'

@test "a stream goes to JSON and back without loss" {
    vrp-gen --stops 30 | vrp-construct | nbh-gen --candidates 2 | subsolve-cross --all >stream
    vrp-dump stream >first.jsonl
    vrp-dump --pack first.jsonl >packed
    vrp-dump - <packed | cmp - first.jsonl
    cmp <(vc-eval <stream | vrp-export --quiet) <(vc-eval <packed | vrp-export --quiet)
}

@test "every kind of value survives" {
    line='{"type":"x","version":1,"a":[null,true,-5,2.0,0.1,1e+300,"é\n\"",{"float":["-inf"]},{"i32":1}],'
    line+='"b":{"f32":[0.1,"nan",16777216,-0]},"c":{"i64":[-9223372036854775807]},"d":{"u32":[4294967295]},'
    line+=$'"i":"e\xcc\x81\\u0000z","durations":[[-1]],'
    line+='"e":{"bytes":[0,255]},"f":{"raw_text":[233]},"g":{"i32":[-1]},"h":{"f64":[0.30000000000000004]}}'
    [ "$(printf '%s\r\n\n' "$line" "$END" | vrp-dump --pack | vrp-dump | head -n 1)" = "$line" ]
}

@test "the bytes are what the manual says" {
    bytes=$(printf '%s\n' '{"type":"end","version":1,"v":{"i32":[1,-2]}}' | vrp-dump --pack | od -An -tx1 | tr -d ' \n')
    [ "$bytes" = 83a474797065a3656e64a776657273696f6e01a176d70101000000feffffff ]
}

@test "lines that are no stream are refused with their place" {
    pack() { printf '%s\n' "$@" | vrp-dump --pack; }
    refused "line 2: not valid JSON" pack "$END" '{"type":'
    refused "line 1: field 'v': item 2 is no i32" pack '{"type":"x","version":1,"v":{"i32":[1,2147483648]}}' "$END"
    refused "line 1: the key 'v' is repeated" pack '{"type":"x","version":1,"v":1,"v":2}' "$END"
    refused "9223372036854775808 is out of range" pack '{"type":"x","version":1,"v":9223372036854775808}' "$END"
    refused "item 1 is no u32" pack '{"type":"x","version":1,"v":{"u32":[-1]}}' "$END"
    refused "has no type" pack '{"version":1}' "$END"
    refused "version 2 needs a newer Crosstown" pack '{"type":"x","version":2}' "$END"
    refused "cut short" pack '{"type":"x","version":1}'
}

@test "a cut stream is an error for every tool, and no shorter result" {
    size=$(wc -c <"$STORED/round.records")
    for length in 0 1 $((size / 2)) $((size - 21)) $((size - 1)); do
        head -c "$length" "$STORED/round.records" >part
        for tool in vrp-dump vrp-construct nbh-gen subsolve-cross vc-eval "vrp-export --output plan.sol" "vrp-run solve -"; do
            # shellcheck disable=SC2086
            run -2 $tool <part
        done
        [ ! -e plan.sol ]
    done
}

@test "a declared length allocates nothing by itself" {
    [[ $BUILD != */asan ]] || skip "ASan reserves terabytes"
    limited() { ulimit -v 50000 && printf '%b' "$1" | timeout 10 vrp-dump; }
    refused "cut short" limited '\x81\xa1a\xdd\x03\x00\x00\x00'
    refused "cut short" limited '\x81\xa1a\xc6\x30\x00\x00\x00'
    refused "larger than the limit" limited '\x81\xa1a\xdb\xff\xff\xff\xff'
    refused "nested too deeply" limited "\x81\xa1a$(printf '\\x91%.0s' {1..99})"
}

@test "a tool at a closed pipe ends quietly, and writes no binary to a terminal" {
    vrp-gen --stops 5000 >stream
    (trap '' PIPE && vrp-dump stream 2>messages | head -c 1 >/dev/null)
    [ ! -s messages ]
    run -2 script -qec "vrp-dump --pack /dev/null" /dev/null </dev/null
    contains "$output" "writes binary records"
}

@test "a terminal that passes bytes unchanged, as under srun --unbuffered, carries records" {
    vrp-gen --stops 10 | vrp-construct >stream
    script -qec "stty -opost; vc-eval <stream" /dev/null </dev/null | cmp - <(vc-eval <stream)
}

@test "the stored problem, plan, neighbourhood and patch records still open" {
    [ "$(vrp-dump "$STORED/round.records" | jq -r .type | uniq | xargs)" = "problem matrix plan neighbourhood patch round end" ]
    vc-eval <"$STORED/round.records" | vrp-export --output patched.json
    vrp-dump "$STORED/round.records" | grep -v '"type":"patch"' | vrp-dump --pack | tee unpatched | vrp-export --output stored.json
    subsolve-cross <unpatched | vc-eval | vrp-export --output solved.json
    [ "$(jq .summary.cost stored.json patched.json solved.json | xargs)" = "29 5 5" ]
}

@test "the stored pipeline, checkpoint and trace still open" {
    vrp-run "$STORED/pipeline.yaml" "$STORED/ring.vrp" --start "$STORED/checkpoint.records" --rounds 2 --output plan.json
    jq -e '.summary.cost == 5 and .run.trace.progress == [0.75, 1]' plan.json
    vrp-run "$STORED/pipeline.yaml" "$STORED/ring.vrp" --replay "$STORED/trace.csv" --output plan.json
    jq -e '.run.trace.progress == [0.25, 0.5, 1]' plan.json
}
