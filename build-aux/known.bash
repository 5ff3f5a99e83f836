# shellcheck shell=bash

# For self-tests that start programs without the runner, and so have no catalogue.

# known_file_of MPI: "Open MPI 5.0.11" has the file known/openmpi-5.0.11.txt, if it has one.
known_file_of() {
    local name=${1% *}
    name=${name//[^[:alnum:]]/}
    echo "known/${name,,}-${1##* }.txt"
}

# known_skips STATUSES: prints -skip=GLOB for each of this MPI's rules whose statuses match the
# regular expression. Needs SRCDIR and BUILDDIR.
known_skips() {
    local known
    known=$SRCDIR/$(known_file_of "$("$BUILDDIR/mtest/memtrix-probe" -mpi-version)")
    [[ ! -f $known ]] || awk -v statuses="$1" '/^[^#]/ && $2 ~ statuses { print "-skip=" $1 }' "$known"
}
