# shellcheck shell=bash
# A suite of fakes around the real runner: runner_fake.c as the probe and as `matrix`, and a
# launcher that logs its arguments and starts one process.

load common

setup() {
    require_runner
    unset MTEST_GPU MTEST_MEMTYPES MTEST_YIELD MPITEST_TIMEOUT MPITEST_PROGRAM_WRAPPER
    local suite=$BATS_TEST_TMPDIR/suite
    mkdir -p "$suite"/{runner,mtest} "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    cp "$BUILDDIR/runner/runtests" "$suite/runner"
    cp "$SRCDIR/runtests" "$suite"
    ln -s "$BUILDDIR/selftest/runner_fake" "$suite/mtest/memtrix-probe"
    ln -s "$BUILDDIR/selftest/runner_fake" matrix
    echo 'matrix 2' >testlist
    script launcher <<'END'
[ "$1" = --version ] && echo "${FAKE_VERSION:-}" && exit
echo "$*" >>"${0%/*}/launches"
while [ "${1#/}" = "$1" ]; do shift; done
exec "$@"
END
    export MPIEXEC=$PWD/launcher
    RUNTESTS=$suite/runtests
}

# script NAME <BODY
script() {
    { echo '#!/bin/sh' && cat; } >"$1"
    chmod +x "$1"
}

# expect STATUS TEXT [OPTION...]: the runner must exit so, and say so.
expect() {
    local said code=0
    said=$("$RUNTESTS" "${@:3}" 2>&1) || code=$?
    echo "exit $code: $said"
    [[ $code == "$1" && $said == *"$2"* ]]
}

# cells COUNT CONDITION: so many cells of the latest run must meet the jq condition.
cells() {
    local found
    found=$(jq -s "map(select($2)) | length" results/latest/cells.jsonl)
    echo "$found cells with $2"
    [[ $found == "$1" ]]
}

launches() {
    grep -c -- -cells= launches
}
