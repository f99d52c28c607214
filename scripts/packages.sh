# shellcheck shell=bash
# Sourced by the other scripts: the Debian and Ubuntu packages that each job needs.
# GCC 16 and CMake 4.4 are newer than Debian's, and must be on PATH already.

# shellcheck disable=SC2034
{
  build_packages=(build-essential pkg-config libopenmpi-dev openmpi-bin libinih-dev libjansson-dev
    libelf-dev liblz4-dev libzstd-dev)
  test_packages=(libcmocka-dev python3-pytest python3-matplotlib python3-vtk9 git)
}

# Installs those that are missing; without root, names them and fails.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "Not Debian or Ubuntu: assuming that what INSTALL.txt lists is there." >&2
    return
  fi
  local missing=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    echo "Missing packages. Install them, then run this again:" >&2
    echo "  sudo apt-get install ${missing[*]}" >&2
    return 1
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}
