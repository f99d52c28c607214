"""The GPU branch's adapter, linked by its installed flags. AMD code is executed in software."""

import pytest
from running import ROOT, execute
from software import LAUNCHER, on_each_architecture
from sw4_linking import SOURCES, installed_link_flags
from sw4_values import assert_values_of_sw4


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    flags = installed_link_flags("sw4ck-sw4-gpu", folder)

    def linked(name, *options):
        execute(
            "c++", "-std=c++23", f"-I{ROOT}/src", *options, *SOURCES, *flags, "-o", folder / name
        )
        return folder / name

    return linked


@pytest.fixture(scope="module")
def stand_in(link):
    return link("sw4", "-DGPU_BRANCH", "-DON_DEVICE")


def test_it_links_without_openmp_and_refuses_the_master_branch(link):
    assert "master branch, which needs sw4ck-sw4," in execute(link("master"), code=1).stderr


@on_each_architecture
def test_it_gives_the_values_of_sw4s_gpu_branch(stand_in, arch):
    result = execute(LAUNCHER, arch, "-", env={"AMD_PROGRAM": stand_in})
    assert_values_of_sw4(result.stdout, "sw4-gpu-routines.txt")
