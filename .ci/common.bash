# shellcheck shell=bash
# Sourced by each stage. A stage runs alone, from any folder, and ends with "N passed, N failed".

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
# shellcheck source=build-aux/tally.bash
source build-aux/tally.bash
# shellcheck source=build-aux/packages.bash
source build-aux/packages.bash
use_local_packages

# The stages compile the same files many times over.
[[ ! -d /usr/lib/ccache || :$PATH: == *:/usr/lib/ccache:* ]] || PATH=/usr/lib/ccache:$PATH
export CCACHE_BASEDIR=/ CCACHE_NOHASHDIR=1

JOBS=${JOBS:-$(nproc)}
CONDA_MPIS=(mpich=5.0.2 "$DEMO_MPI")
OPEN_MPI_BUILD=build-ci/${DEMO_MPI/=/-}
export UCX_TLS=self,sm HYDRA_IFACE=lo

# project_files PATTERN...: lists the project's own files, committed or not.
project_files() {
    local file
    git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
        [[ ! -f $file ]] || echo "$file"
    done
}

# configure_in FOLDER OPTION...: configures a build folder, unless that is done.
configure_in() {
    local folder=$1 top=$PWD
    shift
    [[ ! -f $folder/Makefile ]] || return 0
    [[ -x configure ]] || ./autogen.sh || return
    mkdir -p "$folder" && (cd "$folder" && "$top/configure" --quiet "$@" >/dev/null)
}

# make_in FOLDER ARGUMENT...
make_in() {
    make -s --no-print-directory -j"$JOBS" -C "$@"
}

# strict_build COMPILER OPTIMISATION [MAKE-ARGUMENT...]: compiles everything, all three vendors'
# back ends included, with warnings as errors. The build itself adds -std=c11 -Wall -Wextra.
strict_build() {
    configure_in "build-ci/$1" CC="$1" --with-mpi="$LOCAL_PACKAGES/${CONDA_MPIS[0]/=/-}" \
        --with-cuda --with-hip --with-ze &&
        make_in "build-ci/$1" -k CFLAGS="$2 -Werror" "${@:3}" check-programs
}

# gcc finds overflows and uninitialised values only when it optimises.
strict_gcc_build() {
    strict_build gcc -O2
}

# Clang notes each file's flags on the way, for clang-tidy.
strict_clang_build() {
    strict_build clang -O0 CPPFLAGS="-gen-cdb-fragment-path commands"
}

open_mpi_build() {
    configure_in "$OPEN_MPI_BUILD" --with-mpi="$LOCAL_PACKAGES/${DEMO_MPI/=/-}" &&
        make_in "$OPEN_MPI_BUILD" CFLAGS="-O1 -Werror" check-programs
}

# each_file COMMAND... <FILES: runs the command on each file, JOBS at a time, and prints TAP.
each_file() {
    # shellcheck disable=SC2016
    xargs -r -d '\n' -n 1 -P "$JOBS" bash -c '
        if output=$("$@" 2>&1); then
            echo "ok - ${!#}"
        else
            printf "%s\nnot ok - %s\n" "$output" "${!#}"
        fi' each_file "$@"
}

# lint_files NAME COMMAND... <FILES: counts each file, and shows only those that fail.
lint_files() {
    tally_tap "$1" each_file "${@:2}" > >(grep -v '^ok - ')
    wait $!
}
