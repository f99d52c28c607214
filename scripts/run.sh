#!/usr/bin/env bash
# Installs what is missing, builds for the GPU toolchain that is there (else the CPU) in build/,
# and runs LLNL's benchmark. Arguments go to sw4ck.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
need_packages "${build_packages[@]}"

PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin:/usr/local/cuda/bin
have() { command -v "$1" >/dev/null; }

options=()
if [[ -e build/CMakeCache.txt && -e build/sw4ck.in ]]; then
  : # configured already, perhaps by hand
elif have nvcc && [[ ! -e /dev/kfd ]] && { [[ -e /dev/nvidiactl ]] || ! have hipcc; }; then
  found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . | grep -x '[0-9]*' | sort -u | paste -sd';' || true)
  options=(-DENABLE_CUDA=ON "-DCMAKE_CUDA_ARCHITECTURES=$found")
elif have hipcc; then
  found=$(rocm_agent_enumerator 2>/dev/null | grep -v gfx000 | sort -u | paste -sd';' || true)
  options=(-DENABLE_HIP=ON "-DCMAKE_HIP_ARCHITECTURES=$found")
  if [[ $(realpath "$(command -v hipcc)") != /usr/bin/* ]]; then
    : # AMD's own ROCm, which CMake finds
  elif [[ $(hipconfig --version 2>/dev/null) == 5.2* ]]; then
    options+=(-C host-configs/debian-rocm.cmake)
  elif have dpkg-query; then
    # Debian's and Ubuntu's hipcc calls a clang with a version in its name.
    version=$(dpkg-query -W -f '${Depends}' hipcc | grep -o 'clang-[0-9][0-9]*' | sed -n '1s/clang-//p')
    options+=("-DCMAKE_HIP_COMPILER=clang++-$version")
  fi
fi

cmake -S . -B build "${options[@]}"
cmake --build build --parallel "$(nproc)"
cd build
./sw4ck sw4ck.in "$@"
