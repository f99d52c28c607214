"""A real one-node Slurm on loopback, with no default MPI plug-in."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from running import IS_MPICH, PROGRAM, execute, messages, unavailable, write_deck

PLUG_IN, OTHER = ("pmi2", "pmix") if IS_MPICH else ("pmix", "pmi2")

CONFIGURATION = """ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={folder}/munge.socket
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
MpiDefault=none
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
NodeName=localhost CPUs=2
PartitionName=all Nodes=localhost Default=YES
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            unavailable(f"{what} did not start")
        time.sleep(0.2)


@pytest.fixture(scope="module")
def slurm():
    if os.geteuid() != 0 or not all(map(shutil.which, ("munged", "slurmctld", "slurmd", "srun"))):
        unavailable("needs root and the packages slurmctld, slurmd, slurm-client and munge")
    daemons = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(folder=folder, ports=(free_port(), free_port()))
        )
        env = {"SLURM_CONF": str(folder / "slurm.conf")}

        def start(*command):
            daemons.append(subprocess.Popen(command, env=os.environ | env, cwd=folder))

        def node_is_idle():
            return (
                b"idle"
                in subprocess.run(["sinfo"], env=os.environ | env, capture_output=True).stdout
            )

        try:
            files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
            start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
            wait_until((folder / "munge.socket").exists, "munged")
            start("slurmctld", "-D", "-c")
            start("slurmd", "-D", "-N", "localhost")
            wait_until(node_is_idle, "Slurm")
            yield env
        finally:
            for daemon in reversed(daemons):
                daemon.terminate()
                daemon.wait(60)


@pytest.mark.parametrize(
    "options, ranks",
    [("-n1", 1), ("-n1 --mpi=pmi2", 1), ("-n1 --mpi=pmix", 1), (f"-n2 --mpi={PLUG_IN}", 2)],
)
def test_srun(slurm, options, ranks):
    got = json.loads(
        execute(
            "srun", *options.split(), PROGRAM, write_deck(), "--json=-", env=slurm, timeout=90
        ).stdout
    )
    assert got["ranks"] == ranks and got["verify"]["passed"]


def test_srun_without_a_plug_in_names_the_fix(slurm):
    result = execute("srun", "-n2", PROGRAM, write_deck(), env=slurm, code=3, timeout=90)
    (message,) = messages(result)
    assert f"srun --mpi={PLUG_IN}" in message and result.stdout == ""


@pytest.mark.skipif(not IS_MPICH, reason="Open MPI ends with a message of its own")
def test_srun_with_the_wrong_plug_in_names_the_fix(slurm):
    result = execute("srun", "-n2", f"--mpi={OTHER}", PROGRAM, write_deck(), env=slurm, code=3)
    assert f"srun --mpi={PLUG_IN}" in messages(result)[0]


def test_one_task_inside_a_larger_batch_job(slurm):
    execute(
        "sbatch",
        "--wait",
        "-n2",
        "-o",
        "log",
        f"--wrap=srun -n1 {PROGRAM} {write_deck()}",
        env=slurm,
        timeout=120,
    )
    assert "PASSED" in Path("log").read_text()
