#!/usr/bin/env bats
# Installing, the Debian package, man pages and completion.
load helpers

# With MAKEFLAGS cleared and `all` taken as built, these tests never compile.
make_here() {
    MAKEFLAGS='' make -s -C "$ROOT" -o all BUILD="$(realpath --relative-to "$ROOT" "$BUILD")" "$@"
}

setup_file() {
    make_here install DESTDIR="$BATS_FILE_TMPDIR/stage" PREFIX='/opt/cross town'
    # Moving it shows that no path is built in.
    export INSTALLED=$BATS_FILE_TMPDIR/moved
    mv "$BATS_FILE_TMPDIR/stage/opt/cross town" "$INSTALLED"
}

solve_demo_with() {
    local demo=$1/share/doc/crosstown/testdata/demo
    env PATH=/usr/bin:/bin "$1/bin/vrp-run" solve "$demo/stops.csv" --fleet "$demo/fleet.csv" --rounds 2 \
        --output plan.json
    jq -e '[.routes[].steps[] | select(.type == "job")] | length > 100' plan.json
}

offered() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _crosstown "$1" "${COMP_WORDS[-1]}"
    echo "${COMPREPLY[*]}"
}

@test "installed tools solve the demo" {
    solve_demo_with "$INSTALLED"
}

@test "installed tools use the installed pipelines and not the checkout's" {
    cp -r "$INSTALLED" copy
    mv copy/share/crosstown/pipelines/{neuro-cross,renamed}.yaml
    run -0 copy/bin/vrp-run
    contains "$output" renamed
    refused neuro-cross copy/bin/vrp-run neuro-cross --help
}

@test "installed pipelines find their stages and the installed models" {
    vrp-gen --recipe mtsp --stops 30 >tours
    cp -r "$INSTALLED" bare
    rm bare/share/crosstown/models/*
    for pipeline in lns-gnn lns-forest neuro-cross; do
        PATH=/usr/bin:/bin "$INSTALLED/bin/vrp-run" "$pipeline" tours --rounds 1 --output plan.sol
        run ! bare/bin/vrp-run "$pipeline" tours --rounds 1
        contains "$output" share/crosstown/models/
    done
}

@test "uninstall removes what was installed and nothing else" {
    cp -r "$INSTALLED" prefix
    touch prefix/share/crosstown/pipelines/mine.yaml
    make_here uninstall PREFIX="$PWD/prefix"
    [ "$(find prefix -type f)" = prefix/share/crosstown/pipelines/mine.yaml ]
}

@test "the Debian package names its libraries and solves the demo" {
    make_here deb
    package=$BUILD/crosstown_$(vrp-run --version | cut -d ' ' -f 3)_$(dpkg --print-architecture).deb
    contains "$(dpkg-deb --field "$package" Depends)" libyaml libmsgpack libblis
    dpkg-deb --extract "$package" root
    solve_demo_with root/usr
}

@test "each tool's man page has all of its options" {
    for tool in "$INSTALLED"/bin/*; do
        mapfile -t options < <("$tool" --help | grep -oP '^  \K--[\w-]+')
        contains "$(tr -d '\134' <"$INSTALLED/share/man/man1/${tool##*/}.1")" "${options[@]/#/fB}"
        contains "$(tr -d '\134' <"$INSTALLED/share/man/man7/crosstown.7")" "${tool##*/}"
    done
    contains "$(<"$INSTALLED/share/man/man1/vrp-run.1")" fleet checkpoint
}

@test "completion offers pipelines, their parameters and each tool's options" {
    # shellcheck source=../make/packaging/completion.bash
    source "$INSTALLED/share/bash-completion/completions/vrp-run"
    [ "$(offered vrp-run lns-ra)" = lns-random ]
    [ "$(offered vrp-run solve stops.csv --fl)" = --fleet ]
    [ "$(offered vrp-run solve sto)" = '' ]
    for tool in "$INSTALLED"/bin/*; do
        # shellcheck source=../make/packaging/completion.bash
        source "$INSTALLED/share/bash-completion/completions/${tool##*/}"
        complete -p "${tool##*/}"
        [ "$(offered "$tool" --versi)" = --version ]
    done
}
