# Writes a stub for each call that the preprocessed HIP header declares.
BEGIN {
    RS = ";"
    print "#include \"gpu/sim/stub.h\""
}

!/static|typedef/ && match($0, /hipError_t[ \t\n]+_*hip[A-Za-z0-9_]+ *\(/) {
    name = substr($0, RSTART, RLENGTH)
    gsub(/^hipError_t|[ \t\n(]/, "", name)
    if (!seen[name]++)
        print "STUB(" name ")"
    found = 1
}

END { exit !found }
