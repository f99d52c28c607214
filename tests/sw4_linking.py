"""The stand-in for SW4, and the flags that link an installed adapter into it."""

import shlex

from running import BUILD, ROOT, execute

SOURCES = sorted((ROOT / "tests/sw4_stand_in").glob("*.cpp"))


def installed_link_flags(package, prefix):
    execute("cmake", "--install", BUILD, "--prefix", prefix)
    env = {"PKG_CONFIG_PATH": next(prefix.rglob(f"{package}.pc")).parent}
    return shlex.split(execute("pkg-config", "--libs", package, env=env).stdout)
