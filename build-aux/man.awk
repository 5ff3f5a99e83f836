# Turns the output of `runtests -help` into its man page.
function roff(text) {
    gsub(/-/, "\\-", text)
    return "\\&" text
}

NR == 1 {
    print ".TH RUNTESTS 1 \"\" \"Memtrix " version "\""
    print ".SH NAME\nruntests \\- test an MPI library on every kind of memory"
    print ".SH SYNOPSIS\n.B runtests\n[OPTION...]\n.br\n.B checktests\n[OPTION...]\n.SH DESCRIPTION"
    next
}
/^$/ { next }
/^[A-Z].*:$/ { print ".SH \"" toupper(substr($0, 1, length($0) - 1)) "\""; next }
/^  [^ ]/ { print ".TP\n\\fB" roff(substr($0, 3)) "\\fR"; next }
{ sub(/^ +/, ""); print roff($0) }

END {
    print ".SH FILES\n.TP\n" roff(suite) "\nThe suite. A list that is not in the current folder comes from here."
    print ".TP\n" roff(docs) "\nThe manual."
}
