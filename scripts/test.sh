#!/usr/bin/env bash
# Installs what is missing, builds in build-test/ and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
need_packages "${build_packages[@]}" "${test_packages[@]}"

cmake -S . -B build-test -DENABLE_TESTS=ON
cmake --build build-test --parallel "$(nproc)"
ctest --test-dir build-test --output-on-failure --parallel "$(nproc)" "$@"
