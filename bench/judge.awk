# Prints the benchmarks' lines as a table, and exits 1 unless there are targets and all hold.
# A line is: measure [TAB value [TAB <= or >= TAB target]].
BEGIN { FS = "\t" }
NF < 2 { print; next }
NF < 4 { printf "%-64s %9.2f\n", $1, $2; next }
{
    is_number = $2 ~ /^[0-9][0-9.e+-]*$/
    holds = is_number && ($3 == "<=" ? $2 + 0 <= $4 + 0 : $2 + 0 >= $4 + 0)
    printf "%-64s %9.2f  %s %-5s %s\n", $1, $2, $3, $4, holds ? "holds" : "MISSED"
    held += holds
    missed += !holds
}
END {
    printf "%d targets hold, %d missed\n", held, missed
    exit missed > 0 || held == 0
}
