#!/usr/bin/env bats
# The results folder: nothing is lost, and the reports tell the truth.

load runner

start_hanging() {
    FAKE_STRAY=$PWD/stray FAKE_FAULTS="hang@$CELL" "$RUNTESTS" "$@" >out 3>&- &
    runner=$!
    await test -s stray
}

@test "INT and TERM end the ranks, and leave valid reports that say incomplete" {
    local signal code
    for signal in INT:130 TERM:143; do
        rm -f stray
        start_hanging -xmlfile=s.xml
        kill "-${signal%:*}" "$runner"
        code=0
        wait "$runner" || code=$?
        [[ $code == "${signal#*:}" && $(tail -1 out) == '2 passed, 0 failed, 0 skipped' ]]
        stray_is_gone
        jq -e '.complete == false and .stopped == "signal"' results/latest/run.json
        reports_are_valid results/latest
        xmllint --noout s.xml
        grep '^not ok .*incomplete' results/latest/results.tap
        grep '<failure message=".*incomplete' results/latest/junit.xml
        grep '<TESTDIFF>.*incomplete' s.xml
    done
}

@test "after KILL no rank is left, and -resume gives each cell once, even after a torn line" {
    MTEST_MARK=kept start_hanging -seed=7 -only='fake/*' -results=run
    expect 2 "run is in use by another runtests" -resume=run
    expect 2 "run is in use by another runtests" -results=run
    await test -s run/cells.jsonl
    kill -KILL "$runner"
    await stray_is_gone
    printf '{"id":"%s","status":"pass"}' "$CELL" >>run/cells.jsonl
    expect 2 "it never finished" -report=run

    script launcher <<<"env >'$PWD/seen'; $(tail -n +2 launcher)"
    mkdir elsewhere && cd elsewhere
    MTEST_MEMTYPES=host MTEST_OTHER=1 expect 0 "288 passed, 0 failed" -resume=../run
    cd ..
    diff <(ids run) <("$RUNTESTS" -list | sort)
    [[ $(tail -1 launches) == *" -seed=7 -memtypes=host,reg_host,device,managed "* ]]
    [[ $(grep -E '^MTEST_(MARK|OTHER)' seen) == MTEST_MARK=kept ]]
    jq -e '.complete and .totals.pass == 288' run/run.json
    expect 0 "288 passed, 0 failed" -resume=run
}

@test "-resume keeps earlier failures and logs, and refuses a suite that has changed" {
    FAKE_FAULTS="crash@$CELL exit@finish" expect 1 "" -results=run -recheck=0
    cp -r run/logs logs
    sed -i '/"fake\/two.*op=max"/d' run/cells.jsonl
    expect 1 "48 of 288 cells did not run" -report=run
    FAKE_COUNTS=4 expect 2 "have changed since that run" -resume=run
    FAKE_FAULTS="crash@fake/two/*=host/*=host/count=0*max" expect 1 "failed" -resume=run
    [[ $(ids run | uniq -d) == '' ]]
    jq -e '.totals.pass == 286 and .totals.crash == 3' run/run.json
    cmp logs/0001.txt run/logs/0001.txt
}

@test "a full disk is no verdict, and the run can be resumed" {
    (ulimit -f 20 && expect 2 "cannot write results to run" -results=run)
    expect 0 "288 passed" -resume=run
    diff <(ids run) <("$RUNTESTS" -list | sort)
    expect 2 "No space left on device" -junitfile=/dev/full
}

@test "a folder that cannot be written is no verdict" {
    expect 2 "cannot write results to /proc/none" -results=/proc/none
    [[ $(launches) == 0 ]]
}

@test "a damaged folder is named, and left as it is" {
    expect 0 "" -results=run
    sed -i '5s/.*/{"id": oops/' run/cells.jsonl
    cp run/cells.jsonl before
    expect 2 "cells.jsonl:5: " -resume=run
    expect 2 "cells.jsonl:5: " -report=run
    cmp before run/cells.jsonl
    sed -i 's/"format": 1/"format": 2/' run/run.json
    expect 2 "does not have format 1" -report=run
}

@test "-rerun-failed runs what failed, with the run's settings" {
    FAKE_FAULTS="fail@$CELL fail@fake/two/*managed*managed*user" expect 1 "4 failed" -seed=5
    local first
    first=$(readlink -f results/latest)
    expect 0 "4 passed, 0 failed" -rerun-failed=results/latest
    diff <(ids results/latest) <(jq -r 'select(.rerun).id' "$first/cells.jsonl" | sort)
    [[ $(tail -1 launches) == *" -seed=5 "* ]]
    expect 0 "4 passed" -resume=results/latest
    expect 2 "nothing failed in" -rerun-failed=results/latest
}

@test "-rerun-failed refuses to drop a failure that the lists no longer hold" {
    FAKE_FAULTS='fail@*op=max' expect 1 "" -only='fake/one/*' -results=run
    FAKE_COUNTS=2 expect 2 "no longer in the lists, such as fake/one/" -rerun-failed=run
    FAKE_COUNTS=2 expect 0 "16 passed" -rerun-failed=run -only='*/count=1/*'
}

@test "a journal in which one id stands twice is no verdict" {
    FAKE_FAULTS=fail@$CELL expect 1 "" -results=run
    sed -i -e '/"status":"fail"/d' -e 1p run/cells.jsonl
    expect 2 "cells.jsonl:2: fake/one/np=2/even=host/odd=host/count=0/op=sum stands twice" -report=run
}

@test "a folder that was moved serves without its working folder, baseline and known failures" {
    expect 0 "" -results=before
    echo "$CELL fail some bug" >known
    FAKE_FAULTS='fail@*=host/*=host/count=2/op=sum' expect 1 "" -results=run -baseline=before -known=known
    cd ..
    mv work 'new place'
    cd 'new place'
    rm -r before known
    unset MPIEXEC
    expect 1 "runtests -explain='$PWD/run'" -report="$PWD/run"
    expect 0 "2 passed" -rerun-failed=run
    FAKE_FAULTS=fail@$CELL expect 0 "1 known, 0 new" -rerun-failed=run
    expect 1 "Finding 1 of 1" -explain=run
}

@test "-report writes elsewhere, and leaves a read-only folder as it is" {
    FAKE_FAULTS=crash@$CELL expect 1 "" -results=run
    rm run/{.lock,junit.xml}
    cp -r run before
    chmod -R a-w run
    expect 1 "Results: copy" -report=run -results=copy
    [[ -s copy/junit.xml && -s copy/report.html && -s copy/logs/0001.txt ]]
    if [[ ! -w run ]]; then
        expect 1 "run is read-only" -report=run -junitfile=junit.xml
        cmp junit.xml copy/junit.xml
    fi
    chmod -R u+w run
    diff -r run before
    expect 2 "copy already holds a run" -report=run -results=copy
}

@test "no secret reaches the results, and a rerun takes it from its own environment" {
    script plain <<<'env | tee seen'
    printf 'plain\nmatrix\n' >testlist
    echo 'tuned env=UCX_PASSWORD=hunter2-in-a-profile' >profiles
    FI_API_KEY=hunter2-key MPICH_REGISTRY_TOKEN=hunter2-token I_MPI_URL=https://me:hunter2@host/ \
        UCX_IB_PKEY=0x7fff FAKE_FAULTS="crash@$CELL" expect 1 "" -results=run -profiles=profiles
    FI_API_KEY=hunter2-key expect 1 "" -explain=run
    [[ $(grep -rl hunter2 run) == '' ]]
    grep UCX_IB_PKEY=0x7fff run/run.json
    FI_API_KEY=own expect 1 "the run had MPICH_REGISTRY_TOKEN, whose value is masked" -rerun-failed=run
    [[ $(grep -E '^(FI_API|MPICH_REG)' seen) == FI_API_KEY=own ]]
}

@test "a failure that passes alone is still a failure, and is marked" {
    FAKE_FAULTS="damage@$CELL fail@fake/two/*" expect 1 "passed when run alone: flaky, or dependent on earlier cells"
    [[ $(jq -r '"\(.test) \(.status)"' results/latest/rechecks.jsonl | xargs) == 'fake/one pass fake/two fail fake/two fail' ]]
    cells 288 true
    cells 1 '.status == "crash"'
    grep 'flaky' results/latest/junit.xml
    grep 'failed again when run alone' results/latest/results.tap
}

@test "rules that no longer fail, or match nothing, are reported" {
    printf '%s\n' "$CELL fail real" 'fake/two/* fail mended' 'absent/* crash gone' >known
    FAKE_FAULTS=fail@$CELL expect 0 $'fake/two/* no longer fails that way\n  absent/* matches no cell that ran' -known=known -verbose
    [[ $(cut -d ' ' -f 1 results/latest/stale-rules.txt | xargs) == 'known:2: known:3:' ]]
    [[ ! -e results/latest/rechecks.jsonl ]]
    grep "^not ok .* # TODO real" results/latest/results.tap
}

@test "-write-known gives a file that makes the same run green, and says which passes it covers" {
    export FAKE_FAULTS="fail@$CELL crash@fake/one/*even=device/odd=managed* fail@fake/two/*"
    expect 1 "Wrote 3 rules" -write-known=known
    expect 0 "154 known, 0 new" -known=known
    # A rule names no exact count, so that of the lone failure covers its two other counts.
    [[ $(sed -n 's/^# The rule also matches \(.*\) that passed.$/\1/p' known | xargs) == '0 0 2' ]]
    FAKE_FAULTS='fail@*' expect 1 "147 known, 141 new" -known=known
    expect 2 "known exists" -report=results/latest -write-known=known
}

@test "-baseline has new failures first, then fixed, missing and skipped cells" {
    local stem=fake/one/np=2/even=host/odd=host/count=0/op=
    FAKE_FAULTS="fail@${stem}sum fail@$CELL" expect 1 ""
    FAKE_FAULTS="fail@${stem}max fail@$CELL skip@${stem}user" expect 1 "New failures: 1" \
        -baseline=results/latest -skip='fake/two/*managed*managed*count=2*user'
    diff results/latest/changes.tsv <(printf '%s\t%s\n' new "${stem}max" fixed "${stem}sum" \
        missing fake/two/np=2/even=managed/odd=managed/count=2/op=user skipped "${stem}user")
    expect 1 "Fixed: 1" -report=results/latest
}

@test "JUnit and TAP have one case for each test and pair, and name the platform" {
    FAKE_FAULTS="fail@$CELL skip@fake/two/*even=host/odd=host*" expect 1 ""
    reports_are_valid results/latest
    [[ $(xmllint --xpath 'concat(count(//testcase), //@tests, //@failures, //@skipped)' results/latest/junit.xml) == 323211 ]]
    [[ $(xmllint --xpath 'string(//failure)' results/latest/junit.xml) == "fail: $CELL"*"rerun: cd "* ]]
    run prove --exec cat results/latest/results.tap
    [[ $status == 1 && $output == *"Tests: 32 Failed: 1"* ]]
    expect 1 "" -report=results/latest -xmlfile=s.xml
    [[ $(grep -l 'Open MPI 0.1, GPU back end sim (simulated' s.xml results/latest/{junit.xml,results.tap} | wc -l) == 3 ]]
    mv results/latest/junit.xml before
    expect 1 "278 passed, 1 failed, 9 skipped" -report=results/latest
    cmp before results/latest/junit.xml
}

@test "output and arguments stay text in every report" {
    script 'pl"<ain' <<<"printf ']]> %%n \"q\" <a> & \\001\\033[0m \\377 \\357\\277\\277 \\302\\205\\nok 9 # SKIP\\nBail out!\\n1..7\\n'"
    printf 'pl"<ain 1 arg=]]>%%n&\x01\xff\npl"<ain 2 xfail=a\\b\n' >testlist
    expect 1 "2 failed" -gpu=none -xmlfile=s.xml -runxfail
    reports_are_valid results/latest
    [[ $(xmllint --xpath 'string(//ARGS)' s.xml) == ']]>%n&?'* ]]
    [[ $(xmllint --xpath 'string(//TESTDIFF)' s.xml) == *']]> %n "q" <a> & ??[0m'* ]]
    [[ $(xmllint --xpath 'string(//failure)' results/latest/junit.xml) == *']]> %n "q" <a> &'* ]]
    run prove --exec cat results/latest/results.tap
    [[ $output == *"Tests: 2 Failed: 1"* ]]
}

@test "shards are disjoint, complete and of like cost" {
    local shard sizes
    for shard in 1 2 3; do
        FAKE_COUNTS=200 "$RUNTESTS" -list -shard=$shard/3 >$shard.ids
    done
    diff <(sort ./?.ids) <(FAKE_COUNTS=200 "$RUNTESTS" -list | sort)
    mapfile -t sizes < <(wc -l ./?.ids | sort -n | awk '{ print $1 }')
    ((sizes[2] - sizes[0] < sizes[0] / 50))
}

@test "a merge holds every cell and log, and is never green with a shard missing" {
    local shard
    for shard in 1 2 3; do
        FAKE_FAULTS="crash@$CELL" "$RUNTESTS" -shard=$shard/3 -results=c$shard || true
        expect 0 "96 passed" -shard=$shard/3 -results=s$shard
    done
    expect 1 "287 passed, 1 failed" -merge=c1,c2,c3
    diff <(ids results/latest) <("$RUNTESTS" -list | sort)
    grep 'last words' "results/latest/$(jq -r '.log // empty' results/latest/cells.jsonl)"
    grep 'failed again' results/latest/junit.xml
    expect 0 "288 passed" -merge=s3,s1,s2 -results=all
    jq -e '.complete and .hosts == ["node7"] and (.options.shard | not)' all/run.json

    expect 2 "a shard is missing or did not finish, and 96 of 288" -merge=s1,absent,s3 -results=part
    grep '<failure message=".*incomplete' part/junit.xml
    expect 0 "288 passed" -resume=part
    sed -i '$d' s2/cells.jsonl
    expect 2 "1 of 288 cells did not run" -merge=s1,s2,s3
    expect 2 "are the same shard" -merge=s1,s1,s3
    expect 2 "all is no shard" -merge=s1,all
    expect 0 "" -shard=2/3 -seed=2 -results=other
    expect 2 "not parts of one run" -merge=s1,other,s3
}

@test "shards with other known failures, wrappers or MPI settings are not merged" {
    echo 'a fail one' | tee known >same
    echo 'b fail two' >other
    expect 0 "" -shard=1/2 -known=known -results=first
    # second TEXT [OPTION...]: merging must say so.
    second() {
        rm -rf second
        expect 0 "" -shard=2/2 -known=known -results=second "${@:2}"
        run "$RUNTESTS" -merge=first,second
        [[ $output == *"$1"* ]]
    }
    MTEST_SCRATCH=. second "288 passed" -known=same
    second "they differ in their known failures" -known=other
    MPITEST_PROGRAM_WRAPPER=$(command -v env) second "they differ in MPITEST_PROGRAM_WRAPPER"
    OMPI_MCA_pml=ucx second "they differ in OMPI_MCA_pml"
    second "they differ in -mpiexec" -mpiexec='./launcher -v'
}
