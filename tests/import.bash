# For the tests of vrp-import. `load helpers` first.

# imported FILTER ARGUMENT...: the jq filter on the problem record, whose typed arrays become plain ones.
# The plan record, if there is one, is under .plan.
imported() {
    vrp-import "${@:2}" >records || return
    vrp-dump <records | jq -cs 'walk(if type == "object" and (.f64 // .i32 // .u32) then .[]
            elif type == "number" then . + 0 else . end)
        | .[0] + {plan: map(select(.type == "plan"))[0], chunks: map(select(.type == "matrix").cells)} | '"$1"
}

# gives EXPECTED FILTER ARGUMENT...
gives() {
    local actual
    actual=$(imported "${@:2}")
    if [[ $actual != "$1" ]]; then
        printf '%s\n  is %s\n not %s\n' "$2" "$actual" "$1" >&2
        return 1
    fi
}

# lines_to FILE LINE...
lines_to() {
    printf '%s\n' "${@:2}" >"$1"
}

# limited COMMAND...: with 400 MB of address space and 10 seconds. The sanitizers reserve terabytes.
limited() {
    (
        [[ $BUILD == *san ]] || ulimit -v 400000
        timeout 10 "$@"
    )
}
