#!/usr/bin/env bats
# The manual is true. DOCS=docs/PAGE.md narrows these tests to one page.
load helpers

pages() {
    if [ -n "${DOCS:-}" ]; then
        echo "$DOCS"
    else
        (cd "$ROOT" && ls README.md docs/*.md)
    fi
}

@test "the commands on every page run" {
    failed=()
    for page in $(pages); do
        folder=$BATS_TEST_TMPDIR/${page##*/}
        mkdir "$folder"
        for part in testdata pipelines models docs; do
            [ ! -d "$ROOT/$part" ] || cp -r "$ROOT/$part" "$folder"
        done
        "$ROOT/tests/doc-script" "$ROOT/$page" >"$folder.sh"
        if ! (cd "$folder" && bash -euxo pipefail "$folder.sh") >"$folder.log" 2>&1 </dev/null; then
            failed+=("$page")
            echo "$page:"
            tail "$folder.log"
        fi
    done
    [ "${#failed[@]}" -eq 0 ]
}

@test "every link leads to a file" {
    for page in $(pages); do
        while read -r target; do
            [ -e "$ROOT/$(dirname "$page")/$target" ] || echo "$page links to $target"
        done < <(grep -oP '\]\(\K(?!https?:)[^)#]+' "$ROOT/$page")
    done | diff /dev/null -
}

@test "the README lists every page" {
    for page in "$ROOT"/docs/*.md; do
        contains "$(<"$ROOT/README.md")" "(docs/${page##*/})"
    done
}
