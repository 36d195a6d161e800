# Bash completion for all of Crosstown's tools. It asks the tool itself, so it knows a user's own pipelines too.

_crosstown_help() {
    if [[ ${1##*/} == vrp-run ]] && ((COMP_CWORD > 1)); then
        "$1" "${COMP_WORDS[1]}" --help
    else
        "$1" --help
    fi 2>/dev/null </dev/null
}

# Where nothing is offered, the shell completes file names.
_crosstown() {
    local tool=$1 typed=$2 word words=()
    if [[ $typed == -* ]]; then
        mapfile -t words < <(_crosstown_help "$tool" | grep -oP '^  \K--[\w-]+')
    elif [[ ${tool##*/} == vrp-run ]] && ((COMP_CWORD == 1)); then
        mapfile -t words < <("$tool" 2>/dev/null | cut -d ' ' -f 1)
    fi
    COMPREPLY=()
    for word in "${words[@]}"; do
        [[ $word != "$typed"* ]] || COMPREPLY+=("$word")
    done
}

# This file is installed under each tool's name, which is how bash-completion finds it.
complete -o default -F _crosstown "${BASH_SOURCE[0]##*/}"
