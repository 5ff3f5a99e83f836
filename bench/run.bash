#!/usr/bin/env bash
# Measures each speed target once. Exits 1 if one is missed, and 2 if one cannot be measured.
# Usage, from a build folder: run.bash [contents|pools|launch|memory]...
set -Eeuo pipefail
shopt -s inherit_errexit
trap 'exit 2' ERR
export LC_ALL=C

# shellcheck source=selftest/common.bash
source "$(dirname "$0")/../selftest/common.bash"

readonly RANKS=4 LAUNCHES=5 GPU=${MTEST_GPU:-sim}

median() {
    sort -g | awk '{ value[NR] = $1 } END { if (!NR) exit 1; print value[int((NR + 1) / 2)] }'
}

measure_contents() {
    bench/contents
}

measure_pools() {
    launch 1 bench/pools
}

launch_seconds() {
    local start=$EPOCHREALTIME
    launch $RANKS bench/empty >/dev/null
    awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { print end - start }'
}

cell_seconds() {
    launch $RANKS bench/cells -gpu="$GPU" -memtype=all -counts=1 -events |
        awk -F '\t' '$2 == "end" && $4 == "pass" { print $6 }' | median
}

least_of() {
    for _ in $(seq $LAUNCHES); do "$1"; done | sort -g | sed -n 1p
}

measure_launch() {
    local empty cell
    empty=$(least_of launch_seconds)
    cell=$(least_of cell_seconds)
    awk -v empty="$empty" -v cell="$cell" 'BEGIN {
        OFS = "\t"
        print "One empty launch, in median cells of count 1, on 4 ranks", empty / cell, ">=", 500
        print "  the launch in ms", empty * 1e3
        print "  the cell in microseconds", cell * 1e6
    }'
}

measure_memory() {
    local empty
    empty=$(launch 2 bench/empty | awk '$1 == "peak" { print $2 }' | median)
    launch 2 bench/cells -gpu="$GPU" -memtype=all -events | awk -v empty="$empty" '
        $1 == "peak" {
            ratio = ($2 - empty - 32 * 2^20) / $3
            if (!ranks++ || ratio > worst) { worst = ratio; peak = $2 - empty; buffers = $3 }
        }
        END {
            if (!ranks) exit 1
            OFS = "\t"
            print "Peak memory beyond an empty program + 32 MiB, in largest cells", \
                (worst > 0 ? worst : 0), "<=", 3
            print "  beyond an empty program, in MiB", peak / 2^20
            print "  the buffers of the largest cell, in MiB", buffers / 2^20
        }'
}

(($# > 0)) || set -- contents pools launch memory
echo "$(mtest/memtrix-probe -mpi-version), -gpu=$GPU, $(nproc) cores"
figures=$(for name; do "measure_$name"; done)
awk -f "$SRCDIR/bench/judge.awk" <<<"$figures" || exit 1
