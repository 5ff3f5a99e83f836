#!/usr/bin/env bats
# Telling an absent GPU from a broken one, and configure's options for the back ends.

load common

OPEN=$BUILDDIR/selftest/unit/gpu_open

is_built() {
    grep -q "define MEMTRIX_HAVE_${1^^} " "$BUILDDIR/config.h"
}

require_built() {
    is_built "$1" || skip "the $1 back end was not built"
}

require_no_gpu() {
    if compgen -G '/dev/nvidia[0-9]*' || compgen -G '/dev/dri/render*' || [[ -e /dev/dxg ]]; then
        skip "this machine may have a GPU"
    fi
}

# fake_cuda RESULT: a driver with each symbol that the back end wants, whose calls return RESULT.
fake_cuda() {
    local symbol
    grep -o 'X(cu[A-Za-z0-9_]*' "$SRCDIR/gpu/cuda.c" | cut -c 3- | while read -r symbol; do
        printf 'int %s(void) { return %d; }\n' "${symbol%_v2}" "$1" "${symbol%_v2}_v2" "$1"
    done | cc -shared -fPIC -x c - -o "$BATS_TEST_TMPDIR/libcuda.so.1"
}

open_with_fakes() {
    run env LD_LIBRARY_PATH="$BATS_TEST_TMPDIR${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$OPEN" "$1"
}

# Runs configure with only the GPU macro, which takes a fraction of the time.
configure_gpu() {
    command -v autoconf >/dev/null || skip "no Autoconf"
    cd "$BATS_FILE_TMPDIR" || return
    if [[ ! -x configure ]]; then
        cat "$SRCDIR/m4/memtrix_gpu.m4" - >configure.ac <<'END'
m4_define([AM_CONDITIONAL], [])
AC_INIT([gpu], [0])
AC_PROG_CC
MEMTRIX_GPU
echo "cuda=$memtrix_cuda_summary; ze=$memtrix_ze_summary; flags=$ZE_CPPFLAGS"
cat confdefs.h
END
        autoconf
    fi
    run ./configure --without-cuda --without-hip --without-ze "$@"
}

fake_headers() {
    SDK=$BATS_TEST_TMPDIR/sdk
    mkdir -p "$SDK/include/level_zero" "$SDK/lib64"
    touch "$SDK/lib64/libze_loader.so.1"
    echo 'enum { ZE_STRUCTURE_TYPE_CONTEXT_DESC };' >"$SDK/include/level_zero/ze_api.h"
    echo 'int cuDeviceGetUuid_v2(void *, int);' >"$SDK/include/cuda.h"
}

@test "with no GPU, each vendor's back end is absent, in the vendor's or the loader's words" {
    require_no_gpu
    for name in cuda hip ze; do
        run "$OPEN" $name
        [[ $status == 1 ]]
        if is_built $name; then
            [[ $output =~ "absent: $name: "(dlopen:\ lib|(cuInit|hipGetDeviceCount|zeInit)\ returned) ]]
        else
            [[ $output == "absent: $name: this back end was not built"*"--with-$name"* ]]
        fi
    done
}

@test "with no GPU, real gives each vendor's reason and auto gives sim" {
    require_no_gpu
    run "$OPEN" real
    [[ $status == 1 && $output == *"absent: cuda: "*"; hip: "*"; ze: "* ]]
    run "$OPEN" auto
    [[ $status == 0 && $output == *"open: sim" ]]
}

@test "a driver with no device, or the Toolkit's stub, is absent" {
    require_built cuda
    for code in 100 34; do
        fake_cuda $code
        open_with_fakes cuda
        [[ $output == "absent: cuda: cuInit returned $code"* ]]
    done
}

@test "auto does not hide a driver that fails to start" {
    require_built cuda
    fake_cuda 803
    open_with_fakes auto
    [[ $status == 1 && $output == "broken: cuda: cuInit returned 803" ]]
}

@test "a runtime that cannot be loaded, or lacks a call, is broken" {
    require_built cuda
    echo damaged >"$BATS_TEST_TMPDIR/libcuda.so.1"
    open_with_fakes auto
    [[ $output == "broken: cuda: dlopen: $BATS_TEST_TMPDIR/libcuda.so.1: "* ]]
    echo 'int cuInit(void) { return 0; }' |
        cc -shared -fPIC -x c - -o "$BATS_TEST_TMPDIR/libcuda.so.1"
    open_with_fakes auto
    [[ $output == "broken: cuda: dlsym: "*"undefined symbol: cu"* ]]
}

@test "a file size limit that the software GPU cannot meet is named" {
    run bash -c 'ulimit -f 10000 && exec "$@"' - "$OPEN" sim
    [[ $status == 1 && $output == *"ulimit -f"*MTEST_SIM_MEMORY* ]]
}

@test "configure: the only back end asked for becomes the default" {
    fake_headers
    configure_gpu --with-ze="$SDK"
    [[ $status == 0 ]]
    [[ $output == *"cuda=; ze=yes ($SDK), the default -gpu; flags= -isystem $SDK/include"* ]]
    [[ $output == *'MEMTRIX_DEFAULT_GPU "ze"'* && $output == *"ZE_LIBDIR \"$SDK/lib64\""* ]]
    [[ $output != *MEMTRIX_HAVE_CUDA* ]]
}

@test "configure: two back ends leave no default, and CUDA_HOME is searched" {
    fake_headers
    configure_gpu --with-ze="$SDK" --with-cuda CUDA_HOME="$SDK"
    [[ $status == 0 && $output == *"cuda=yes ($SDK); ze=yes ($SDK);"* ]]
    [[ $output != *MEMTRIX_DEFAULT_GPU* ]]
}

@test "configure: a folder without the headers is an error, even if the system has them" {
    for name in cuda hip ze; do
        configure_gpu --with-$name="$BATS_TEST_TMPDIR"
        [[ $status != 0 && $output == *"--with-$name=$BATS_TEST_TMPDIR was given, but"* ]]
    done
}
