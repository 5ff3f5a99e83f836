#!/usr/bin/env bats
# Whatever happens to a launch, each cell gets one true verdict and no failure vanishes.
# Each test changes its own copy of the settings, as meant.
# shellcheck disable=SC2030,SC2031

load runner

MIXED=fake/one/np=2/even=device/odd=host/count=1/op=max

@test "a clean run takes one launch, and says that it was simulated" {
    run "$RUNTESTS"
    [[ $status == 0 && ${lines[-1]} == '288 passed, 0 failed, 0 skipped' ]]
    [[ $output == *"No GPU was found"*"simulated, not hardware"* && $output != *$'\r'* ]]
    [[ $(launches) == 1 ]]
    jq -e '.format == 1 and .complete and .simulated and .gpu == "sim" and .totals.pass == 288 and
        .mpi == "Open MPI 0.1" and .hosts == ["node7"]' results/latest/run.json
    cells 1 ".id == \"$MIXED\" and .bytes == 8 and
        .axes == {np: \"2\", even: \"device\", odd: \"host\", count: \"1\", op: \"max\"}"
}

@test "a failure gets a table, its notes, and a command that reruns it alone" {
    FAKE_FAULTS="fail@$MIXED note@$MIXED" \
        expect 1 "device                1/9           ok           ok           ok"
    cells 1 '.message == "wrong \"bytes\" %n \ufffd\nrank 1: MPI_ERR_TRUNCATE"'
    FAKE_FAULTS=fail@$MIXED run sh -c "cd / && $(jq -r '.rerun // empty' results/latest/cells.jsonl)"
    [[ $status == 1 && ${lines[-1]} == '0 passed, 1 failed, 0 skipped' ]]
}

@test "failures that the job survives lead to their launch's log" {
    FAKE_FAULTS='fail@fake/one/*/even=device/odd=host/*' expect 1 "279 passed, 9 failed"
    cells 9 '.log == "logs/0001.txt"'
    grep 'It ran for' results/latest/logs/0001.txt
}

@test "nothing but skips is no verdict" {
    FAKE_FAULTS='skip@fake/*' expect 2 "every cell was skipped"
}

@test "noise and forged lines change nothing" {
    FAKE_FAULTS='noise@*' expect 0 "288 passed, 0 failed"
}

@test "a cell whose end is lost runs again, and never passes without one" {
    FAKE_FAULTS="lose-once@$MIXED" expect 0 "288 passed, 0 failed"
    [[ $(launches) == 2 ]]
    FAKE_FAULTS="lose@$MIXED" expect 1 "its verdict never arrived"
    cells 287 '.status == "pass"'
}

@test "a crash is named, keeps its output and backtrace, and loses no other cell" {
    FAKE_FAULTS="crash@$MIXED" expect 1 "287 passed, 1 failed"
    cells 1 ".id == \"$MIXED\" and .status == \"crash\" and .log == \"logs/0001.txt\" and
        .frames == [\"bad_copy (libmpi.so+0x10)\"]"
    grep 'last words' results/latest/logs/0001.txt
    grep bad_copy results/latest/logs/0001.txt
}

@test "an exit with status 0 inside a cell is a crash" {
    FAKE_FAULTS="vanish@$MIXED" expect 1 "crash: $MIXED"
}

@test "a crash event beats both the last begin and the cell's own pass" {
    FAKE_FAULTS='late-crash@fake/one/np=2/even=host/odd=host/count=0/op=sum' expect 1 "287 passed, 1 failed"
    cells 1 '.status == "crash" and .axes.count == "0"'
}

@test "an abort after a failure is that cell's failure" {
    FAKE_FAULTS="abort@$MIXED" expect 1 "287 passed, 1 failed"
    cells 1 '.status == "fail" and .log'
}

@test "a failure outside the cells never vanishes" {
    for fault in crash vanish exit; do
        FAKE_FAULTS=$fault@finish expect 1 "288 passed, 1 failed"
        cells 1 '.id == "matrix/np=2/phase=finish"'
    done
    rm launches
    FAKE_FAULTS=crash@start expect 1 "0 passed, 289 failed"
    [[ $(launches) == 2 ]]
    cells 288 '.blocked_by == "matrix/np=2/phase=start"'
}

@test "a fatal event ends the run with no verdict" {
    FAKE_FAULTS="fatal@$MIXED" expect 2 "testlist:1: matrix: cuInit: no device"
    jq -e '.complete == false' results/latest/run.json
}

@test "a GPU that no longer opens, or an older program's bookkeeping, costs cells and not the run" {
    FAKE_FAULTS="bookkeeping@$MIXED" expect 1 "287 passed, 1 failed"
    FAKE_FAULTS=no-gpu@start expect 1 "0 passed, 289 failed"
    echo 'matrix 2 env=CUDA_VISIBLE_DEVICES=' >testlist
    FAKE_FAULTS=no-gpu@start expect 2 "cuInit: no device"
}

@test "a touch of device memory is a crash with its backtrace, and costs no launch" {
    FAKE_FAULTS='touch@fake/one/*=device/*' expect 1 "225 passed, 63 failed" -recheck=0
    cells 63 '.status == "crash" and .frames == ["cpu_sum (libmpi.so+0x20)"]'
    [[ $(launches) == 1 ]]
}

@test "a death after a touch of device memory is not blamed on a sound cell" {
    FAKE_FAULTS="touch@$CELL damage@$CELL" expect 1 "287 passed, 2 failed" -recheck=0
    cells 1 '.axes.phase == "between" and (.message | contains("passed in a new launch"))'
}

@test "a failure that comes after its cell was recorded still counts" {
    FAKE_FAULTS="spoil@$MIXED" expect 1 "288 passed, 1 failed"
    cells 1 '.status == "fail" and .near == "fake/one/np=2/even=host/odd=host/count=0/op=sum"'
}

@test "a known failure blocks only the cells that its rule covers" {
    echo 'fake/one/*/even=host/*op=user crash some bug' >known
    FAKE_FAULTS='crash@fake/one/*/even=host/*op=user' expect 0 "12 known, 0 new" -known=known
    # These run first, and no pass says that the even ranks' memory matters.
    echo 'fake/one/*/odd=host/* crash some bug' >>known
    echo 'fake/one/*/odd=device/* crash another' >>known
    FAKE_FAULTS='crash@fake/one/*/odd=host/*' expect 0 "36 known, 0 new" -known=known -only='fake/one/*/odd=host/*' \
        -only='fake/one/*/even=managed/odd=device/*'
    cells 9 '.axes.odd == "device" and .status == "pass"'
}

@test "a green run is short, and says how much it tested" {
    echo "$MIXED fail some bug" >known
    FAKE_FAULTS="fail@$MIXED skip@fake/two/*" run "$RUNTESTS" -known=known
    [[ $status == 0 && ${#lines[@]} -lt 12 && $output == *" 144  no room for N bytes"* ]]
    [[ ${lines[-2]} == 'PASSED, '*'(1 known, 0 new); 41 cells verified bytes on simulated device memory'* ]]
    FAKE_FAULTS=fail@$MIXED expect 1 "FAILED; no cell verified bytes on device memory." -only="$MIXED"
}

@test "a call that crashes on device memory costs a handful of launches" {
    FAKE_FAULTS='crash@fake/one/*=device/*count=[12]/*' expect 1 "5 crash, 37 blocked" -recheck=0
    grep -q "device memory on some rank" results/latest/cells.jsonl
    [[ $(launches) == 6 ]]
    cells 42 '.status != "pass"'
    cells 42 '.status != "pass" and (.id | test("one.*=device.*count=[12]"))'
}

@test "unrelated crashes in one test block only their own cells" {
    FAKE_FAULTS='crash@fake/one/*=device/* crash@fake/one/*op=user' expect 1 "198 passed, 90 failed" -recheck=0
    (($(launches) <= 15))
    cells 90 '.status != "pass" and (.id | test("one.*(=device|op=user)"))'
}

@test "known failures still run, and blocked cells count as the cell that they name" {
    export FAKE_FAULTS='crash@fake/two/*op=user'
    printf '# why\r\nfake/two/*op=user\tcrash,timeout  see bug #12\r\n' >known
    expect 0 "48 known, 0 new" -known=known
    cells 48 '.known and .known_reason == "see bug #12"'
    echo 'fake/two/* fail another status' >known
    expect 1 "48 failed" -known=known
}

@test "a cell that is known to hang gets a short wait, unless the user gives a limit" {
    echo "$MIXED timeout deadlocks" >known
    export FAKE_FAULTS=hang@$MIXED
    expect 0 "1 known, 0 new" -known=known
    cells 1 '.status == "timeout" and (.message | test("no progress for [12] s"))'
    MPITEST_TIMEOUT=3 expect 0 "1 known, 0 new" -known=known
    cells 1 '.status == "timeout" and (.message | contains("no progress for 3 s"))'
}

@test "a cell that is known to crash cannot kill a sound one, and excuses none" {
    echo "$MIXED crash overruns the heap" >known
    FAKE_FAULTS=damage@$MIXED expect 0 "1 known, 0 new" -known=known
    cells 288 '.status == "pass"'
    cells 1 '.axes.phase == "finish" and .known'
    FAKE_FAULTS="damage@$MIXED damage@fake/two/*/even=managed/odd=managed/count=2/op=user" \
        expect 1 "1 known, 1 new" -known=known
    FAKE_FAULTS=fatal@$MIXED expect 0 "287 passed, 1 failed" -known=known
    FAKE_FAULTS='fatal@fake/two/*' expect 2 "cuInit: no device" -known=known
}

@test "the probe's failure is one message that says what to change" {
    FAKE_FAULTS='crash@probe/*device' expect 2 "OMPI_MCA_opal_cuda_support=1" -gpu=cuda
    FAKE_FAULTS='fail@probe/*device' expect 2 "does not take cuda memory" -gpu=cuda
    FAKE_FAULTS='fatal@probe/*' expect 2 "cuInit: no device" -gpu=cuda
    expect 2 "a trial job did not work" -mpiexec=true
    [[ $(launches) == 0 && ! -e results ]]
}

@test "a plain program passes only with status 0 and the one line" {
    script plain <<'END'
case $1 in
pass) [ "$MTEST_GPU $MTEST_MEMTYPES $A $2" = 'sim host,managed b=c $HOME' ] && echo ' No Errors' ;;
skip) echo ' Test Skipped' ;;
extra) echo ' No Errors' && echo warning >&2 ;;
twice) echo ' No Errors' && echo ' No Errors' ;;
status) echo ' No Errors' && exit 1 ;;
killed) kill -KILL $$ ;;
esac
END
    # shellcheck disable=SC2016
    printf 'plain 1 arg=%s arg=$HOME env=A=b=c\n' pass skip extra twice status silent killed >testlist
    expect 1 "1 passed, 5 failed, 1 skipped" -memtypes=shared,host
    [[ $(jq -r .status results/latest/cells.jsonl | xargs) == 'pass skip fail fail fail fail crash' ]]
}

@test "an error whose verdict is lost in the abort is still that error" {
    FAKE_FAULTS="error-note@$CELL vanish@$CELL" expect 1 "287 passed, 1 failed"
    cells 1 '.status == "fail" and .symptom.class == "MPI_ERR_WIN"'
}

@test "a hang after an error is that error, and is soon called" {
    FAKE_FAULTS="error-note@$CELL hang@$CELL" expect 1 "287 passed, 1 failed"
    cells 1 '.status == "fail" and .symptom.class == "MPI_ERR_WIN" and (.message | test("for [0-2] s"))'
}

@test "a death's message has the assertion that a backtrace follows" {
    FAKE_FAULTS="assert@$CELL vanish@$CELL" expect 1 "287 passed, 1 failed"
    cells 1 '.status == "crash" and (.message | test("\nAssertion failed in file a.c"))'
}
