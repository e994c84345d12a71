#!/bin/bash
# Runs the suite against each target that runs here, and rewrites the results in this folder.
# Usage: update.sh WEIR_CONFORM
set -euo pipefail
conform=$(realpath "$1")
cd "$(dirname "$0")"
status=0
for target in weir weir-redis qbittorrent; do
  "$conform" run --target $target --strict --json $target.json | tail -n 1 || status=1
done
"$conform" compare weir.json weir-redis.json qbittorrent.json >comparison.md
exit $status
