# `load helpers` puts the built tools on PATH and starts each test in an empty scratch folder.
# A file that defines its own setup() calls enter_scratch first.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TESTDATA=$ROOT/testdata
BUILD=$(cd "$ROOT" && realpath -m "${BUILD:-build}")
PATH=$BUILD/bin:$PATH
export ROOT TESTDATA PATH
# Prepared maps must not land in the user's own cache.
export XDG_CACHE_HOME=${BATS_TEST_TMPDIR:-$BATS_RUN_TMPDIR}/cache

enter_scratch() {
    mkdir "$BATS_TEST_TMPDIR/scratch"
    cd "$BATS_TEST_TMPDIR/scratch" || return
}

setup() {
    enter_scratch
}

# contains TEXT PART...: each PART occurs in TEXT.
contains() {
    local text=$1 part
    for part in "${@:2}"; do
        if [[ $text != *"$part"* ]]; then
            printf 'expected "%s" in:\n%s\n' "$part" "$text" >&2
            return 1
        fi
    done
}

# refused PART COMMAND...: the command exits with 2, for bad input, and its message has PART.
refused() {
    local message status=0
    message=$("${@:2}" 2>&1 >/dev/null) || status=$?
    contains "status $status: $message" "status 2: " "$1"
}

# near A B [TOLERANCE]: two numbers differ by at most the tolerance, by default 0.01.
near() {
    if ! jq -en "(($1) - ($2) | fabs) <= ${3:-0.01}" >/dev/null; then
        echo "expected $1 to be within ${3:-0.01} of $2" >&2
        return 1
    fi
}
