#!/usr/bin/env bats
# Our type maps against this MPI's.

load common

@test "random layouts have this MPI's size, bounds and order" {
    run launch 1 "$BUILDDIR/selftest/programs/typemaps" 0 3000
    [[ ${lines[-1]} =~ ^(299[0-9]|3000)' of 3000 agree'$ ]]
    # Open MPI takes a stride of -1 byte for +1: known/traces/stride_minus_one.c.
    [[ $MPI_FLAVOR != openmpi ]] || output=$(grep -vE 'vector\([0-9]+, 1, -1( B)?, MPI_BYTE\)' <<<"$output")
    [[ $output != *differs* ]]
}
