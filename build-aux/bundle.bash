#!/usr/bin/env bash
# Packs a built suite and its conda-forge Open MPI, for a GPU node with no package manager.
# Usage, from a build folder: bundle.bash OUTPUT.tar.xz
set -euo pipefail

LIMIT_MIB=60

die() {
    printf 'bundle: %s\n' "$*" >&2
    exit 2
}

(($# == 1)) || die "usage, from a build folder: bundle.bash OUTPUT.tar.xz"
# shellcheck source=selftest/config.bash.in
source selftest/config.bash
mpi=${MPICC%/bin/*}
[[ $MPI_FLAVOR == openmpi && -d $mpi/conda-meta ]] ||
    die "this build does not use conda-forge's Open MPI: ./quickstart demo makes one that does"
make -s all selftest/conformance

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
top=$scratch/memtrix-bundle
mkdir -p "$top/suite" "$top/mpi/lib"

# copy_from FOLDER DESTINATION <PATHS
copy_from() {
    tar -C "$1" -cf - --files-from=- | tar -C "$2" -xf -
}

{
    printf '%s\n' runtests checktests profiles testlist runner/runtests mtest/memtrix-probe \
        mtest/.libs/memtrix-yield.so selftest/conformance
    find tests known -type f \( -name testlist -o -executable \)
    find gpu/sim -path '*/.libs/lib*.so*'
} | copy_from . "$top/suite"
printf '%s\n' known build-aux/transports.bash | copy_from "$SRCDIR" "$top/suite"
(cd "$mpi" && ls -d bin/{mpiexec,mpirun,prte*,prun,ompi_info} etc lib/{openmpi,pmix} \
    lib/ucx/libuc?_{cuda,cma}.so* share/{openmpi,prte,pmix}) | copy_from "$mpi" "$top/mpi"

# The node has its own C library and GPU driver. All else that these files load comes along.
find "$top" -type f \( -executable -o -name '*.so*' \) -print0 |
    { LD_LIBRARY_PATH=$mpi/lib xargs -0 ldd 2>/dev/null || true; } |
    awk '$2 == "=>" && $3 ~ /^\// { print $3 }' | sort -u |
    grep -vE "^$top/|/lib(c|m|dl|rt|util|pthread|resolv|cuda|nvidia-ml)\.so" |
    while read -r library; do
        cp -nL "$library" "$top/mpi/lib/"
    done

cat >"$top/env.sh" <<'END'
# Source this from its own folder. Then suite/runtests works.
export OPAL_PREFIX="$PWD/mpi" PRTE_PREFIX="$PWD/mpi" PMIX_PREFIX="$PWD/mpi"
export UCX_MODULE_DIR="$PWD/mpi/lib/ucx" MPIEXEC="$PWD/mpi/bin/mpiexec"
export PATH="$PWD/mpi/bin:$PATH"
export LD_LIBRARY_PATH="$PWD/mpi/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export OMPI_MCA_opal_cuda_support=1
END

find "$top/suite" -type f -executable ! -path "$top/suite/runtests" ! -name checktests \
    -exec strip --strip-debug {} +
XZ_OPT=${XZ_OPT:--3 -T0} tar -C "$scratch" -cJf "$1" memtrix-bundle
size=$(stat -c %s "$1")
((size < LIMIT_MIB << 20)) || die "$1 has $((size >> 20)) MiB, and the limit is $LIMIT_MIB"
echo "$1: $((size >> 20)) MiB"
