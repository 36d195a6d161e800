#!/usr/bin/env bats
# The shape of the library, as docs/architecture.md describes it.

setup() {
    cd "$BATS_TEST_DIRNAME/../lib" || return
}

@test "no folders of the library include each other, directly or in a circle" {
    local includes
    includes=$(grep -r --include='*.[ch]' '^#include "' . | sed -nE 's|^\./(.*)/[^/]*:#include "(.*)/[^/]*".*|\1 \2|p')
    grep -qx 'write/page model' <<<"$includes"
    tsort <<<"$includes" >/dev/null
}

@test "the limit on distance is named in at most 12 files" {
    run grep -rliE 'max_distance|RULE_DISTANCE|max_km' .
    [ "$status" = 0 ]
    ((${#lines[@]} <= 12))
}
