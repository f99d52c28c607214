import os
import sys
from pathlib import Path

import pytest

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parents[1] / "tools")]
sys.dont_write_bytecode = True
pytest.register_assert_rewrite("running", "stored_norms")

os.environ.update(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",  # the same for Open MPI 5
    PRTE_MCA_odls_base_sigkill_timeout="0",
    OMPI_MCA_odls_base_sigkill_timeout="0",
    UCX_DEBUG_SIGNO="0",  # or UCX keeps SIGHUP for itself
    OMPI_MCA_mpi_yield_when_idle="1",  # another test has the other core
    OMPI_MCA_pml="ob1",
    OMPI_MCA_btl="self,vader",
    OMP_WAIT_POLICY="passive",
    # Looking for devices takes MPI most of a second at each start under the sanitizers.
    HWLOC_COMPONENTS="-opencl,-gl,-pci,-linuxio",
    HWLOC_PLUGINS_PATH="",
    # MPI's leaks would drown ours, and the substitute stack is not aligned for AVX-512.
    ASAN_OPTIONS="detect_leaks=0:detect_stack_use_after_return=0",
)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
