# shellcheck shell=bash
# Installs packages for quickstart and CI, and puts those in the local folder to use.
# Source it from the top of the source tree.

LOCAL_PACKAGES=${MEMTRIX_PACKAGES:-$PWD/.local-packages}

# Its build has CUDA support.
# shellcheck disable=SC2034
DEMO_MPI=openmpi=5.0.11

have() {
    command -v "$1" >/dev/null
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi
}

can_use_apt() {
    have apt-get && as_root true 2>/dev/null
}

# apt_install PACKAGE...
apt_install() {
    echo "Installing with apt: $*"
    if [[ ! ${apt_updated:-} ]]; then
        # One unreachable source fails the update, though the others may have all we need.
        as_root apt-get -qq update || true
        apt_updated=yes
    fi
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends "$@" >/dev/null
}

conda_client() {
    type -P micromamba || type -P mamba || type -P conda
}

# conda_install FOLDER PACKAGE...: installs into that folder of LOCAL_PACKAGES.
conda_install() {
    local prefix=$LOCAL_PACKAGES/$1 verb=create
    shift
    echo "Installing from conda-forge into $prefix: $*"
    [[ ! -d $prefix/conda-meta ]] || verb=install
    "$(conda_client)" "$verb" --yes --quiet --prefix "$prefix" \
        --override-channels --channel conda-forge "$@" >/dev/null
}

use_local_packages() {
    local tools=$LOCAL_PACKAGES/tools headers
    if [[ -d $tools && :$PATH: != *":$tools/bin:"* ]]; then
        export PATH=$tools/bin:$PATH
        export PKG_CONFIG_PATH=$tools/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
        export ACLOCAL_PATH=$tools/share/aclocal${ACLOCAL_PATH:+:$ACLOCAL_PATH}
        export LDFLAGS="-Wl,-rpath,$tools/lib${LDFLAGS:+ $LDFLAGS}"
    fi
    # Not --with-cuda=, which would make CUDA the default back end on a node with no GPU.
    for headers in "$LOCAL_PACKAGES"/cuda/targets/*/include; do
        if [[ -f $headers/cuda.h ]]; then
            export CUDA_HOME=${CUDA_HOME:-${headers%/include}}
        fi
    done
}
