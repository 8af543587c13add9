#!/usr/bin/env bash
# Starts or stops a private one-node Slurm, from Debian's slurm-wlm and munge. It has its own key
# and ports, listens on loopback only, and keeps everything in DIR.
#
#   scripts/local_slurm.sh start DIR && export SLURM_CONF=DIR/slurm.conf
#   scripts/local_slurm.sh stop DIR
set -euo pipefail
PATH=$PATH:/usr/sbin

die() {
    echo "$0: $*" >&2
    exit 2
}

# wait_for SECONDS COMMAND...
wait_for() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        [ $SECONDS -lt $deadline ] || return 1
        sleep 0.2
    done
}

free_port() {
    local port
    while port=$((20000 + RANDOM % 10000)) && [ -n "$(ss -Htan "sport = :$port")" ]; do :; done
    echo "$port"
}

write_configuration() {
    cat >"$SLURM_CONF" <<CONF
ClusterName=lockstep
SlurmctldHost=$(hostname -s)($1)
SlurmctldPort=$2
SlurmdPort=$3
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
SlurmctldLogFile=$home/slurmctld.log
SlurmdLogFile=$home/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=local NodeHostname=$(hostname -s) NodeAddr=$1 CPUs=$(nproc)
PartitionName=local Nodes=local Default=YES
CONF
}

node_is_idle() { [ "$(sinfo -h -o %t 2>/dev/null)" = idle ]; }
queue_is_empty() { [ -z "$(squeue -h 2>/dev/null)" ]; }

# The daemon's process id, if the process in its file is still that daemon.
daemon_id() {
    local id
    id=$(cat "$home/$1.pid" 2>/dev/null) && [ "$(ps -o comm= -p "$id")" = "$1" ] &&
        [[ $(ps -o state= -p "$id") != Z ]] && echo "$id"
}
has_stopped() { ! daemon_id "$1" >/dev/null; }

start() {
    for program in munged slurmctld slurmd sbatch ss; do
        command -v $program >/dev/null || die "no $program; install slurm-wlm, munge and iproute2"
    done
    [[ $home =~ ^[A-Za-z0-9_./-]+$ ]] || die "$home: Slurm's configuration cannot hold this path"
    [ -z "$(ls -A "$home" 2>/dev/null)" ] || die "$home: is not empty"
    # The daemons bind to the address of the host's name, or else to every address.
    local address controller_port node_port
    address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 {print $1}')
    [[ $address == 127.* ]] || die "$(hostname) is $address, not loopback; map it in /etc/hosts"
    controller_port=$(free_port)
    while node_port=$(free_port) && [ "$node_port" = "$controller_port" ]; do :; done

    mkdir -p "$home/state" "$home/spool"
    write_configuration "$address" "$controller_port" "$node_port"
    (umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
    trap stop EXIT
    munged --socket="$home/munge.socket" --key-file="$home/munge.key" \
        --pid-file="$home/munged.pid" --log-file="$home/munged.log" --seed-file="$home/munged.seed"
    slurmctld
    slurmd -N local
    wait_for 60 node_is_idle || die "the node did not come up; see the logs in $home"
    ss -Hltn "sport = :$controller_port or sport = :$node_port" |
        awk '$4 !~ /^127\./ {exposed = 1} END {exit exposed || NR != 2}' ||
        die "the daemons are not listening on loopback alone"
    trap - EXIT
    echo "export SLURM_CONF=$SLURM_CONF"
}

stop() {
    [ -f "$SLURM_CONF" ] || die "$home: no Slurm was started here"
    local daemon id
    if ! has_stopped slurmctld; then
        scancel --partition=local && wait_for 40 queue_is_empty || echo "$0: jobs are left" >&2
    fi
    for daemon in slurmd slurmctld munged; do
        id=$(daemon_id $daemon) || continue
        kill "$id"
        wait_for 20 has_stopped $daemon || kill -KILL "$id"
    done
}

[[ $# -eq 2 && ($1 == start || $1 == stop) ]] || die "usage: start|stop DIR"
home=$(realpath -m -- "$2")
export SLURM_CONF=$home/slurm.conf
"$1"
