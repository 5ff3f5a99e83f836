# shellcheck shell=bash

# known_file_of MPI: "Open MPI 5.0.11" has the file known/openmpi-5.0.11.txt, if it has one.
known_file_of() {
    local name=${1% *}
    name=${name//[^[:alnum:]]/}
    echo "known/${name,,}-${1##* }.txt"
}
