#!/usr/bin/env bash
# Runs the smoke level with the known-failures file that ships for this MPI, if there is one.
# Usage, from a build folder: smoke.bash [RUNTESTS-OPTION...]
set -eu

# shellcheck source=selftest/config.bash.in
source selftest/config.bash

# "Open MPI 5.0.11" has the file known/openmpi-5.0.11.txt.
mpi=$(mtest/memtrix-probe -mpi-version)
name=${mpi% *}
name=${name//[^[:alnum:]]/}
known=known/${name,,}-${mpi##* }.txt

if [[ -f $SRCDIR/$known ]]; then
    echo "Applying $known: the failures that are known in $mpi."
    set -- -known="$SRCDIR/$known" "$@"
else
    echo "No known-failures file ships for $mpi: every failure counts."
fi
exec ./runtests -tests=testlist -level=smoke "$@"
