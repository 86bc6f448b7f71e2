# shellcheck shell=bash
# The launcher of `./dev cluster N --slurm`. Its daemons live and end with the
# namespaces, where nobody else can reach them, so they authenticate nobody.

write_slurm_conf() {
    cat <<EOT
ClusterName=uct-cts
SlurmctldHost=head
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MailProg=/bin/true
TmpFS=/dev/shm
StateSaveLocation=/run/slurm
SlurmctldPidFile=/run/slurm/head.pid
SlurmctldLogFile=/run/slurm/head.log
SlurmdPidFile=/run/slurm/%n.pid
SlurmdLogFile=/run/slurm/%n.log
SlurmdSpoolDir=/run/slurm/%n
SlurmdParameters=config_overrides
NodeName=node[1-$1] CPUs=1
PartitionName=all Nodes=ALL Default=YES
EOT
}

# under_slurm HOSTS COMMAND...
under_slurm() {
    local number deadline=$((SECONDS + 60))

    export SLURM_CONF=/run/slurm/slurm.conf
    mkdir /run/slurm
    write_slurm_conf "$1" >"$SLURM_CONF"
    # This plugin loads without a cgroup file system, and nothing here calls it.
    echo CgroupPlugin=cgroup/v1 >/run/slurm/cgroup.conf
    slurmctld
    for number in $(seq "$1"); do
        mkdir "/run/slurm/node$number"
        "${here:?}/host.sh" "node$number" slurmd -D >/dev/null 2>&1 &
    done
    until [ "$(sinfo --noheader --responding --states=idle --format=%D 2>/dev/null)" = "$1" ]; do
        if [ "$SECONDS" -gt "$deadline" ]; then
            tail /run/slurm/*.log >&2
            echo "dev: Slurm's nodes did not come up" >&2
            exit 2
        fi
        sleep 0.2
    done
    srun --mpi=pmix --nodes "$1" --input none "${@:2}"
}
