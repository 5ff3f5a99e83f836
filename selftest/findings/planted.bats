#!/usr/bin/env bats
# Plants faults under conditions that the runner is not told, and demands them back as findings.
# Each test changes its own copy of the settings, as meant.
# shellcheck disable=SC2030,SC2031

bats_require_minimum_version 1.5.0
load ../common

setup() {
    require_runner
    cd "$BATS_TEST_TMPDIR" || return
    unset "${!MTEST_@}"
    export MEMTRIX_FAULT=flip MEMTRIX_FAULT_RANK=1 MEMTRIX_FAULT_LOG=/dev/null
    export INJECTOR=$BUILDDIR/selftest/faults/.libs/memtrix-faults.so
    export MPITEST_PROGRAM_WRAPPER=$PWD/wrapper
    wrapper </dev/null
    ln -s "$BUILDDIR"/tests/{pt2pt/sendrecv,coll/reductions,coll/movement} .
    gpu=sim
}

# wrapper <COMMANDS: they run before each program but the probe, which gets no fault.
wrapper() {
    {
        cat <<'END'
#!/bin/sh
case "$*" in *memtrix-probe*) exec "$@" ;; esac
END
        cat
        cat <<'END'
[ -z "$MEMTRIX_FAULT" ] || export LD_PRELOAD="$LD_PRELOAD:$INJECTOR"
exec "$@"
END
    } >wrapper
    chmod +x wrapper
}

# explain COUNTS OPTION...: runs the list, and then the experiments.
explain() {
    sed -i "s/\$/ arg=-typelist=MPI_INT arg=-counts=$1/" testlist
    run -1 timeout -k 5 120 "$RUNTESTS" -gpu="$gpu" -level=standard -results=r "${@:2}"
    echo "$output"
    run -1 timeout -k 5 120 "$RUNTESTS" -explain=r
    echo "$output"
    # shellcheck disable=SC2034
    sentences=$output
    cat r/findings.json
}

# findings FILTER: the jq filter is true of them.
findings() {
    jq -e "$1" r/findings.json
}

# The commands of each report must fail with the fault, and pass without it.
reproducers_tell() {
    local source command
    findings 'all(.repro)'
    for source in $(jq -r '.[].repro' r/findings.json); do
        run ! grep -i 'include.*mtest' "r/$source"
        command=r/${source%/*}/run.sh
        grep -E '^    (env .* )?mpiexec -n [0-9]+ ./repro$' "r/${source%/*}/report.md"
        run ! grep -F -e "$BATS_TEST_TMPDIR" -e "$BUILDDIR" "r/${source%/*}/report.md"
        run ! timeout -k 5 60 sh -c "$command"
        [[ $output == *"expected"*"found"* ]]
        MEMTRIX_FAULT='' timeout -k 5 60 sh -c "$command"
    done
}

@test "a size threshold is found to the element" {
    echo 'sendrecv 2' >testlist
    export MEMTRIX_FAULT_CALL="MPI_Recv*" MEMTRIX_FAULT_MIN_BYTES=12340
    explain 1,50,1000,5000,9000 -only='pt2pt/recv/*' -skip='*/layout=*'
    [[ $sentences == *"Recv gives wrong data, from 12340 bytes on."* ]]
    findings 'length == 1 and .[0].min_bytes == 12340 and .[0].when == {} and .[0].size == "from"'
    reproducers_tell
}

@test "one memory pair is found" {
    [[ -f $BUILDDIR/gpu/sim/cuda/.libs/libcuda.so.1 ]] || skip "built without CUDA's headers"
    echo 'reductions 4' >testlist
    export MEMTRIX_FAULT_CALL="MPI_Allreduce*" MEMTRIX_FAULT_PAIR=device/reg_host MTEST_SIM=open
    gpu=sim-cuda
    explain 7,300 -only='coll/allreduce/*' -skip='*/layout=*' -skip='*/comm=*' -skip='*/buffers=*' -level=full
    [[ $sentences == *"when even ranks have device memory and odd ranks have reg_host memory"* ]]
    # The injector sees the receive buffers of the communicator's first two ranks.
    findings 'length == 1 and .[0].np == 2 and
        (.[0].when | del(.buffers, .comm)) == {even: ["device"], odd: ["reg_host"]}'
    reproducers_tell
}

@test "in place only is found" {
    echo 'reductions 4' >testlist
    export MEMTRIX_FAULT_CALL="MPI_Allreduce*" MEMTRIX_FAULT_IN_PLACE=1
    explain 7,300 -only='coll/allreduce/*' -skip='*/layout=*'
    [[ $sentences == *"Allreduce gives wrong data when the call is in place"* ]]
    findings 'length == 1 and .[0].when == {in_place: ["yes"]} and .[0].min_bytes == 4'
    reproducers_tell
}

@test "one datatype constructor is found" {
    echo 'sendrecv 2' >testlist
    export MEMTRIX_FAULT_CALL="MPI_Recv*" MEMTRIX_FAULT_CONSTRUCTOR=subarray
    explain 12,60,300 -only='pt2pt/recv/*'
    findings 'length == 1 and .[0].when.constructor == ["subarray"] and .[0].size != "from"'
    [[ $(grep -c MPI_Type_create_ r/findings/01/repro.c) == 1 ]]
    reproducers_tell
}

@test "a list of shapes is dealt to each rank's sending and receiving side" {
    local cell=pt2pt/recv/np=2/even=host/odd=host/type=MPI_INT/count=24/layout=random vector=5.2.2.1.1.2
    export MEMTRIX_FAULT_CALL="MPI_Recv*" MEMTRIX_FAULT_CONSTRUCTOR=vector LAUNCH_PRELOAD=$INJECTOR
    launch 2 ./sendrecv -gpu=sim -cell="$cell/shape=${vector}_${vector}_${vector}_0"
    run ! launch 2 ./sendrecv -gpu=sim -cell="$cell/shape=0_0_0_$vector"
    [[ $output == *"rank 1: receive buffer"* ]]
    run ! launch 2 ./sendrecv -gpu=sim -cell="$cell/shape=0_$vector"
}

@test "two unrelated faults with one symptom are two findings" {
    printf '%s\n' 'sendrecv 2' 'reductions 4' >testlist
    wrapper <<'END'
export MEMTRIX_FAULT_CALL="MPI_Recv*" MEMTRIX_FAULT_MIN_BYTES=1000
if [ "${1##*/}" = reductions ] || grep -qs MPI_Allreduce "$1.c"; then
    export MEMTRIX_FAULT_CALL="MPI_Allreduce*" MEMTRIX_FAULT_MIN_BYTES=0 MEMTRIX_FAULT_IN_PLACE=1
fi
END
    explain 7,300 -only='pt2pt/recv/*' -only='coll/allreduce/*' -skip='*/layout=*'
    findings 'map([.tests, .when, .min_bytes]) | sort == [
        [["coll/allreduce"], {in_place: ["yes"]}, 4], [["pt2pt/recv"], {}, 1000]]'
    reproducers_tell
}

@test "three faults with one symptom are three findings, whose rules hold under another seed" {
    printf '%s\n' 'sendrecv 2' 'reductions 4' 'movement 3' >testlist
    wrapper <<'END'
case ${1##*/} in
sendrecv) export MEMTRIX_FAULT_CALL="MPI_Recv*" MEMTRIX_FAULT_CELL='*/peer=self*' ;;
reductions) export MEMTRIX_FAULT_CALL="MPI_Allreduce*" MEMTRIX_FAULT_CELL='*/op=prod*' ;;
*) export MEMTRIX_FAULT_CALL="MPI_Allgather*" MEMTRIX_FAULT_IN_PLACE=1 ;;
esac
END
    local cells=(-only='pt2pt/recv/*' -only='coll/allreduce/*' -only='coll/allgather/*' -skip='*/layout=*' -skip='*/comm=*')
    explain 70,300 "${cells[@]}"
    findings 'map([.tests, .when]) | sort == [[["coll/allgather"], {in_place: ["yes"]}],
        [["coll/allreduce"], {op: ["prod"]}], [["pt2pt/recv"], {peer: ["self"]}]]'
    findings 'all(.ids | length > 0)'
    run -1 "$RUNTESTS" -report=r -write-known=known
    run -0 timeout -k 5 120 "$RUNTESTS" -gpu=sim -level=standard -seed=2 -known=known "${cells[@]}"
}

@test "-finding explains one, and keeps what is known of the others" {
    printf '%s\n' 'sendrecv 2 arg=-counts=70' 'reductions 2 arg=-counts=70' >testlist
    export MEMTRIX_FAULT_CALL="MPI_[RA][el][cl][vr]*"
    run -1 timeout -k 5 120 "$RUNTESTS" -gpu=sim -level=everyday -results=r -only='pt2pt/recv/*' -only='coll/allreduce/*'
    run -2 "$RUNTESTS" -explain=r -finding=3
    run -1 timeout -k 5 120 "$RUNTESTS" -explain=r -finding=2
    findings 'map(.report) == [null, "findings/02/report.md"]'
    run -1 timeout -k 5 120 "$RUNTESTS" -explain=r -finding=1
    findings 'map(.report) == ["findings/01/report.md", "findings/02/report.md"]'
    grep -q 'What the standard promises' r/findings/02/report.md
}

@test "the cells that passed under a condition are still counted after -explain" {
    echo 'reductions 4' >testlist
    export MEMTRIX_FAULT_CALL="MPI_Allreduce*" MEMTRIX_FAULT_IN_PLACE=1
    wrapper <<<'[ -d r/findings ] || export MEMTRIX_FAULT_CELL="*/count=300/*"'
    explain 70,300 -only='coll/allreduce/*' -skip='*/layout=*'
    findings 'length == 1 and (.[0] | .when == {in_place: ["yes"]} and .passes > 0 and (.summary | contains("such cells")))'
}

@test "a failure that does not repeat is called so, and gets no reproducer" {
    echo 'sendrecv 2' >testlist
    export MEMTRIX_FAULT_CALL="MPI_Recv*"
    wrapper <<<"[ ! -d '$PWD/r/findings' ] || MEMTRIX_FAULT="
    explain 7 -only='pt2pt/recv/*' -skip='*/layout=*'
    findings 'length == 1 and (.[0] | .repeats == "no" and .repro == null and
        (.summary | contains("did not happen again")))'
}

@test "a failure that needs earlier cells is called so, and its reproducer repeats the call" {
    echo 'sendrecv 2' >testlist
    export MEMTRIX_FAULT=replay MEMTRIX_FAULT_CALL="MPI_Recv*"
    explain 7 -only='pt2pt/recv/*' -skip='*/layout=*'
    findings 'length == 1 and .[0].repeats == "after_earlier_cells"'
    reproducers_tell
}

@test "a condition of the example is not claimed for failures that do not meet it" {
    echo 'reductions 4' >testlist
    # The experiments meet a narrower fault than the run did.
    export MEMTRIX_FAULT_CALL="MPI_Allreduce*"
    wrapper <<<'[ ! -d r/findings ] || MEMTRIX_FAULT_CALL=MPI_Allreduce'
    explain 7,300 -only='coll/allreduce/*' -skip='*/layout=*' -skip='*/comm=*'
    findings 'length == 1 and (.[0] | .when == {} and (.simplest_summary | contains("_c form")))'
}

@test "a reproducer that dies before MPI is up is not taken for a confirmation" {
    echo 'sendrecv 2' >testlist
    export MEMTRIX_FAULT=crash MEMTRIX_FAULT_CALL="MPI_Recv*"
    wrapper <<'END'
[ "${1##*/}" != repro ] || exit 9
END
    explain 7 -only='pt2pt/recv/*' -skip='*/layout=*' -memtypes=host
    findings '.[0] | .status == "crash" and .repeats == "alone" and .repro == null'
    [[ -f r/findings/01/unconfirmed.c ]]
}
