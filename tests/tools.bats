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

@test "every tool fails if its stdout is closed or full" {
    for tool in $(tools); do
        refused 'stdout is closed' bash -c "$tool --help >&-"
        run ! bash -c "$tool --help >/dev/full"
    done
    vrp-gen --stops 5 >day
    refused 'stdout is closed' bash -c 'vrp-run solve day --rounds 1 >&-'
    refused 'stdout is closed' bash -c 'vrp-run >&-'
}

@test "with stdin and stderr closed, no message lands in an output" {
    vrp-run solve "$TESTDATA/stored/ring.vrp" --rounds 1 --output open.sol
    vrp-run solve "$TESTDATA/stored/ring.vrp" --rounds 1 --output closed.sol <&- 2>&-
    cmp open.sol closed.sol
}

@test "a replaced output keeps its mode, owner and group" {
    touch day.vrp all
    chmod 640 day.vrp all
    chown 1:2 day.vrp all || chgrp "$(id -G | awk '{ print $NF }')" day.vrp all
    before=$(stat -c '%a %u %g' day.vrp all)
    vrp-gen --recipe cvrp --stops 5 --output day.vrp
    vrp-batch --into results --join all 1..1 -- echo '{}'
    [ -s day.vrp ]
    [ -s all ]
    [ "$(stat -c '%a %u %g' day.vrp all)" = "$before" ]
}

@test "every tool refuses an unknown option by name" {
    for tool in $(tools); do
        # The options of vrp-run are those of its pipeline.
        [ "$tool" = vrp-run ] && command=(vrp-run solve) || command=("$tool")
        refused --no-such-option "${command[@]}" --no-such-option </dev/null
    done
}
