#!/usr/bin/env bash
# Run a command beside a one-node SLURM on loopback, then stop it. For disposable machines only.
set -euo pipefail

conf=/etc/slurm/slurm.conf  # the executor's inner srun looks nowhere else
mark="# Written by nerblend's make test-cluster"

refuse() {
    echo "$1" >&2
    exit 1
}

[ "$(id -u)" = 0 ] || refuse "Starting SLURM needs root."
if [ -e "$conf" ] && ! grep -qxF "$mark" "$conf"; then
    refuse "$conf belongs to a real SLURM set-up; use a disposable machine."
fi
exec 9> /run/lock/nerblend-slurm.lock
flock -n 9 || refuse "The test cluster is already running on this machine."

export PATH="$PATH:/usr/sbin"
if ! type munged slurmctld slurmd sbatch &> /dev/null; then (
    policy=/usr/sbin/policy-rc.d  # keeps the packages from starting daemons of their own
    if [ ! -e "$policy" ]; then
        trap 'rm "$policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$policy"
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        slurmctld slurmd slurm-client munge
) fi

state=$(mktemp -d)
daemons=()

stop() {
    if [ "${#daemons[@]}" = 3 ]; then
        timeout 20 scancel --partition=test || true
        timeout 30 sh -c 'while squeue -h | grep -q .; do sleep 1; done' || true
    fi
    for pid in "${daemons[@]}"; do
        kill "$pid" 2> /dev/null && wait "$pid" || true
    done
    rm -rf "$conf" "$state"
}
trap stop EXIT

start() {
    "$@" >> "$state/daemons.log" 2>&1 &
    daemons=("$!" "${daemons[@]}")
}

await() {
    timeout 60 sh -c "until $1; do sleep 0.5; done" || refuse "$(cat "$state/daemons.log")"
}

chmod 755 "$state"
mkdir -p "$state/controller" "$state/node" "$(dirname "$conf")"
cat > "$conf" << CONF
$mark
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MinJobAge=43200
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=test Nodes=localhost Default=YES State=UP
CONF

mungekey --create --keyfile "$state/munge.key"
start munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munge.pid" --seed-file "$state/munge.seed"
await "test -S '$state/munge.socket'"
start slurmctld -D
start slurmd -D -N localhost
await "sinfo -h -o %T 2> /dev/null | grep -qx idle"

"$@"
