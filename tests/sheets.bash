# For the tests of a day's two sheets. `load helpers` and `load import` first.

SHEETS=(stops.csv --fleet fleet.csv)

setup() {
    enter_scratch
    stops id,x,y A,3,4
    fleet id,x,y van,0,0
}

stops() { lines_to stops.csv "$@"; }
fleet() { lines_to fleet.csv "$@"; }
reads() { gives "$1" "$2" "${SHEETS[@]}" "${@:3}"; }
fails() { refused "$1" vrp-import "${SHEETS[@]}" "${@:2}"; }
stderr_of_import() { { vrp-import "${SHEETS[@]}" >records; } 2>&1 || true; }
says() { contains "$(stderr_of_import)" "$@"; }

# The windows in hours, as [opening, closing] pairs.
HOURS='[.windows[]] | transpose | map(map(numbers /= 3600))'
export HOURS
