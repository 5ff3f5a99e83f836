# Turns each file into a C string that is named after it: page.js becomes page_js.
FNR == 1 {
    name = FILENAME
    sub(/.*\//, "", name)
    sub(/\./, "_", name)
    printf "%sextern const char %s[];\nconst char %s[] =\n", (NR > 1 ? ";\n" : ""), name, name
}
{
    # A question mark could start a trigraph.
    gsub(/[\\"?]/, "\\\\&")
    print "    \"" $0 "\\n\""
}
END { print ";" }
