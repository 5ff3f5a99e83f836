# shellcheck shell=bash disable=SC2034
# A suite of fakes around the real runner: runner_fake.c as the probe and as `matrix`, and a
# launcher that logs its arguments and starts one process.

# shellcheck source=selftest/common.bash
source "${BASH_SOURCE[0]%/*}/common.bash"

setup() {
    require_runner
    unset "${!MTEST_@}" "${!MPITEST_@}" "${!RUNTESTS_@}" V VERBOSE MAKEFLAGS
    local suite=$BATS_TEST_TMPDIR/suite
    mkdir -p "$suite"/{runner,mtest,known} "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    cp "$BUILDDIR/runner/runtests" "$suite/runner"
    cp -r "$SRCDIR"/{runtests,checktests,profiles} "$suite"
    cp "$SRCDIR/known/catalogue.txt" "$suite/known"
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
    CELL=fake/one/np=2/even=host/odd=host/count=2/op=sum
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

# statuses WORD...: the latest run's cells have these, in this order.
statuses() {
    diff <(jq -r .status results/latest/cells.jsonl | xargs) <(echo "$*")
}

# await COMMAND...
await() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.1
    done
    false
}

stray_is_gone() {
    [[ -s stray && ! -d /proc/$(<stray) ]]
}

# ids FOLDER
ids() {
    jq -r .id "$1/cells.jsonl" | sort
}

# reports_are_valid FOLDER: to readers that we did not write.
reports_are_valid() {
    if ! command -v xmllint || ! command -v prove; then
        skip "needs xmllint and prove"
    fi
    xmllint --noout "$1/junit.xml"
    local said
    said=$(prove --exec cat "$1/results.tap" 2>&1 || true)
    [[ $said == *"Result: "* && $said != *"Parse errors"* ]]
}
