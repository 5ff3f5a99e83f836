#!/usr/bin/env bats
# Writes a reproducer for the calls. Each must pass on a sound MPI, and fail with a fault in that call.
# Each test changes its own copy of the settings, as meant.
# shellcheck disable=SC2030,SC2031

bats_require_minimum_version 1.5.0
load ../common

setup() {
    require_runner
    cd "$BATS_TEST_TMPDIR" || return
    # shellcheck source=build-aux/known.bash
    source "$SRCDIR/build-aux/known.bash"
    mapfile -t left_out < <(known_skips .)
    # A relocated wrapper may name a compiler that this machine lacks, and gives no rpath.
    export MPICH_CC=${MPICH_CC:-gcc} OMPI_CC=${OMPI_CC:-gcc}
    rpath=-Wl,-rpath,$(dirname "$(command -v "$MPICC")")/../lib
}

# Of each test, the cell with the longest id, which has the most unusual values.
cells_of() {
    (cd "$BUILDDIR" && "$RUNTESTS" -list -level=smoke -only="$1" "${left_out[@]}" \
        -skip='*/count=[01]' -skip='*/count=[01]/*' -skip='rma/lock_contention/*' \
        -skip='rma/atomic_counter/*' -skip='rma/win_shared_query/*' 2>/dev/null) |
        awk -F / '{ test = $2 } length > length(longest[test]) { longest[test] = $0 }
            END { for (test in longest) print longest[test] }' | sort
}

# fails_with FAULT CALLS RANK
fails_with() {
    ! MEMTRIX_FAULT=$1 MEMTRIX_FAULT_CALL=$2 MEMTRIX_FAULT_RANK=$3 MEMTRIX_FAULT_LOG=/dev/null \
        LAUNCH_PRELOAD=$BUILDDIR/selftest/faults/.libs/memtrix-faults.so launch "$ranks" ./repro >said 2>&1 &&
        grep -q 'expected.*found' said
}

# each_tells PATTERN LEAST
each_tells() {
    local id ranks call ids wrong=0
    mapfile -t ids < <(cells_of "$1")
    ((${#ids[@]} >= $2))
    for id in "${ids[@]}"; do
        IFS=/ read -r _ call ranks _ <<<"$id"
        ranks=${ranks#np=}
        if ! "$BUILDDIR/selftest/repro_writer" sim "$id" >repro.c ||
            ! "$MPICC" -std=c11 -Wall -Wextra -Werror repro.c -o repro "$rpath"; then
            echo "does not build: $id" && wrong=1
        elif ! launch "$ranks" ./repro; then
            echo "fails by itself: $id" && wrong=1
        elif ! tells_fault "MPI_$call*"; then
            echo "misses the fault: $id" && wrong=1
        fi
    done
    ((wrong == 0))
}

# Which rank has a result, and whether the call has one or delivers one, depends on the cell.
tells_fault() {
    local fault rank
    for fault in flip sent_flip drop; do
        for ((rank = ranks - 1; rank >= 0; rank--)); do
            ! fails_with "$fault" "$1" "$rank" || return 0
        done
    done
    false
}

@test "point-to-point calls" {
    each_tells 'pt2pt/*' 19
}

@test "collectives: each blocking one, and some in the other two forms" {
    left_out+=('-skip=coll/i[!a]*' '-skip=coll/[!r]*_init/*')
    each_tells 'coll/*' 30
}

@test "one-sided calls" {
    # The injector leaves an accumulate alone if its op might hide the change.
    left_out+=('-skip=rma/'{,r}'accumulate/*/op=[!s]*')
    each_tells 'rma/*' 10
}

@test "file calls" {
    left_out+=('-skip=*/blocks=*' '-skip=*/comm=[si]*')
    each_tells 'io/*' 28
}

@test "packing calls" {
    each_tells 'datatype/*' 4
}

# write BACKEND ID [DEVICE...]
write() {
    "$BUILDDIR/selftest/repro_writer" "$@" >repro.c
}

@test "each axis changes the program, or is named" {
    local cell=np=3/even=host/odd=host/type=MPI_INT/count=12 test axis
    while read -r test axis; do
        write sim "$test/$cell"
        tail -n +2 repro.c >plain.c
        write sim "$test/$cell/$axis"
        run ! cmp -s plain.c <(tail -n +2 repro.c)
        "$MPICC" -std=c11 -Wall -Wextra -Werror repro.c -o repro "$rpath"
        launch 3 ./repro
    done < <(printf '%s\n' 'coll/alltoallv '{blocks=uneven,displs=spread} \
        'coll/neighbor_alltoallv topology='{grid,graph,multigraph} 'pt2pt/recv room=larger' \
        'pt2pt/precv_init '{completion=parrived,partitions=fewer_sent} 'pt2pt/psend_init ready='{range,list} \
        'datatype/pack pieces=two' 'io/file_write view='{bytes,interleaved} 'io/file_write_shared order=racing')
    run -1 "$BUILDDIR/selftest/repro_writer" sim "coll/bcast/$cell/address=bottom"
    [[ $output == *"address=bottom cannot be written"* ]]
}

@test "each side of each rank may have a datatype of its own, and a file one too" {
    local cell=np=3/even=host/odd=host/type=MPI_INT/count=24 ranks=3 shapes test axes
    while read -r shapes test axes; do
        SHAPES=$shapes write sim "$test/$cell/$axes"
        "$MPICC" -std=c11 -Wall -Wextra -Werror repro.c -o repro "$rpath"
        (($(grep -c MPI_Type_commit repro.c) > 1))
        launch "$ranks" ./repro
        tells_fault "MPI_${test#*/}*"
    done < <(printf '%s\n' '6 '{coll/{allgather,alltoallw,bcast},pt2pt/{recv,sendrecv_replace}}' layout=random' \
        '6 coll/gatherv layout=random_recv/comm=reversed' '4 coll/scatter layout=backward' '2 rma/put layout=random' \
        '1 io/file_'{read_at,write}' layout=vector/filetype=random/view=interleaved/key=3')
}

@test "at position=base, backward data begins each allocation" {
    local cell=np=3/even=host/odd=host/type=MPI_INT/count=24/position=base/layout=backward ranks=3 shapes test axes
    # Wherever an element is placed, the program says so.
    local tell='s/one = what(from, to, i - first), memcpy(\(.*\), (char \*)&one, /printf("at %d %s %td\\n", rank, image == recv_image ? "recv" : "other", \1 - image), &/'
    while read -r shapes test axes; do
        SHAPES=$shapes write sim "$test/$cell$axes"
        "$MPICC" -std=c11 -Wall -Wextra -Werror repro.c -o repro "$rpath"
        sed "$tell" repro.c >telling.c
        "$MPICC" telling.c -o repro "$rpath"
        launch "$ranks" ./repro >places
        awk '$1 == "at" && NF == 4 { used[$2 $3]; below += $4 < 0; if ($4 == 0) begun[$2 $3] }
            END { exit below || length(used) < 3 || length(begun) < length(used) }' places
    done < <(printf '%s\n' '6 coll/alltoallv /comm=inter/displs=spread' '6 coll/'{scatterv,gather,neighbor_alltoall} \
        '1 coll/alltoallv /in_place=yes/blocks=uneven' '6 pt2pt/recv' '2 rma/put' '2 datatype/pack')
}

@test "one that repeats itself passes too, in each family" {
    local cell=np=3/even=host/odd=host/type=MPI_DOUBLE_INT/count=24 ranks=3 test axes
    while read -r test axes; do
        TIMES=4 write sim "$test/$cell/$axes"
        grep 'times < 4' repro.c
        "$MPICC" -std=c11 -Wall -Wextra -Werror repro.c -o repro "$rpath"
        launch "$ranks" ./repro
        tells_fault "MPI_${test#*/}*"
    done < <(printf '%s\n' 'pt2pt/bsend_init peer=self' 'coll/neighbor_alltoall topology=grid' \
        'coll/reduce_scatter'{,_block}' op=user/comm=inter' 'rma/get window=dynamic/sync=pscw' \
        'coll/reduce_scatter op=user/in_place=yes/layout=vector' \
        'io/file_write_at view=interleaved' 'datatype/unpack pieces=two')
}

@test "a user's op takes every rank's data into account, and reaches it on the device" {
    local cell=coll/allreduce/np=3/type=MPI_FLOAT/count=24/op=user/layout=vector ranks=3
    write sim "$cell/even=host/odd=host"
    "$MPICC" -std=c11 -Wall -Wextra -Werror repro.c -o repro "$rpath"
    sed 's/value, rank, 0/value, rank == 1 ? 7 : rank, 0/' repro.c >stale.c
    launch "$ranks" ./repro
    "$MPICC" stale.c -o repro "$rpath"
    run ! launch "$ranks" ./repro
    [[ $output == *"wrong byte"* ]]
    write cuda "$cell/even=device/odd=device"
    run ! grep 'memcpy.*char \*)in' repro.c
}

@test "it is short, and asks the MPI for no expected byte" {
    write sim coll/allreduce/np=4/even=host/odd=host/type=MPI_DOUBLE/count=100/op=sum
    (($(wc -l <repro.c) <= 60))
    write sim-cuda coll/alltoallv/np=3/even=device/odd=host/type=MPI_INT/count=120/layout=random
    (($(wc -l <repro.c) <= 100))
    run ! grep -i 'MPI_.*pack' repro.c
}

@test "it compiles for each vendor, with the cell's devices" {
    local vendor
    for vendor in cuda hip ze; do
        write "$vendor" rma/get_accumulate/np=2/even=device/odd=managed/type=MPI_INT/count=9/op=sum/result=reg_host 2 5
        grep -F '{ 2, 5 })[rank]' repro.c
        # shellcheck disable=SC2046
        "$MPICC" -std=c11 -Wall -Wextra -Werror -fsyntax-only repro.c \
            $(sed -n "s/^${vendor^^}_CPPFLAGS = //p" "$BUILDDIR/Makefile")
    done
}
