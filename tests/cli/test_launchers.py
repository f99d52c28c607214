"""Launchers and MPI libraries, from their environment or a stand-in; and two hosts."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from running import EMULATED, IS_MPICH, PROGRAM, execute, messages, report, sw4ck, write_deck
from running import unavailable

PLUG_IN = "pmi2" if IS_MPICH else "pmix"
CRAY = """#include <string.h>
int MPI_Get_library_version(char *text, int *length) {
  *length = strlen(strcpy(text, "MPI VERSION    : CRAY MPICH version 8.1.28.29 (ANL base 3.4a2)"));
  return 0;
}"""
GPU_AWARE = "int MPIX_GPU_query_support(int type, int *yes) { *yes = 1; return 0; }"


def stand_in(source):
    execute("cc", "-shared", "-fPIC", "-xc", "-", "-o", "stand-in.so", input=source)
    return {
        "LD_PRELOAD": Path("stand-in.so").absolute(),
        "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
    }


@pytest.mark.parametrize(
    "size, rank", [("SLURM_STEP_NUM_TASKS", "SLURM_PROCID"), ("FLUX_JOB_SIZE", "FLUX_TASK_RANK")]
)
def test_tasks_that_mpi_cannot_join_do_not_run_as_copies(size, rank):
    first = sw4ck(write_deck(), env={size: 2, rank: 0}, code=3)
    assert f"--mpi={PLUG_IN}" in first.stderr and first.stdout == ""


@pytest.mark.skipif(IS_MPICH, reason="MPICH speaks PMI")
def test_tasks_of_the_mpirun_of_mpich_do_not_run_as_copies():
    first = sw4ck(write_deck(), env={"PMI_SIZE": 2, "PMI_RANK": 0}, code=3)
    assert "use the mpirun of the MPI that" in first.stderr and first.stdout == ""


def test_the_advice_fits_the_mpi_of_a_cray():
    tasks = {"SLURM_STEP_NUM_TASKS": 2, "SLURM_PROCID": 0}
    assert "--mpi=cray_shasta" in sw4ck(write_deck(), env=tasks | stand_in(CRAY), code=3).stderr


def test_one_task_runs_under_flux_without_a_pmi():
    flux = {"FLUX_JOB_ID": "f2e6Ahu1", "FLUX_JOB_SIZE": 1, "FLUX_TASK_RANK": 0}
    assert report(write_deck(), env=flux)["verify"]["passed"]


@pytest.mark.skipif(not IS_MPICH, reason="it is MPICH's query")
def test_mpich_is_asked_about_device_pointers():
    options = {"sets": "mpi.halo=device", "program": EMULATED}
    (message,) = messages(sw4ck(write_deck(), code=2, **options))
    assert "MPICH" in message and "cannot take device pointers" in message
    assert "GTL" in sw4ck("deck.in", code=2, env=stand_in(CRAY), **options).stderr
    assert report("deck.in", env=stand_in(GPU_AWARE), **options)["verify"]["passed"]


ADDRESSES = "10.77.0.1", "10.77.0.2"


@pytest.fixture
def two_hosts():
    """Network namespaces joined by a cable, and a remote shell that leads to them."""
    if os.geteuid() != 0 or not shutil.which("ip"):
        unavailable("needs root and iproute2")
    prefix = f"sw4ck{os.getpid()}-"
    first, second = names = [prefix + address for address in ADDRESSES]
    shell = Path("remote-shell").absolute()
    shell.write_text(
        '#!/bin/sh\nwhile [ "${1#-}" != "$1" ]; do shift; done\nhost=$1\nshift\n'
        f'exec ip netns exec {prefix}$host unshare --uts sh -c "hostname node${{host##*.}}; $*"\n'
    )
    shell.chmod(0o755)
    try:
        for name in names:
            if subprocess.run(["ip", "netns", "add", name]).returncode:
                unavailable("cannot make network namespaces")
        execute(*f"ip link add cable netns {first} type veth peer cable netns {second}".split())
        for name, address in zip(names, ADDRESSES):
            for command in (f"address add {address}/24 dev cable", "link set cable up"):
                execute("ip", "-n", name, *command.split())
            execute("ip", "-n", name, "link", "set", "lo", "up")
        yield shell
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


@pytest.mark.skipif(IS_MPICH, reason="it gives Open MPI's options")
@pytest.mark.parametrize("program", [PROGRAM, EMULATED])
def test_two_hosts_give_the_bits_of_one(two_hosts, program):
    arguments = write_deck(), "--set=grid.sides=periodic"
    mpirun = (
        f"mpirun --mca plm_rsh_agent {two_hosts} --mca btl self,vader,tcp --bind-to none "
        f"--mca mpi_yield_when_idle 1 --host {ADDRESSES[0]}:2,{ADDRESSES[1]}:2 -x ASAN_OPTIONS"
    )
    command = mpirun, program, *arguments, "--json=-"
    got = json.loads(execute(two_hosts, ADDRESSES[0], *command, env={"EMULATED_DEVICES": 1}).stdout)
    assert [seat["host"] for seat in got["mapping"]] == ["node1", "node1", "node2", "node2"]
    assert got["verify"]["passed"]
    assert got["norms"]["checksum"] == report(*arguments, program=program)["norms"]["checksum"]
