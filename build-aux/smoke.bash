#!/usr/bin/env bash
# Runs the smoke level with the known-failures file that ships for this MPI, if there is one.
# Usage, from a build folder: smoke.bash [RUNTESTS-OPTION...]
set -eu

# shellcheck source=selftest/config.bash.in
source selftest/config.bash
# shellcheck source=build-aux/known.bash
source "$SRCDIR/build-aux/known.bash"

mpi=$(mtest/memtrix-probe -mpi-version)
known=$(known_file_of "$mpi")

if [[ -f $SRCDIR/$known ]]; then
    echo "Applying $known: the failures that are known in $mpi."
    set -- -known="$SRCDIR/$known" "$@"
else
    echo "No known-failures file ships for $mpi: every failure counts."
fi
exec ./runtests -tests=testlist -level=smoke "$@"
