#!/usr/bin/env bats
# How `make bench` judges its figures. Nothing is timed here.
load common

judge() {
    printf '%s\n' "$@" | tr '|' '\t' | awk -f "$SRCDIR/bench/judge.awk"
}

@test "targets that are met hold, and other figures are only shown" {
    run judge 'a|3|<=|3' 'b|1e+03|>=|500' 'c|99'
    [ "$status" -eq 0 ]
    [ "${lines[-1]}" = "2 targets hold, 0 missed" ]
}

@test "a figure past its target, or one that is no number, is a miss" {
    for figure in 'b|10|<=|3' 'b|60|>=|500' 'b|nan|<=|3' 'b|inf|>=|500' 'b||<=|3'; do
        run judge 'a|1|<=|3' "$figure"
        [ "$status" -eq 1 ]
        [[ ${lines[1]} == b*MISSED ]]
    done
}

@test "a run with no target fails" {
    run judge 'c|99'
    [ "$status" -eq 1 ]
}
