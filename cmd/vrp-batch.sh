#!/bin/bash
# Runs one command for each item of a batch. GNU parallel or Slurm does the scheduling, and calls this
# script again with --task. Both read the same description, which is saved in the results folder.
set -euo pipefail
shopt -s nullglob

usage() {
    cat <<'USAGE'
Usage: vrp-batch [OPTION]... --into FOLDER ITEMS -- COMMAND...

Runs a command for each item of a batch, on this machine's cores or as a Slurm job array.
ITEMS is a folder, whose files and folders are the items, or a range of numbers such as 1..20.
In the command, {} stands for the item and {out} for the item's own folder of results, which
also gets the command's stdout and log. An item that has finished is skipped while its command,
and the files that the command names, stay the same. Items that fail are listed, with status 1.

    vrp-batch --into plans depots -- vrp-run solve {} --output {out}/plan.html

Options:
  --into FOLDER             where each item gets its folder of results
  --cores N                 cores for each item, which become the tools' default workers (1)
  --jobs N                  most items at once (as many as the cores or the cluster allow)
  --join FILE               when all items have finished, write their stdout here, in order
  --slurm                   submit a job array and wait for it
  --sbatch OPTION           pass this on to sbatch, such as --time=10; implies --slurm; may be repeated
  --help                    show this help
  --version                 show the version
USAGE
}

# Sites that allow larger arrays still limit a user's jobs. In a larger batch, each task takes several items.
readonly MOST_TASKS=1000 MOST_ITEMS=100000

say() {
    echo "vrp-batch: $*" >&2
}

refuse() {
    say "$@"
    exit 2
}

parse_options() {
    into='' cores=1 jobs='' join='' slurm=false source='' sbatch_options=()
    while (($#)) && [[ $1 != -- ]]; do
        [[ $1 != --*=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
        case $1 in
        --help | -h) usage; exit ;;
        --version) echo 'vrp-batch (Crosstown) @VERSION@'; exit ;;
        --slurm) slurm=true ;;
        --into | --cores | --jobs | --join | --sbatch)
            [[ ${2:---} != -- ]] || refuse "$1 needs a value"
            set_option "$1" "$2"
            shift
            ;;
        -*) refuse "unknown option $1; see vrp-batch --help" ;;
        *)
            [[ -z $source ]] || refuse "unexpected argument '$1': give one folder or range, then -- and the command"
            source=$1
            ;;
        esac
        shift
    done
    template=("${@:2}")
    [[ $into && $source && ${template[*]} ]] || refuse "needs --into FOLDER ITEMS -- COMMAND; see vrp-batch --help"
    [[ ${template[*]} == *'{}'* ]] || refuse "the command has no {}, so it would be the same for every item"
}

set_option() {
    case $1 in
    --sbatch) slurm=true sbatch_options+=("$2") ;;
    --cores | --jobs)
        [[ $2 =~ ^[1-9][0-9]{0,5}$ ]] || refuse "$1: '$2' is not a whole number from 1 to 999999"
        ;;&
    --into | --join | --cores | --jobs) printf -v "${1#--}" %s "$2" ;;
    esac
}

list_items() {
    local LC_COLLATE=C # one order on every machine
    if [[ -d $source ]]; then
        [[ $(realpath -m -- "$into")/ != "$(realpath -- "$source")"/* ]] ||
            refuse "--into $into lies in $source, where results would be taken for items"
        items=("${source%/}"/*)
    elif [[ $source =~ ^([0-9]{1,10})\.\.([0-9]{1,10})$ ]]; then
        mapfile -t items < <(seq "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}" | head -n $((MOST_ITEMS + 1)))
    else
        refuse "$source is neither a folder nor a range such as 1..20"
    fi
    ((${#items[@]})) || refuse "$source has no items"
    ((${#items[@]} <= MOST_ITEMS)) || refuse "$source has more than $MOST_ITEMS items"
}

# Sets `out` and `words` for an item. It works in one pass, so that braces in an item's name stay as they are.
expand() {
    local rest word
    out=$into/${1##*/} words=()
    for rest in "${template[@]}"; do
        word=''
        while [[ $rest =~ ^(.*)\{(out)?\}(.*)$ ]]; do
            if [[ ${BASH_REMATCH[2]} ]]; then
                word=$out${BASH_REMATCH[3]}$word
            else
                word=$1${BASH_REMATCH[3]}$word
            fi
            rest=${BASH_REMATCH[1]}
        done
        words+=("$rest$word")
    done
}

# What an item's result depends on: the command, the item's files, and other files that the command names.
fingerprint() {
    local word files=()
    [[ $1 != */* ]] || mapfile -d '' files < <(find -L "$(realpath -ms -- "$1")" -type f -print0 | LC_ALL=C sort -z)
    for word in "${words[@]}"; do
        word=${word#--*=}
        [[ ! -f $word || $word == "$out"/* ]] || files+=("$word")
    done
    echo "vrp-batch 1, cores $cores: ${words[*]@Q}"
    ((${#files[@]} == 0)) || cat -- "${files[@]}" | sha256sum
}

# The stamp also lists the results, so that an item with one of them missing is done again.
stamp() {
    local results=("$out"/*)
    printf '%s\n' "$1" "${results[@]@Q}"
}

finished() {
    expand "$1"
    [[ -f $out/.finished && $(<"$out/.finished") == "$(stamp "$(fingerprint "$1")")" ]]
}

run_item() {
    local inputs status=0
    expand "$1"
    inputs=$(fingerprint "$1" 2>"$out/log") &&
        CROSSTOWN_WORKERS=$cores "${words[@]}" </dev/null >"$out/stdout" 2>"$out/log" || status=$?
    if ((status == 0)); then
        stamp "$inputs" >"$out/.finished"
    else
        echo "$status" >"$out/.failed"
    fi
}

run_task() {
    # An interrupted solver still writes its best plan and may exit with 0, but its item is not finished.
    trap 'exit 1' INT TERM HUP
    # shellcheck source=/dev/null
    source "$1"
    for ((i = ${2:-$SLURM_ARRAY_TASK_ID}; i < ${#pending[@]}; i += tasks)); do
        run_item "${pending[i]}"
    done
}

run_on_this_machine() {
    local slots=$(($(nproc) / cores))
    seq 0 $((tasks - 1)) | parallel --plain --quote --jobs "${jobs:-$((slots ? slots : 1))}" \
        --termseq TERM,2000,KILL,25 "$self" --task ::: "$description" :::: - &
    trap 'kill $! 2>/dev/null' INT TERM HUP
    wait $! || wait
}

# The size of the array: the least of the pending items, our own limit and the site's two.
count_slurm_tasks() {
    local config pattern most=$MOST_TASKS
    config=$(scontrol show config 2>/dev/null) || true
    for pattern in 'MaxArraySize *= *([0-9]+)' 'max_array_tasks=([0-9]+)'; do
        [[ ! $config =~ $pattern ]] || most=$((BASH_REMATCH[1] < most ? BASH_REMATCH[1] : most))
    done
    most=$((most ? most : 1)) # 0 switches arrays off
    echo $((${#pending[@]} < most ? ${#pending[@]} : most))
}

run_on_slurm() {
    local name array=(--array "0-$((tasks - 1))${jobs:+%$jobs}") only=()
    ((tasks > 1)) || array=() only=(0)
    name=vrp-batch-$(sha256sum <<<"$description" | head -c 12)
    # We hold the folder's lock, so a job of this name is left over from a run that was killed.
    scancel --user "$(id -u)" --name "$name" || true
    sbatch --wait --job-name "$name" "${array[@]}" --cpus-per-task "$cores" \
        --export ALL --output "${into//%/%%}/.slurm.log" --open-mode append "${sbatch_options[@]}" \
        "$self" --task "$description" "${only[@]}" >&2 &
    trap 'scancel --user "$(id -u)" --name "$name"' INT TERM HUP
    wait $! || wait
}

run_pending() {
    local scheduler=parallel self description tasks=${#pending[@]}
    if $slurm; then
        scheduler=sbatch tasks=$(count_slurm_tasks)
    fi
    type -P "$scheduler" >/dev/null || refuse "needs the program $scheduler, which is not installed"
    self=$(realpath "$0")
    description=$(realpath -- "$into")/.description
    declare -p into cores template pending tasks >"$description"
    if $slurm; then run_on_slurm; else run_on_this_machine; fi 9>&-
    trap - INT TERM HUP
}

find_pending() {
    local item
    pending=()
    for item in "${items[@]}"; do
        if ! finished "$item"; then
            pending+=("$item")
            mkdir -p -- "$out"
            rm -f -- "$out/.finished" "$out/.failed"
        fi
    done
}

report() {
    local item failures=0
    for item in "${pending[@]}"; do
        expand "$item"
        [[ ! -f $out/.finished ]] || continue
        failures=$((failures + 1))
        if [[ -f $out/.failed ]]; then
            say "$item failed with status $(<"$out/.failed"): $(tail -n 1 -- "$out/log") (see $out/log)"
        else
            say "$item did not finish"
        fi
    done
    say "$((${#pending[@]} - failures)) done, $((${#items[@]} - ${#pending[@]})) skipped, $failures failed"
    ((failures == 0))
}

join_outputs() {
    local item
    for item in "${items[@]}"; do
        printf '%s\0' "$into/${item##*/}/stdout"
    done | xargs -0 cat -- >"$join.partial"
    if [[ -f $join ]]; then
        chmod --reference="$join" -- "$join.partial"
        chown --quiet --reference="$join" -- "$join.partial" || chgrp --quiet --reference="$join" -- "$join.partial" ||
            chmod g=o -- "$join.partial"
    fi
    mv -- "$join.partial" "$join"
}

main() {
    { true 3>&1; } 2>/dev/null || refuse "cannot write: stdout is closed"
    parse_options "$@"
    list_items
    PATH=$(dirname "$(realpath "$0")"):$PATH
    [[ -z $join || (-w $(dirname -- "$join") && ! -d $join) ]] || refuse "--join: cannot write $join"
    { mkdir -p -- "$into" && exec 9>"$into/.lock"; } || refuse "--into: cannot write in $into"
    flock --nonblock 9 || refuse "another vrp-batch is at work in $into"
    find_pending
    ((${#pending[@]} == 0)) || run_pending
    report
    [[ -z $join ]] || join_outputs
}

if [[ ${1:-} == --task ]]; then
    run_task "${@:2}"
else
    main "$@"
fi
