# shellcheck shell=bash
# Loaded by every Bats file with `load common`. It sets SRCDIR, BUILDDIR, RUNTESTS, MPICC, MPIEXEC
# and MPI_FLAVOR. To run one file: cd to the build folder, then `bats SRCDIR/selftest/NAME.bats`.

# shellcheck source=selftest/config.bash.in
source "${MEMTRIX_BUILDDIR:-$PWD}/selftest/config.bash"
RUNTESTS=$BUILDDIR/runtests
export RUNTESTS

# Self-tests run on one node, often with more ranks than cores, and as root in containers.
export UCX_TLS=${UCX_TLS:-self,sm}
export HYDRA_IFACE=${HYDRA_IFACE:-lo}
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

require_runner() {
    [[ $HAVE_RUNNER ]] || skip "built with --disable-runner"
}

# launch RANKS PROGRAM [ARGUMENT...]: runs an MPI program without the runner.
launch() {
    local ranks=$1 yield=$BUILDDIR/mtest/.libs/memtrix-yield.so options=()
    shift
    if [[ $MPI_FLAVOR == openmpi ]]; then
        options=(--oversubscribe --bind-to none --mca mpi_yield_when_idle 1)
    fi
    timeout -k 5 "${LAUNCH_TIMEOUT:-120}" "$MPIEXEC" "${options[@]}" -n "$ranks" \
        env LD_PRELOAD="$yield${LAUNCH_PRELOAD:+:$LAUNCH_PRELOAD}" "$@" </dev/null
}
