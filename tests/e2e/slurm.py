"""A real Slurm of one node, with its own settings, state and munge socket, listening on loopback only."""

import contextlib
import os
import subprocess
import tempfile
import time
from pathlib import Path

from servers import free_port

SETTINGS = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={root}/munge.socket
SlurmUser=root
StateSaveLocation={root}/state
SlurmdSpoolDir={root}/spool
SlurmctldPidFile={root}/slurmctld.pid
SlurmdPidFile={root}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MinJobAge=3600
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=65536 Gres=gpu:1
PartitionName=cpu Nodes=localhost Default=YES
PartitionName=gpu Nodes=localhost
"""


class Slurm:
    def __init__(self, root):
        self.env = {"SLURM_CONF": str(root / "slurm.conf")}

    def ask(self, *argv):
        return subprocess.run(argv, env={**os.environ, **self.env}, capture_output=True, text=True).stdout

    def wait(self, seconds=900):
        deadline = time.monotonic() + seconds
        while queue := self.ask("squeue", "--noheader"):
            assert time.monotonic() < deadline, queue
            time.sleep(0.5)

    def ends(self, job):
        """The partition, state and exit code of each task of a job, in their order."""
        lines = self.ask("scontrol", "--oneliner", "show", "job", job).splitlines()
        tasks = [dict(word.split("=", 1) for word in line.split() if "=" in word) for line in lines]
        tasks.sort(key=lambda task: task.get("ArrayTaskId", ""))
        return [(task["Partition"], task["JobState"], int(task["ExitCode"].split(":")[0])) for task in tasks]


@contextlib.contextmanager
def daemon(argv, env, log, is_up):
    # Slurm listens where the host's name leads, so each daemon has the name localhost.
    named = ["unshare", "--uts", "sh", "-ec", 'hostname localhost; exec "$@"', "sh", *argv]
    with log.open("w") as stream, subprocess.Popen(named, env=env, stdout=stream, stderr=stream) as process:
        try:
            deadline = time.monotonic() + 60
            while not is_up():
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield
        finally:
            process.terminate()


@contextlib.contextmanager
def one_node_slurm():
    """Its GPU is an empty file: Slurm hands it out, and a job finds no card."""
    with tempfile.TemporaryDirectory(prefix="cuimg-slurm-") as name, contextlib.ExitStack() as daemons:
        root = Path(name)
        (root / "slurm.conf").write_text(SETTINGS.format(root=root, ports=[free_port(), free_port()]))
        (root / "gres.conf").write_text(f"Name=gpu File={root}/gpu0\n")
        (root / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")  # unused; the one for v2 would call systemd
        (root / "gpu0").touch()
        (root / "spool").mkdir()
        subprocess.run(["mungekey", "--create", f"--keyfile={root}/munge.key-file"], check=True)
        slurm = Slurm(root)
        munge = [f"--{kind}={root}/munge.{kind}" for kind in ("socket", "key-file", "pid-file", "seed-file")]
        for argv, is_up in (
            (["munged", "--foreground", "--force", *munge], (root / "munge.socket").exists),
            (["slurmctld", "-D"], lambda: "UP" in slurm.ask("scontrol", "ping")),
            (["slurmd", "-D"], lambda: slurm.ask("sinfo", "--noheader", "--format=%T").strip() == "idle"),
        ):
            daemons.enter_context(daemon(argv, {**os.environ, **slurm.env}, root / f"{argv[0]}.log", is_up))
        try:
            yield slurm
        finally:
            slurm.ask("scancel", "--user=root")
            slurm.wait(60)
