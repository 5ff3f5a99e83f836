#!/usr/bin/env bats
# Every call that moves user data has a test.

load common

setup() {
    require_runner
    cd "$BUILDDIR" || return
}

calls() {
    printf 'pt2pt/%s\n' {,i}{,b,s,r}send {,b,s,r}send_init {,i}{,m}recv recv_init \
        {,i}sendrecv{,_replace} p{send,recv}_init
    local name
    for name in bcast {gather,scatter,allgather}{,v} alltoall{,v,w} {,all}reduce \
        reduce_scatter{,_block} {,ex}scan neighbor_allgather{,v} neighbor_alltoall{,v,w}; do
        printf 'coll/%s\n' "$name" "i$name" "${name}_init"
    done
    printf 'rma/%s\n' {,r}{put,get,accumulate,get_accumulate} fetch_and_op compare_and_swap
    printf 'io/file_%s\n' {,i}{read,write}{,_all,_at,_at_all,_shared} \
        {read,write}_{ordered,{all,at_all,ordered}_begin}
    printf '%s\n' coll/reduce_local datatype/{,un}pack{,_external}
}

@test "each of the 129 calls is listed on all 16 pairs" {
    [[ $(calls | sort -u | wc -l) == 129 ]]
    "$RUNTESTS" -list -level=smoke -memtypes=host,reg_host,device,managed |
        sed -E 's|/np=[0-9]+/even=([a-z_]+)/odd=([a-z_]+).*| \1 \2|' | sort -u |
        cut -d ' ' -f 1 | uniq -c | awk '$1 == 16 { print $2 }' >"$BATS_TEST_TMPDIR/listed"
    run comm -23 <(calls | sort) <(sort "$BATS_TEST_TMPDIR/listed")
    [[ -z $output ]]
}

@test "the coverage page is what -list gives" {
    grep -q 'define MTEST_HAVE_LARGE_COUNT' mtest/features.h || skip "this MPI has no large counts"
    bash "$SRCDIR/build-aux/coverage.bash" | diff - "$SRCDIR/docs/coverage.md"
}
