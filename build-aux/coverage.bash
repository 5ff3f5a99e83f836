#!/usr/bin/env bash
# Prints docs/coverage.md. Run it in a build folder whose MPI has large counts.
set -euo pipefail

cat <<'END'
# Coverage

A test is named after its call, or is a [scenario](scenarios.md). All have the axis memory pair, and
those that are named here. A call's test also has position and allocation; see [the matrix](matrix.md).
The cells are those of the standard level, for each test in the row.
`build-aux/coverage.bash` makes this page from `runtests -list`.

| Tests | Ranks | Further axes | Cells |
|---|---|---|---|
END

./runtests -list -level=standard -memtypes=host,reg_host,device,managed | awk '
    function add(list, word) {
        return index(", " list ",", ", " word ",") ? list : list (list == "" ? "" : ", ") word
    }
    {
        split($0, halves, "/np=")
        test = halves[1]
        if (!cells[test]++)
            tests[++test_count] = test
        n = split(halves[2], parts, "/")
        ranks[test] = add(ranks[test], parts[1])
        for (i = 2; i <= n; i++) {
            axis = substr(parts[i], 1, index(parts[i], "=") - 1)
            if (!(axis in known) && axis !~ /^(even|odd|position|alloc)$/)
                known[axes[++axis_count] = axis]
            has[test, axis]
        }
    }
    END {
        for (t = 1; t <= test_count; t++) {
            test = tests[t]
            list = ""
            for (a = 1; a <= axis_count; a++)
                if ((test, axes[a]) in has)
                    list = add(list, axes[a])
            row = ranks[test] " | " list " | " cells[test]
            if (!(row in names))
                rows[++row_count] = row
            names[row] = add(names[row], "`" test "`")
        }
        for (r = 1; r <= row_count; r++)
            print "| " names[rows[r]] " | " rows[r] " |"
        print "\n" test_count " tests, " NR " cells."
    }'
