# Reads the preprocessed driver interface. With file=tables.c, it writes the functions that fill the
# loader's tables. With file=stubs.c, it writes a stub for each slot, so that none is null.
BEGIN {
    RS = ";"
    if (file == "stubs.c")
        print "#include \"gpu/sim/stub.h\""
    else
        print "#include \"gpu/sim/ze/ze.h\"\n#include <level_zero/ze_ddi.h>\n" \
              "#include <level_zero/zes_ddi.h>\n#include <level_zero/zet_ddi.h>"
}

# A slot: "ze_pfnMemFree_t pfnFree" holds zeMemFree. Names that end in Cb are the tracer's.
NF >= 2 && $(NF - 1) ~ /^ze[st]?_pfn[A-Za-z0-9]+_t$/ && $NF ~ /^pfn/ && $NF !~ /Cb$/ {
    call = $(NF - 1)
    gsub(/_pfn|_t$/, "", call)
    if (file == "stubs.c")
        print "STUB(" call ")"
    slots = slots "    table->" $NF " = " call ";\n"
    found = 1
}

$1 == "}" && $2 ~ /_dditable_t$/ {
    type = $2
    table_slots = slots
    slots = ""
}

file == "tables.c" && !/typedef/ && match($0, /ze[st]?Get[A-Za-z]+ProcAddrTable/) {
    print "\nze_result_t " substr($0, RSTART, RLENGTH) "(ze_api_version_t version, " type " *table)"
    print "{\n    const ze_result_t result = face_check_table(version, table);"
    print "    if (result != ZE_RESULT_SUCCESS)\n        return result;"
    print table_slots "    return result;\n}"
}

END { exit !found }
