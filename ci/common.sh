# shellcheck shell=bash
# Sourced by the scripts beside it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(nproc)

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

installed_packages() {
  dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u
}

# Debian starts and enables a service as it installs it. The tests start their own.
install_without_services() (
  local before unit
  before=$(installed_packages)
  if [ ! -e /usr/sbin/policy-rc.d ]; then
    trap 'as_root rm -f /usr/sbin/policy-rc.d' EXIT
    printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin /usr/sbin/policy-rc.d
  fi
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
  comm -13 <(echo "$before") <(installed_packages) | xargs -r dpkg -L | while read -r unit; do
    case $unit in
      /etc/init.d/*) as_root update-rc.d "${unit##*/}" disable ;;
      */systemd/system/*[!@].service) as_root env DPKG_MAINTSCRIPT_PACKAGE=weir deb-systemd-helper disable "${unit##*/}" ;;
    esac || true
  done
)

# Installs what is missing from the named lists: need build test
need() {
  local list wanted missing
  wanted=$(for list; do grep -v '^#' "$root/ci/packages-$list.txt"; done | sort -u)
  if ! grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
    echo "This is not Debian 12, so nothing is installed. Weir needs your system's versions of: ${wanted//$'\n'/ }"
    return
  fi
  mapfile -t missing < <(comm -23 <(echo "$wanted") <(installed_packages))
  if [ ${#missing[@]} -gt 0 ]; then
    echo "Installing: ${missing[*]}"
    install_without_services "${missing[@]}"
  fi
} >&2

# The release build in build/. The arguments are targets; none means all.
build_release() {
  cmake -S "$root" -B "$root/build" --log-level=WARNING -DWEIR_WERROR="${WEIR_WERROR:-OFF}" ${WEIR_TESTS:+"-DWEIR_TESTS=$WEIR_TESTS"}
  cmake --build "$root/build" --parallel "$jobs" ${1:+--target} "$@"
} >&2

# A clang build of everything in build-NAME/: configure_clang NAME [CMAKE_OPTION...]
configure_clang() {
  cmake -S "$root" -B "$root/build-$1" --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Check \
    -DWEIR_TESTS=ON -DWEIR_WERROR=ON "${@:2}"
}
