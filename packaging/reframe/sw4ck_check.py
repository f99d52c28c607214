"""A ReFrame check: reframe -c packaging/reframe -r [-S host_config=mi200] [-S num_tasks=4]"""

from pathlib import Path
from typing import Any

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.builtins import performance_function, run_before, sanity_function, variable

SOURCE = Path(__file__).resolve().parents[2]


@rfm.simple_test
class Sw4ckCheck(rfm.RegressionTest):
    descr = "Builds sw4ck, runs LLNL's problem, and reads the figure of merit"
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    host_config = variable(str, value="cpu")
    build_system = "CMake"
    sourcesdir = None  # the build is out of the tree, so nothing needs a copy
    executable = "./sw4ck"
    executable_opts = ["sw4ck.in", "--json", "report.json"]
    keep_files = ["report.json"]

    @run_before("compile")
    def configure(self) -> None:
        cmake: Any = self.build_system
        cmake.configuredir = str(SOURCE)
        cmake.flags_from_environ = False
        cmake.config_opts = [f"-C {SOURCE}/host-configs/{self.host_config}.cmake"]
        cmake.build_opts = ["sw4ck"]
        cmake.max_concurrency = 4

    @sanity_function
    def is_verified(self) -> Any:
        return sn.assert_found(r"^Verdict +PASSED", self.stdout)

    @performance_function("million points/s")
    def point_rate(self) -> Any:
        return sn.extractsingle(r"^Figure of merit: point rate = (\S+)", self.stdout, 1, float)
