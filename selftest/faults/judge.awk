# Prints the table of `make check-faults`, and fails unless each test caught each of its faults.
# Usage: awk -f judge.awk TESTS DEMANDS HIDDEN RECORDS. Their lines, with tabs between the fields:
#   TEST
#   TEST FAULT
#   TEST FAULT, where a bug of this MPI may leave no cell to plant it in
#   injected FAULT CELL, or ended FAULT CELL STATUS MESSAGE; the fault `none` is the clean run

function test_of(cell) { return substr(cell, 1, index(cell, "/np=") - 1) }

function wrong(test, fault, mark, text) {
    if ((test, fault) in marks) return
    marks[test, fault] = mark
    problems[++failed] = test ": " text
}

function judge_cell(fault, cell,    test, status) {
    test = test_of(cell)
    status = ended[fault, cell]
    if (status == "died")
        wrong(test, fault, "X", fault " killed the job in " cell)
    else if (!((fault, cell) in injected) && status != "pass")
        wrong(test, fault, "X", fault " was not injected, yet the verdict is " status " in " cell)
    else if ((fault, cell) in injected && status != "fail")
        wrong(test, fault, "X", fault " was missed in " cell)
    else if (status == "fail")
        caught[test, fault]++
}

# The faults' names run downwards.
function print_heading(    row, i, line, name) {
    for (row = longest; row > 0; row--) {
        line = sprintf("%-32s", "")
        for (i = 1; i <= fault_count; i++) {
            name = faults[i]
            line = line sprintf("%3s", row > length(name) ? "" : substr(name, length(name) - row + 1, 1))
        }
        print line
    }
}

function print_row(test,    i, fault, line, planted) {
    line = sprintf("%-32s", test)
    if (test in lacking && !(test in ran)) {
        print line "  skipped: " lacking[test]
        skipped++
        return
    }
    for (i = 1; i <= fault_count; i++) {
        fault = faults[i]
        if (!((test, fault) in demanded)) {
            line = line "  ."
            continue
        }
        planted++
        if ((test, fault) in hidden && !((test, fault) in caught) && !((test, fault) in marks)) {
            line = line "  k"
            unproved++
            continue
        }
        if (!((test, fault) in caught))
            wrong(test, fault, "?", fault " was never injected in a cell that passes without it")
        passed += !((test, fault) in marks)
        line = line sprintf("%3s", (test, fault) in marks ? marks[test, fault] : caught[test, fault])
    }
    if (!planted) wrong(test, "", "?", "no fault is planted; see selftest/faults/applies.txt")
    print line
}

BEGIN { FS = "\t" }

FILENAME == ARGV[1] { tests[++test_count] = $1; next }

FILENAME == ARGV[2] {
    demanded[$1, $2] = 1
    if (!seen[$2]++) faults[++fault_count] = $2
    if (length($2) > longest) longest = length($2)
    next
}

FILENAME == ARGV[3] { hidden[$1, $2] = 1; next }

$1 == "injected" { injected[$2, $3] = 1; next }

$2 != "none" { ended[$2, $3] = $4; next }

$4 == "skip" && $5 ~ /^this MPI has no / { lacking[test_of($3)] = $5; next }

{
    ran[test_of($3)] = 1
    if ($4 == "pass") sound[$3] = 1
}

END {
    for (key in injected)
        if (!(key in ended)) ended[key] = "died"
    for (key in ended) {
        split(key, part, SUBSEP)
        if (part[2] in sound) judge_cell(part[1], part[2])
    }
    print_heading()
    for (t = 1; t <= test_count; t++) print_row(tests[t])
    print "\nA number counts the cells that caught the fault. X: missed; ?: not injected; .: does not apply."
    if (unproved) print "k: not proved here, since a known bug of this MPI fails those cells anyway (" unproved ")."
    for (t = 1; t <= failed; t++) print "FAILED " problems[t]
    print test_count + 0 " tests, of which " skipped + 0 " are skipped."
    print passed + 0 " passed, " failed + 0 " failed"
    exit failed > 0 || passed == 0
}
