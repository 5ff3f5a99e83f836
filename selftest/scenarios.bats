#!/usr/bin/env bats
# What the scenario tests promise beyond catching `make check-faults`' faults.

bats_require_minimum_version 1.5.0
load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset MTEST_MEMTYPES MTEST_SIM_DEVICES MTEST_SIM_MEMORY MTEST_SIM_VISIBLE
}

# with_cache FAULT TEST: runs the test's Sendrecv cells between devices, through that cache.
with_cache() {
    MEMTRIX_FAULT=$1 MEMTRIX_FAULT_LOG=injected \
        LAUNCH_PRELOAD=$BUILDDIR/selftest/faults/.libs/memtrix-faults.so \
        launch 2 "$BUILDDIR/tests/memory/hazards" -gpu=sim -memtype=device -only="memory/$2/*" \
        '-skip=*/call=*'
}

@test "a leak is told apart from a bounded cache" {
    run -0 with_cache bounded leak
    run ! with_cache leak leak
    [[ $output == *"device memory leaks: 29"?" MiB are gone after 288 rounds"* ]]
}

@test "a leak that fills the device fails, and is no skip" {
    MTEST_SIM_MEMORY=32M run ! with_cache leak leak
    [[ $output == *"memory ran out in round"* ]]
}

@test "a stale cache shows in the second round, and a sound one passes" {
    run -0 with_cache bounded reallocate
    run ! with_cache stale reallocate
    [[ $output == *"receive buffer (device) in round 1: payload"* ]]
}

@test "the kinds beyond the matrix follow their relatives in -memtypes" {
    "$BUILDDIR/tests/memory/allocators" -list -memtypes=host,device | cut -d / -f 2,4,5 |
        grep -v ^alloc_kinds | sort -u >pairs
    diff pairs <(for kind in pool vmm; do
        printf "$kind/%s\n" even={host,device,$kind}/odd=$kind even=$kind/odd={host,device}
    done | sort)
}

# masked GPU: prints the device that each rank has, then the cells' statuses.
masked() {
    launch 2 "$BUILDDIR/tests/memory/visibility" -gpu="$1" -events -level=smoke -counts=61 |
        awk -F '\t' '$2 == "rank" { print $5 } $2 == "end" { print $4 }' | uniq | paste -sd ' '
}

@test "each rank sees one device, of those that it was given" {
    [[ $(masked sim) == "0 pass" ]]
    [[ $(MTEST_SIM_DEVICES=4 MTEST_SIM_VISIBLE=3,1 masked sim) == "0 pass" ]]
    [[ $(MTEST_SIM_DEVICES=4 MTEST_SIM_VISIBLE=3 masked sim) == "0 skip" ]]
    [[ $(MTEST_SIM_DEVICES=1 masked sim) == "0 skip" ]]
}

@test "the memory scenarios pass on each vendor's face" {
    require_runner
    local vendor
    for vendor in cuda hip ze; do
        grep -q "define MEMTRIX_HAVE_${vendor^^} " "$BUILDDIR/config.h" || continue
        MTEST_SIM=open timeout -k 5 120 "$RUNTESTS" -gpu="sim-$vendor" -level=smoke -results="$vendor" \
            -only='memory/'{locked,pool,vmm,managed_pages,before_init,device_after_init,devices,visibility}'/*/count=61' \
            -only='memory/leak/*/even=device/odd=device'
        diff <(jq -r 'select(.status != "pass") | .test' "$vendor/cells.jsonl" | sort -u) \
            <([[ $vendor != ze ]] || printf 'memory/%s\n' leak pool)
    done
}
