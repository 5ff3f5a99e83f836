#!/usr/bin/env bats
# Our type maps against this MPI's.

load common

@test "random layouts have this MPI's size, bounds and order" {
    run launch 1 "$BUILDDIR/selftest/programs/typemaps" 0 3000
    [[ $status == 0 && $output == '3000 of 3000 agree' ]]
}
