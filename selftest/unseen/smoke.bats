#!/usr/bin/env bats
# The smoke level as a new user meets it: with no known failures and no time limit.

bats_require_minimum_version 1.5.0
load ../common

@test "the smoke level runs to its end, on an MPI that has bugs" {
    require_runner
    cd "$BATS_TEST_TMPDIR"
    unset "${!MTEST_@}" "${!MPITEST_@}"
    run -1 timeout -k 5 900 "$RUNTESTS" -tests=testlist -level=smoke -recheck=0 -results=r
    [[ ${lines[-2]} == 'FAILED; '*' cells verified bytes on '* ]]
    jq -e '.complete and .totals.pass > 0.85 * .planned' r/run.json
    run -0 "$RUNTESTS" -report=r -known=auto
    "$BUILDDIR/selftest/catalogue_width" "$SRCDIR/known/catalogue.txt" r
    jq -se 'all(.message // "" | contains("the test is at fault") | not)' r/cells.jsonl
}
