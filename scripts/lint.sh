#!/usr/bin/env bash
# Runs the linters, on the build that scripts/test.sh configured.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
need_packages clang-format-22 clang-tidy-22 libomp-22-dev libclang-rt-22-dev libamdhip64-dev shellcheck flake8 mypy \
  python3-typeshed

find src tests examples -regex '.*\.\(c\|h\|hip\|cpp\)' -print0 | xargs -0 clang-format-22 --dry-run --Werror
shellcheck -x .ci/run scripts/*.sh
flake8 tools tests packaging
mypy --strict --ignore-missing-imports --cache-dir build-test/mypy tools tests/amd tests/mutants \
  tests/emulator

# GPU sources are checked as the emulator compiles them.
find src tests -regex '.*\.\(c\|hip\|cpp\)' -not -path 'tests/amd/*' -not -path 'tests/data/*' \
  -not -path 'tests/sw4_stand_in/*' -not -path 'tests/user_kernels/*.hip' -print0 |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p build-test --quiet
clang-tidy-22 -p build-test --quiet build-test/tests/translated_*.cpp --config-file .clang-tidy
printf '%s\0' tests/amd/*.cpp |
  xargs -0 -I{} -P "$(nproc)" clang-tidy-22 --quiet {} -- -D__HIP_PLATFORM_AMD__ -std=c++23
clang-tidy-22 --quiet examples/*.c tests/amd/*.c cmake/*.c -- -Isrc -std=gnu23 -D_GNU_SOURCE
clang-tidy-22 --quiet tests/sw4_stand_in/*.cpp -- -Isrc -std=c++23
