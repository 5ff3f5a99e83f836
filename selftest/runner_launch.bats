#!/usr/bin/env bats
# Launch commands, the watchdog and signals.

load runner

CELL=fake/one/np=2/even=host/odd=host/count=2/op=sum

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

@test "a hang is a timeout however much it prints, and no descendant survives" {
    echo 'matrix 2 timeLimit=2' >testlist
    FAKE_STRAY=$PWD/stray FAKE_FAULTS="hang@$CELL" expect 1 "287 passed, 1 failed"
    cells 1 ".id == \"$CELL\" and .status == \"timeout\""
    stray_is_gone
}

@test "a hang shows the rank that is stuck, and stays a timeout if ending it crashes a rank" {
    echo 'matrix 2 timeLimit=2' >testlist
    FAKE_FAULTS="hang-then-crash@$CELL" expect 1 "287 passed, 1 failed"
    cells 1 '.status == "timeout" and .frames == ["spin (libmpi.so+0x2)"]'
}

@test "the limit applies to each cell of a matrix program, and to all of a plain one" {
    script plain <<<'while echo alive; do sleep 0.1; done'
    printf 'matrix 2 timeLimit=2\nplain 1 timeLimit=1\n' >testlist
    FAKE_FAULTS='slow@fake/one/*even=host*count=[12]*' expect 1 "288 passed, 1 failed"
    cells 1 '.test == "plain" and .status == "timeout"'
}

@test "TERM leaves whole results that say they are incomplete" {
    FAKE_STRAY=$PWD/stray FAKE_FAULTS="hang@$CELL" "$RUNTESTS" >out 3>&- &
    local runner=$! code=0
    await test -s stray
    kill -TERM "$runner"
    wait "$runner" || code=$?
    [[ $code == 143 && $(tail -1 out) == '2 passed, 0 failed, 0 skipped' ]]
    jq -e '.complete == false' results/latest/run.json
    stray_is_gone
}

@test "no rank outlives a runner that is killed" {
    FAKE_STRAY=$PWD/stray FAKE_FAULTS="hang@$CELL" "$RUNTESTS" >out 3>&- &
    await test -s stray
    kill -KILL $!
    await stray_is_gone
}

@test "a launch holds the line's options, the wrapper and the run's settings" {
    script wrapper <<<'shift; exec "$@"'
    echo 'matrix 1 mpiexecarg=-ppn mpiexecarg=1 arg=-counts=5' >testlist
    MPITEST_PROGRAM_WRAPPER='./wrapper -q' expect 0 "144 passed" -only='fake/two/*' -seed=9 \
        -level=smoke -memtypes=host -mpiexec='./launcher -v'
    local here
    here=$(pwd -P)
    [[ $(tail -1 launches) == "-v -n 1 -ppn 1 "*"/wrapper -q $here/matrix -counts=5 -events -np=1 \
-gpu=sim -level=smoke -seed=9 -memtypes=host -stall=135 -cells=fake/two:0-143" ]]
}

@test "with more ranks than cores the MPI is made to yield, and the user's settings stay" {
    script plain <<<'env >seen; echo No Errors'
    echo 'plain 99999 env=MPIR_CVAR_CH4_PROGRESS_THROTTLE=0' >testlist
    expect 0 "waiting ranks will yield: MTEST_YIELD=1" -gpu=none
    grep -x MPIR_CVAR_CH4_PROGRESS_THROTTLE=0 seen
    grep -x MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=1 seen
    echo 'plain 1' >testlist
    expect 0 "1 passed" -gpu=none
    [[ $(grep -c MTEST_YIELD seen) == 0 ]]
}

@test "Open MPI's launcher gets its options once, and exports the line's variables" {
    script plain <<<'env >seen; echo No Errors'
    printf 'plain 99999 env=A=b\nplain 99999 mpiexecarg=--bind-to mpiexecarg=core\n' >testlist
    FAKE_VERSION='mpiexec (Open MPI) 5.0.0' expect 0 "2 passed" -gpu=none
    [[ $(head -1 launches) == *"--oversubscribe --bind-to none"*"-x MTEST_GPU "*"-x A "* ]]
    [[ $(tail -1 launches) != *"--bind-to none"* ]]
    grep -x OMPI_MCA_mpi_yield_when_idle=1 seen
}

@test "of endless output the head and the tail are kept" {
    script plain <<<'echo first; yes | head -n 500000; head -c 300000 /dev/zero; echo; echo last'
    echo plain >testlist
    expect 1 "0 passed, 1 failed" -gpu=none
    (($(wc -c <results/latest/logs/0001.txt) < 400000))
    [[ $(grep -cE '^(first|last)$|bytes left out' results/latest/logs/0001.txt) == 3 ]]
}
