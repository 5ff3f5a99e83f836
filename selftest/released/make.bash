#!/usr/bin/env bash
# Makes the results folders and event files beside this script, as a release wrote them.
# Usage: make.bash BUILD-FOLDER, of that release. These come from ea3321d, with MPICH 4.0.2.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here"/{user_test.c,testlist,known.txt} .
mpicc -I"$build" -I"$build/.." user_test.c -o user_test "$build/mtest/.libs/libmtest.a" -ldl -lm -pthread

run() {
    "$build/runtests" "$@" >/dev/null || (($? == 1))
}

options=(-gpu=sim -level=smoke '-memtypes=host,device')
run "${options[@]}" -results=passed
export USER_TEST_BREAKS=1
run "${options[@]}" -results=failed -known=known.txt -baseline=passed -recheck=1
run -explain=failed -budget=20s
run "${options[@]}" -results=shard1 -shard=1/2 -only='user/s*' -recheck=0
run "${options[@]}" -results=shard2 -shard=2/2 -only='user/s*' -recheck=0

mkdir events
options=(-events -np=2 -typelist=MPI_INT -counts=5 "${options[@]}" -only='user/[sr]*')
./user_test -list "${options[@]}" >events/list.txt
timeout 60 mpiexec -n 2 ./user_test "${options[@]}" >events/run.txt

# The reports are written anew from the rest. Events have checksums, so those with a host name go.
rm -f ./*/{.lock,report.html,junit.xml,results.tap} failed/findings/experiments.jsonl
sed -i '/^@memtrix1.rank/d' events/run.txt
find passed failed shard? -type f -exec sed -i -e "s|$work|/absent/work|g" -e "s|$build|/absent/build|g" \
    -e "s|${build%/*}|/absent|g" -e "s|$(hostname)|node1|g" {} +
for folder in passed failed shard1 shard2 events; do
    rm -rf "${here:?}/$folder"
    cp -r "$folder" "$here"
done
