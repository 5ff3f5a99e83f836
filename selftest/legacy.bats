#!/usr/bin/env bats
# The names of MPICH's suite for life cycle, output, communicators, windows and threads.

load common

# legacy RANKS NAME [ARGUMENT...]
legacy() {
    run launch "$1" "$BUILDDIR/selftest/programs/legacy_$2" "${@:3}"
}

# ended STATUS OUTPUT
ended() {
    echo "$output"
    [[ $status == "$1" && $output == "$2" ]]
}

@test "the iterators give every communicator and window that fits, then start over" {
    legacy 3 comms
    ended 0 "whole=5 any=9 two=8 huge=0 inter=7 full=6 both=12 windows=4 passive=2  No Errors"
    legacy 1 comms
    ended 0 "whole=4 any=4 two=0 huge=0 inter=0 full=0 both=4 windows=4 passive=2  No Errors"
}

@test "threads meet at barriers, exclude each other and test communicators at once" {
    legacy 2 threads
    ended 0 " No Errors"
}

@test "the 17 collectives give the right values in both forms" {
    legacy 2 collectives
    ended 0 " No Errors"
}

@test "run() gets a main, and its arguments joined by blanks" {
    MPITEST_VERBOSE=2 legacy 1 run 0 -a=b c
    ended 0 $'[0 -a=b c]\n No Errors'
    MPITEST_VERBOSE=1 legacy 1 run
    ended 0 " No Errors"
}

@test "errors are summed over the ranks, and set the exit status unless that is turned off" {
    legacy 2 run 3
    [[ $status != 0 && $output == *" Found 6 errors"* ]]
    MPITEST_RETURN_WITH_CODE=no legacy 2 run 3
    ended 0 " Found 6 errors"
}

@test "MTest_Init leaves the world alone, and MPI_Finalize may follow MTest_Finalize" {
    legacy 2 lifecycle undisturbed
    ended 0 " No Errors"
}

@test "a status is checked field by field" {
    legacy 1 lifecycle statuses
    ended 0 " No Errors"
}

@test "the variables set thread level, stress and buffer size" {
    legacy 1 lifecycle settings
    ended 0 $'multiple=0 stress=0 buffer=1073741824\n No Errors'
    MPITEST_THREADLEVEL_DEFAULT=MULTIPLE MPITEST_STRESS=1 MPITEST_MAXBUFFER=99 \
        legacy 1 lifecycle settings
    ended 0 $'multiple=1 stress=1 buffer=99\n No Errors'
}

@test "errors are printed with their class, and MTestError ends the job" {
    legacy 1 lifecycle errors
    [[ $status != 0 && $output != *"No Errors"* && $output == *"giving up"* ]]
    [[ $output == *"MPI: error class 4 ("*"sending: error class 6 ("* ]]
}
