#!/usr/bin/env bash
# The body of `make check-faults`. Usage, from a build folder: prove.bash [PATTERN]
# Plants each fault in each test that it applies to, or in those whose names match the pattern.
set -u -o pipefail
shopt -s extglob

here=$(dirname "$0")
# shellcheck source=selftest/common.bash
source "$here/../common.bash" || exit 2
# shellcheck source=build-aux/known.bash
source "$SRCDIR/build-aux/known.bash"

wanted=${1:-*}
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
export MTEST_SCRATCH=${MTEST_SCRATCH:-$work} LAUNCH_TIMEOUT=${LAUNCH_TIMEOUT:-30}

# Every axis varies on one kind of memory: the first of these that the test has.
KINDS=(device host reg_host managed)
# It uses pointers only to host memory.
NOT_ON_DEVICE=rma/win_shared_query
# A buffer at its allocation's base has no guard before it.
CELLS=(-gpu=sim -level=full -typelist=MPI_INT '-counts=60,67' '-skip=*/position=base*')
# These programs' tests are not named after a call.
SCENARIOS='tests/@(@(threads|memory|shmem)/*|rma/!(onesided))'

die() {
    echo "check-faults: $*" >&2
    exit 2
}

# demands RULE...: prints a line "TEST FAULT" for each fault that the rules give a test on the
# standard input.
demands() {
    local test rule fault list words
    while read -r test; do
        list=' '
        for rule; do
            read -r -a words <<<"$rule"
            # shellcheck disable=SC2053
            [[ $test == ${words[0]} ]] || continue
            for fault in "${words[@]:1}"; do
                list=${list/ ${fault#-} / }
                [[ $fault == -* ]] || list+="$fault "
            done
        done
        for fault in $list; do
            printf '%s\t%s\n' "$test" "$fault"
        done
    done
}

# Prints each program with the rank count of its first line in a list.
programs() {
    awk '/^[^#]/ {
        program = FILENAME
        sub(/testlist$/, $1, program)
        if (!seen[program]++) print program, $2
    }' tests/*/testlist
}

# run FAULT PROGRAM RANKS OPTION...: notes each verdict and each injection. The fault `none` gives
# the clean run. If the job dies, another goes on with the next cell.
run() {
    local fault=$1 program=$2 ranks=$3 options=("${@:4}") name=${1%[@#]*} begun
    local round=0 nth=0 calls=tested
    [[ $fault != *@* ]] || round=${fault#*@}
    [[ $fault != *#* ]] || nth=${fault#*#}
    # shellcheck disable=SC2053
    [[ $program != $SCENARIOS ]] || calls='*'
    while :; do
        : >"$work/log"
        MEMTRIX_FAULT=${name#none} MEMTRIX_FAULT_ROUND=$round MEMTRIX_FAULT_NTH=$nth \
            MEMTRIX_FAULT_CALL=$calls \
            MEMTRIX_FAULT_RANK=$((ranks - 1)) MEMTRIX_FAULT_LOG=$work/log \
            LAUNCH_PRELOAD=$BUILDDIR/selftest/faults/.libs/memtrix-faults.so \
            launch "$ranks" "$BUILDDIR/$program" -events "${CELLS[@]}" "${options[@]}" \
            >"$work/events" 2>"$work/errors"
        ! grep -a '^fault injector: ' "$work/errors" >&2 || die "$fault broke in $program"
        awk -F '\t' -v OFS='\t' -v fault="$fault" '
            $1 == "injected" { print "injected", fault, $6 }
            $2 == "begin" { open[$3] = 1 }
            $2 == "end" { print "ended", fault, $3, $4, $7; delete open[$3] }
            END { for (id in open) print "ended", fault, id, "died" }
        ' "$work/log" "$work/events" >>"$work/records"
        ! grep -qa $'\tdone\t' "$work/events" || return 0
        mapfile -t begun < <(awk -F '\t' '$2 == "begin" { print "-skip=" $3 }' "$work/events")
        ((${#begun[@]} > 0)) || die "$program did not start: $(cat "$work/events" "$work/errors")"
        options+=("${begun[@]}")
    done
}

# prove PROGRAM RANKS KIND: one launch without a fault, then one for each fault.
prove() {
    local fault only unsound started=$SECONDS
    "$BUILDDIR/$1" -help | sed '1,/Its tests:$/d; s/^ *//' >"$work/all" || die "$1 does not run"
    grep -Fxf "$work/all" "$work/tests.$3" >"$work/held" || return 0
    mapfile -t only < <(sed 's|.*|-only=&/*|' "$work/held")
    set -- "$1" "$2" -memtypes="$3"
    run none "$@" "${only[@]}"
    mapfile -t unsound < <(awk -F '\t' '$2 == "none" && $4 != "pass" && $4 != "skip" {
        print "-skip=" $3 }' "$work/records")
    while read -r -a only; do
        run "${only[0]}" "$@" "${only[@]:1}" "${unsound[@]}"
    done < <(awk 'NR == FNR { held[$1]; next }
        $1 in held { only[$2] = only[$2] " -only=" $1 "/*" }
        END { for (fault in only) print fault only[fault] }' "$work/held" "$work/demands")
    echo "$1 on $2 ranks took $((SECONDS - started)) s."
}

[[ $HAVE_RUNNER ]] || die "it needs the runner, and this build has --disable-runner"
: >"$work/tests"
for kind in "${KINDS[@]}"; do
    # shellcheck disable=SC2053
    "$RUNTESTS" -tests=testlist -level=smoke -memtypes="$kind" -list | sed 's|/np=.*||' |
        awk 'FILENAME != "-" { seen[$0]++; next } !seen[$0]++' "$work/tests" - | while read -r test; do
        [[ $test != $wanted || $kind/$test == "device/$NOT_ON_DEVICE" ]] || echo "$test"
    done >"$work/tests.$kind" || die "runtests cannot list the tests"
    cat "$work/tests.$kind" >>"$work/tests"
done
mapfile -t rules < <(grep -v -e '^#' -e '^$' "$here/applies.txt")
demands "${rules[@]}" <"$work/tests" >"$work/demands"
known=$(basename "$(known_file_of "$(mtest/memtrix-probe -mpi-version)")" .txt)
mapfile -t rules < <(awk -v mpi="$known" '$1 == mpi { $1 = ""; print }' "$here/hidden.txt")
demands "${rules[@]}" <"$work/tests" >"$work/hidden"
: >"$work/records"
# Cells in which this MPI is known to damage itself would spoil those after them. Its bugs on
# device memory are no reason: to the MPI, the built-in device's memory is the host's.
mapfile -t -O ${#CELLS[@]} CELLS < <(known_skips 'crash|timeout' | grep -v '=device')
while read -r program ranks; do
    for kind in "${KINDS[@]}"; do
        prove "$program" "$ranks" "$kind"
    done
done < <(cd "$SRCDIR" && programs)
awk -f "$here/judge.awk" "$work/tests" "$work/demands" "$work/hidden" "$work/records"
