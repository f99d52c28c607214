#!/usr/bin/env bash
# Lays out a ROCm folder for clang 22 on Debian 12, for host-configs/debian-clang22.cmake:
#   scripts/current-rocm.sh FOLDER
# Debian 12's HIP headers and device libraries are too old for it, so this takes Debian 13's. It
# asks for them by name from a stable release, so no version that leaves the archive breaks it.
set -euo pipefail
folder=$(realpath -m "${1:?usage: $0 FOLDER}")
cd "$(dirname "$0")/.."
source scripts/packages.sh
need_packages clang-22 lld-22 llvm-22 clang-tools-22 libclang-rt-22-dev libamdhip64-dev debian-archive-keyring
[[ -e $folder/complete ]] && exit

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$folder"
# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$work/sources.list"
apt_options=(-qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$work/lists"
  -o "Dir::Cache=$work" -o APT::Sandbox::User=root)
apt-get "${apt_options[@]}" update
(cd "$work" && apt-get "${apt_options[@]}" download libamdhip64-dev rocm-device-libs-17)
for package in "$work"/*.deb; do
  dpkg-deb -x "$package" "$work/files"
done

cp -r "$work/files/usr/include" host-configs/debian-rocm/lib "$folder"
cp -r "$(find "$work/files" -type d -name amdgcn)" "$folder"
# A chip's own library is one constant, and this release predates gfx950.
echo '@__oclc_ISA_version = linkonce_odr hidden addrspace(4) constant i32 9500' |
  llvm-as-22 -o "$folder/amdgcn/bitcode/oclc_isa_version_950.bc"
touch "$folder/complete"
