# shellcheck shell=bash
# shellcheck disable=SC2034,SC2120
# Sourced by the scripts beside it, whose argument is the folder of the built programs.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
bin=$(realpath "$1")

skip() { echo "SKIPPED: $1" && exit 77; }
need() { for program; do command -v "$program" >/dev/null || skip "$program is not installed"; done; }
die() { echo "FAILED at line ${BASH_LINENO[-2]}: $*" && tail -n 5 "$work"/*.log && exit 1; }

# Starts the script again with a network and an empty home folder of its own, so the default ports and paths are free.
isolate() {
  if [ -z "${IN_NAMESPACE:-}" ]; then
    unshare --map-root-user --net true || skip "user namespaces are not available"
    IN_NAMESPACE=1 exec unshare --map-root-user --net "$0" "$bin"
  fi
  ip link set lo up
  work=$(mktemp -d)
  trap 'jobs -p | xargs -r kill; wait; rm -rf "$work"' EXIT
  unset "${!WEIR_@}" "${!XDG_@}" NO_COLOR
  export HOME=$work PATH=$bin:$PATH
  data=$work/.local/share/weir
  mkdir -p "$data"
  printf '[fetch]\nhost_quiet_ms = 0\n' >"$data/weir.toml"
  cd "$work"
}

eventually() {
  local deadline=$((SECONDS + 90))
  until "$@" >/dev/null 2>&1; do
    [ "$SECONDS" -lt "$deadline" ] || die "this never held: $*"
    sleep 0.1
  done
}

# says STATUS PATTERN COMMAND...: it exits so, and a line of what it prints matches. That is left in the file "said".
says() {
  local status=0
  "${@:3}" >said 2>&1 </dev/null || status=$?
  { [ "$status" = "$1" ] && grep -qE -- "$2" said; } || die "${*:3}: expected status $1 and /$2/, got $status and: $(tail -n 60 said)"
}
lacks() { ! grep -qE -- "$1" "${2:-said}" || die "/$1/ is in: $(cat "${2:-said}")"; }
same() { [ "$1" = "$2" ] || die "expected \"$2\", got \"$1\""; }
# holds FILTER ARGUMENT...: of what weir prints as JSON
holds() { weir "${@:2}" --json | jq -e "$1"; }

start_weir() {
  weir serve "$@" 2>>weir.log &
  daemon=$!
  eventually weir status
}
stop_weir() { kill "$daemon" && wait "$daemon"; }

tracker=http://127.0.0.1:8190
start_tracker() {
  weir-mocks tracker --quiet "$@" 2>tracker.log &
  eventually curl -f "$tracker/_mock/requests"
}
publish() { for title; do curl -fs -o /dev/null "$tracker/_mock/publish" --data-urlencode "title=$title"; done; }
delivered() { find "${1:-$data}/downloads" -type f -name '[!.]*' -printf '%f\n' | sed 's/\.torrent$//' | LC_ALL=C sort | paste -sd ' '; }
