"""What strangers get: an installation and a package, used from outside the checkout."""

import shlex
import sys
import tarfile
from pathlib import Path

import pytest
from running import BUILD, DATA, EXPORTS, ROOT, execute

ANSWER = "success: L u = 6\n"


def build_example(prefix):
    execute("cmake", "-S", ROOT / "examples", "-B", "example", f"-DCMAKE_PREFIX_PATH={prefix}")
    execute("cmake", "--build", "example")
    assert execute("example/example").stdout == ANSWER
    (folder,) = {path.parent for path in prefix.rglob("sw4ck.pc")}
    flags = execute(
        "pkg-config", "--cflags", "--libs", "sw4ck", env={"PKG_CONFIG_PATH": folder}
    ).stdout
    execute(
        "c++",
        "-x",
        "c++",
        ROOT / "examples" / "curvilinear4sg.c",
        "-x",
        "none",
        *shlex.split(flags),
    )
    assert execute("./a.out", env={"LD_LIBRARY_PATH": folder.parent}).stdout == ANSWER
    return folder.parent


@pytest.mark.parametrize("packaged", [False, True])
def test_program_tools_and_library(tmp_path, packaged):
    if packaged:
        execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "package")
        with tarfile.open(next(Path("package").glob("*.tar.gz"))) as archive:
            archive.extractall()
    else:
        execute("cmake", "--install", BUILD, "--prefix", "sw4ck-installed")
    (prefix,) = tmp_path.glob("sw4ck-*")
    execute(prefix / "bin/sw4ck", prefix / "share/sw4ck/inputs/wave-exact.in", "--json=a.json")
    assert "+0.0%" in execute(prefix / "share/sw4ck/tools/compare.py", "a.json", "a.json").stdout
    assert "roomy" in execute(prefix / "bin/sw4ck", "resources", DATA / "ptxas.txt").stdout
    execute(sys.executable, prefix / "share/sw4ck/tools/report.py", "a.json", "-o", "study.html")
    assert "<table" in Path("study.html").read_text()
    assert (prefix / "share/doc/sw4ck/LICENSE").exists()
    assert (prefix / "share/man/man1/sw4ck.1").exists()
    symbols = execute("nm", "-D", "--defined-only", build_example(prefix) / "libsw4ck.so").stdout
    assert symbols.split()[2::3] == EXPORTS


def test_the_static_library_alone(tmp_path):
    execute(
        "cmake",
        "-S",
        ROOT,
        "-B",
        "static",
        "-DBUILD_SHARED_LIBS=OFF",
        "-DENABLE_PROGRAM=OFF",
        "-DCMAKE_BUILD_TYPE=None",
    )
    execute("cmake", "--build", "static", "--parallel", 2)
    execute("cmake", "--install", "static", "--prefix", "prefix")
    lines = execute(
        "nm", "--extern-only", "--defined-only", build_example(tmp_path / "prefix") / "libsw4ck.a"
    ).stdout.splitlines()
    names = [line.split()[2] for line in lines if len(line.split()) == 3]
    assert names and all(name.startswith("sw4ck_") for name in names)


def test_missing_libraries_come_with_advice():
    env = {"PKG_CONFIG_LIBDIR": "nowhere"}
    assert "libinih-dev" in execute("cmake", "-S", ROOT, "-B", "b", env=env, code=1).stderr
