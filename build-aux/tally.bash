# shellcheck shell=bash
# Counts results for `make check` and for CI. A check that breaks off counts as a failure.

passed=0
failures=()
skips=()

heading() {
    printf '\n== %s\n' "$*"
}

# tally NAME COMMAND...: counts one check, which passes if the command does.
tally() {
    local name=$1
    shift
    if "$@"; then
        passed=$((passed + 1))
    else
        failures+=("$name")
    fi
}

# tally_tap NAME COMMAND...: counts each test of a command that prints TAP.
tally_tap() {
    local name=$1 log line status failed_before=${#failures[@]} seen=0
    shift
    log=$(mktemp) || exit
    "$@" 2>&1 | tee "$log"
    status=${PIPESTATUS[0]}
    while IFS= read -r line; do
        case $line in
        'ok '*'# '[Ss][Kk][Ii][Pp]* | 'not ok '*'# SKIP'*) skips+=("$name: ${line#*ok }") ;;
        'ok '*) passed=$((passed + 1)) ;;
        'not ok '*) failures+=("$name: ${line#not ok }") ;;
        *) continue ;;
        esac
        seen=$((seen + 1))
    done <"$log"
    rm -f "$log"
    if ((${#failures[@]} == failed_before && (status != 0 || seen == 0))); then
        failures+=("$name: exit status $status after $seen tests")
    fi
}

# Prints the closing lines, and succeeds if something passed and nothing failed.
tally_finish() {
    echo
    ((${#skips[@]} == 0)) || printf 'SKIPPED %s\n' "${skips[@]}"
    ((${#failures[@]} == 0)) || printf 'FAILED %s\n' "${failures[@]}"
    echo "$passed passed, ${#failures[@]} failed"
    ((passed > 0 && ${#failures[@]} == 0))
}
