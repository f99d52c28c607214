#!/usr/bin/env bash
# Runs the linters, on the build that scripts/test.sh configured.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
need_packages clang-format-14 clang-tidy-14 libomp-14-dev libclang-rt-14-dev shellcheck flake8 mypy

find src tests examples -regex '.*\.\(c\|h\|hip\|cpp\)' -print0 | xargs -0 clang-format-14 --dry-run --Werror
shellcheck -x .ci/run scripts/*.sh cmake/*.sh
flake8 tools tests
mypy --strict --ignore-missing-imports --cache-dir build-test/mypy tools

# GPU sources are checked as the emulator compiles them.
find src tests -regex '.*\.\(c\|hip\|cpp\)' -print0 | xargs -0 -n 1 -P "$(nproc)" clang-tidy-14 -p build-test --quiet
clang-tidy-14 --quiet examples/*.c -- -Isrc
