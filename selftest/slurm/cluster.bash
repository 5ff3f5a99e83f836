# shellcheck shell=bash
# Debian's Slurm with two nodes, on loopback and from a scratch folder. Needs root.

# cluster_start FOLDER
cluster_start() {
    local folder=$1 port=$((20000 + $$ % 10000)) node
    mkdir -p "$folder"/{state,spool}
    export SLURM_CONF=$folder/slurm.conf
    head -c 128 /dev/urandom >"$folder/munge.key"
    chmod 600 "$folder/munge.key"
    cat >"$SLURM_CONF" <<END
ClusterName=memtrix
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$port
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=pmi2
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
ReturnToService=2
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool/%n
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd-%n.pid
NodeName=n1 NodeAddr=127.0.0.1 Port=$((port + 1)) CPUs=4
NodeName=n2 NodeAddr=127.0.0.1 Port=$((port + 2)) CPUs=4
PartitionName=all Nodes=n1,n2 Default=YES State=UP
END
    start_daemon "$folder" munged -F --force --key-file="$folder/munge.key" \
        --socket="$folder/munge.socket" --pid-file="$folder/munged.pid" --seed-file="$folder/munge.seed"
    until_true test -S "$folder/munge.socket" || return
    start_daemon "$folder" slurmctld -D
    for node in n1 n2; do
        mkdir "$folder/spool/$node"
        start_daemon "$folder" slurmd -D -N $node
    done
    until_true nodes_are_idle
}

start_daemon() {
    "${@:2}" >>"$1/daemons.log" 2>&1 3>&- &
    echo $! >>"$1/daemons"
}

until_true() {
    for _ in {1..150}; do
        "$@" && return
        sleep 0.2
    done
    false
}

nodes_are_idle() {
    [[ $(sinfo -h -t idle -o %D 2>/dev/null) == 2 ]]
}

queue_is_empty() {
    [[ -z $(squeue -h 2>/dev/null) ]]
}

# cluster_stop FOLDER
cluster_stop() {
    local pid
    SLURM_CONF=$1/slurm.conf scancel --partition=all || true
    SLURM_CONF=$1/slurm.conf until_true queue_is_empty || true
    for pid in $(tac "$1/daemons"); do
        kill "$pid" || true
        wait "$pid" || true
    done
}
