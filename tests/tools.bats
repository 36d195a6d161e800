#!/usr/bin/env bats
# What every tool has in common.
load helpers

tools() {
    basename -a "$ROOT"/cmd/* | cut -d . -f 1
}

@test "every tool explains itself" {
    for tool in $(tools); do
        run -0 "$tool" --help
        contains "$output" "Usage: $tool"
    done
}

@test "every tool gives the Makefile's version" {
    version=$(sed -n 's/^VERSION := //p' "$ROOT/Makefile")
    for tool in $(tools); do
        run -0 "$tool" --version
        [ "$output" = "$tool (Crosstown) $version" ]
    done
}

@test "every tool refuses an unknown option by name" {
    for tool in $(tools); do
        # The options of vrp-run are those of its pipeline.
        [ "$tool" = vrp-run ] && command=(vrp-run solve) || command=("$tool")
        refused --no-such-option "${command[@]}" --no-such-option </dev/null
    done
}
