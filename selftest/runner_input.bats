#!/usr/bin/env bats
# Options, lists and known-failures files. Bad input is exit 2 before anything runs.

load runner

refused() {
    expect 2 "$@"
    [[ ! -e launches && ! -e results ]]
}

@test "a bad option or variable is refused, with the nearest spelling" {
    refused "did you mean '-level'" --levle=smoke
    refused "did you mean 'smoke'" -level=smok
    refused "did you mean 'cuda'" -gpu=cdua
    refused "did you mean 'device'" -memtypes=host,devise
    refused "-seed must be a whole number" -seed=12x
    refused "-tests needs a value" -tests testlist
    refused "-list takes no value" -list=1
    MPITEST_TIMEOUT=3m refused "MPITEST_TIMEOUT must be a whole number"
    MTEST_MEMTYPES=hots refused "MTEST_MEMTYPES: unknown memory kind 'hots'"
    refused "-budget must be a time" -budget=90
    refused "-shard must be I/N" -shard=0/2
    refused "-shard must be I/N" -shard=3/2
    refused "-merge cannot go with -resume" -resume=a -merge=b
    refused "-level cannot go with -resume" -resume=a -level=full
    refused "absent holds no run" -baseline=absent
    refused "cannot write results to absent/x" -junitfile=absent/x
    refused "cannot find the program 'absent'" -mpiexec='absent -v'
    refused "none of the 288 cells is selected" -only=fake/one
}

@test "a bad list is refused, with file and line" {
    refused "there is no list 'absent'" -tests=testlist,absent
    while IFS='|' read -r line message; do
        printf '# first\r\n%s\r\n' "$line" >testlist
        refused "testlist:2: $message"
    done <<'END'
matrix 2 timelimit=3|unknown key 'timelimit'; did you mean 'timeLimit'
matrix 0|the rank count must be a whole number
matrix 2 timeLimit=-1|timeLimit must be a whole number
matrix 2 env=A|'env=A' is not env=NAME=VALUE
matrix 2 x|'x' is not KEY=VALUE
matrix -2|the rank count must be a whole number
matrix 2 mem=much|mem must be a number
matrix 2 strict=no|unknown value of strict
matrix 2 hasgpu=rocm|unknown GPU 'rocm'
matrix 2 resultTest=TestStatu|unknown resultTest 'TestStatu'; did you mean 'TestStatus'
!sub|a line that runs make is
absent 2|there is no program or folder
.|folder cycle
END
    echo '# nothing' >testlist
    refused "the list testlist is empty"
    printf 'matrix 2 arg=a\xc2\xa0arg=b\n' >testlist
    refused "testlist:1: the line holds a no-break space"
    printf 'm\0a\0' >testlist
    refused "save it as UTF-8"
    printf 'matrix 2\nmatrix\n' >testlist
    refused "is already run by testlist:1"
}

@test "a list past a limit is refused" {
    { printf 'matrix 2 arg=' && head -c 33000 /dev/zero | tr '\0' x; } >testlist
    refused "testlist:1: the line is longer than 32768 bytes"
    truncate -s 17M testlist
    refused "at most 16 MiB"
    yes matrix | head -n 100001 >testlist
    refused "testlist:100001: the lists have more than 100000 lines"
    local folder=.
    for _ in {1..34}; do
        echo d >$folder/testlist
        folder+=/d
        mkdir $folder
    done
    refused "nested more than 32 deep"
}

@test "a folder cycle through a link is refused" {
    mkdir sub
    ln -s .. sub/up
    echo sub >testlist
    echo up >sub/testlist
    refused "sub/testlist:1: folder cycle"
}

@test "a bad known-failures file is refused" {
    refused "absent" -known=absent
    printf '\nfake/* crahs why\n' >known
    refused "known:2: unknown status 'crahs'; did you mean 'crash'" -known=known
    echo 'fake/* crash' >known
    refused "known:1: a known failure is" -known=known
}

@test "a list with a BOM, CRLF, tabs and trailing blanks reads like a clean one" {
    printf 'matrix 3 env=A=b\nmatrix 2\n' >clean
    printf '\xef\xbb\xbf\tmatrix\t3  env=A=b \r\n\r\n# note\r\nmatrix 2 # why' >messy
    "$RUNTESTS" -list -tests=clean >clean.ids
    "$RUNTESTS" -list -tests=messy | cmp - clean.ids
    [[ $(sort -u clean.ids | wc -l) == 576 && ! -e launches ]]
    [[ $(head -1 clean.ids) == fake/one/np=3/even=host/odd=host/count=0/op=sum/env=A=b ]]
}

@test "folders are entered once, for each list name that they have" {
    mkdir sub
    script sub/plain <<<'echo No Errors'
    printf 'sub\nsub\n' >testlist
    echo 'plain 1 arg=a/b* arg=c' >sub/testlist
    printf 'plain\nplain\n' >sub/testlist.gpu
    run "$RUNTESTS" -list -tests=testlist,testlist.gpu
    [[ ${lines[*]} == 'sub/plain/np=1/arg=a%2Fb%2A+c sub/plain/np=2 sub/plain/np=2/repeat=2' ]]
}

@test "-only and -skip select by id, and only those cells run" {
    expect 0 "32 passed" -only='*one*count=1*' -only='*absent' -skip='*op=max'
    cells 32 '.test == "fake/one" and .axes.count == "1" and .axes.op != "max"'
}

@test "a list that is not in this folder is taken from the suite" {
    mv matrix testlist ../suite
    expect 0 "288 passed"
}

@test "results are never overwritten, and a folder that cannot be made is no verdict" {
    expect 0 "Results: out" -results=out
    cp out/cells.jsonl before
    expect 2 "out already holds a run" -results=out
    cmp before out/cells.jsonl
    expect 2 "cannot write results" -results=before/below
}
