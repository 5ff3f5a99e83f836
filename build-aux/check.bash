#!/usr/bin/env bash
# The body of `make check`. Usage, from a build folder: check.bash {unit|bats|smoke}...
# UNIT_TESTS names the cmocka programs.
set -u

export MEMTRIX_BUILDDIR=$PWD
# shellcheck source=selftest/config.bash.in
source selftest/config.bash || exit
# shellcheck source=build-aux/tally.bash
source "$SRCDIR/build-aux/tally.bash"

check_unit() {
    local program
    [[ ${UNIT_TESTS:-} ]] || skips+=("unit tests: configure found no cmocka")
    for program in ${UNIT_TESTS:-}; do
        heading "$program"
        tally_tap "$program" env CMOCKA_MESSAGE_OUTPUT=TAP "./$program"
    done
}

run_bats() {
    local file
    if [[ ! $BATS ]]; then
        skips+=("command tests: configure found no Bats")
        return
    fi
    for file; do
        heading "selftest/${file##*/}"
        tally_tap "selftest/${file##*/}" "$BATS" --tap --print-output-on-failure "$file"
    done
}

check_bats() {
    run_bats "$SRCDIR"/selftest/*.bats
}

check_smoke() {
    if [[ ! $HAVE_RUNNER ]]; then
        skips+=("smoke level: built with --disable-runner")
        return
    fi
    heading "smoke level"
    tally "smoke level" ./runtests -tests=testlist -level=smoke -known=auto
}

for part; do
    "check_$part"
done
tally_finish
