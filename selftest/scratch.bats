#!/usr/bin/env bats
# Scratch files: where they go, that they are removed, and what an unusable folder costs.

load runner

file_test() {
    grep -q 'define MTEST_HAVE_IO' "$BUILDDIR/mtest/features.h" || skip "this MPI has no file I/O"
    # The setup put a fake launcher in its place.
    # shellcheck source=selftest/config.bash.in
    source "$BUILDDIR/selftest/config.bash"
    run launch 2 "$BUILDDIR/tests/io/files" -gpu=none -memtypes=host -level=smoke \
        -only='io/file_write_shared/*/type=MPI_INT/*' -typelist=MPI_INT -skip='*=random*'
    echo "$output"
}

@test "the runner removes what a crashed program left, and nothing else" {
    mkdir 'my files'
    touch 'my files/mine'
    script litter <<'END'
mkdir "$MTEST_SCRATCH/deep" && touch "$MTEST_SCRATCH/deep/.file" && echo "$MTEST_SCRATCH" >where
kill -KILL $$
END
    echo litter >testlist
    MTEST_SCRATCH='my files' expect 1 "1 failed"
    [[ $(<where) == "$PWD/my files/scratch-"* && $(ls -A 'my files') == mine ]]

    MTEST_SCRATCH='' expect 1 "1 failed" -results=here
    [[ $(<where) == "$PWD/here/scratch-"* && ! -e $(<where) ]]
}

@test "the runner refuses a missing folder" {
    MTEST_SCRATCH=absent expect 2 "cannot make a scratch folder in absent: No such file"
    [[ ! -e launches && ! -e results ]]
}

@test "the runner refuses a path that the file tests cannot use, before any cell" {
    grep -q 'define MTEST_HAVE_IO' "$BUILDDIR/mtest/features.h" || skip "this MPI has no file I/O"
    expect 0 "288 passed" -results=12:00
    rm launches
    echo "$BUILDDIR/tests/io/files 2" >>testlist
    expect 2 "before a colon" -results=12:30 -level=smoke
    [[ ! -e launches && ! -e 12:30 ]]
}

@test "a file test by itself leaves no file" {
    mkdir files
    MTEST_SCRATCH=files file_test
    [[ $status == 0 && $output == *"No Errors"* && -z $(ls -A files) ]]
}

@test "a file test by itself names an unusable folder" {
    MTEST_SCRATCH=absent file_test
    [[ $status != 0 && $output == *"cannot create a scratch file in absent: No such file"* ]]
    mkdir a:b
    MTEST_SCRATCH=a:b file_test
    [[ $status != 0 && $output == *"before a colon"* ]]
}
