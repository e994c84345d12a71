#!/bin/bash
# Shows qBittorrent's known failures in the qbittorrent profile with nothing but curl, jq and a mock tracker.
# Usage: reproduce-qbittorrent.sh [WEIR_MOCKS]. It exits with 0 when every one of them shows.
set -euo pipefail
if [ -z "${IN_PRIVATE_NETWORK:-}" ]; then
  IN_PRIVATE_NETWORK=1 exec unshare --map-root-user --net "$0" "$@"
fi
PATH=$PATH:/usr/sbin
ip link set lo up

profile=$(mktemp -d)
tracker=http://127.0.0.1:8190
trap 'kill $(jobs -p); wait; rm -rf "$profile"' EXIT
mkdir -p "$profile/qBittorrent/config" "$profile/files"
cat >"$profile/qBittorrent/config/qBittorrent.conf" <<'CONF'
[LegalNotice]
Accepted=true
[Preferences]
WebUI\LocalHostAuth=false
[RSS]
AutoDownloader\EnableProcessing=true
CONF
echo '<rss version="2.0"><channel><title>Channel</title><image><title>Logo</title></image></channel></rss>' \
  >"$profile/files/logo.xml"

api() { # ROUTE [NAME=VALUE...]
  local route=$1 field fields=()
  shift
  for field; do fields+=(--data-urlencode "$field"); done
  curl -sS --noproxy '*' -X POST "http://127.0.0.1:8080/api/v2/$route" "${fields[@]}"
}
mock() { curl -sS --noproxy '*' "$tracker/_mock/$1" "${@:2}"; }
await() { # COMMAND...
  for _ in $(seq 600); do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.1
  done
  echo "gave up waiting for: $*" >&2
  exit 1
}
holds() { api "${@:2}" | jq -e "$1"; } # JQ_FILTER ROUTE [NAME=VALUE...]
start() {
  qbittorrent-nox --profile="$profile" >/dev/null 2>&1 &
  server=$!
  await api app/version
}
shows() { # CASE RIGHT WRONG SEEN
  printf '%s\n  right: %s\n  seen:  %s\n' "$1" "$2" "$4"
  [ "$4" = "$3" ]
}

"${1:-weir-mocks}" tracker --quiet --dir "$profile/files" --title Vexmoor.S01E05 --title Vexmoor.S10E05 2>/dev/null &
await mock requests
start

api rss/addFeed url=$tracker/feed.xml path=tv
api rss/refreshItem itemPath=tv
await holds '.tv.articles | length == 2' rss/items withData=true
api rss/setRule ruleName=episode 'ruleDef={"enabled":false,"episodeFilter":"1x5;","affectedFeeds":["'$tracker'/feed.xml"]}'
for name in matching/season-is-exact properties/episode-filters; do
  shows $name '["Vexmoor.S01E05"]' '["Vexmoor.S01E05","Vexmoor.S10E05"]' \
    "$(api rss/matchingArticles ruleName=episode | jq -c '.tv | sort')"
done

smart='"mustContain":"quillhaven","smartFilter":true,"addPaused":true,"affectedFeeds":["'$tracker'/feed.xml"]'
api rss/setRule ruleName=smart "ruleDef={$smart}"
mock fault -d "path=$(mock publish -d title=Quillhaven.S01E01 | jq -r .path)" -d fault=status=503,times=1
for episode in 2 3; do # each round is a fetch and a save, after which E01 should have had its second chance
  mock publish -d title=Quillhaven.S01E0$episode >/dev/null
  api rss/refreshItem itemPath=tv
  await holds "any(.name == \"Quillhaven.S01E0$episode\")" torrents/info
  api rss/setRule ruleName=smart "ruleDef=$(api rss/rules | jq -c ".smart | .mustNotContain = \"cam$episode\"")"
done
shows smart-filter/one-503-loses-no-episode '["E01","E02","E03"]' '["E02","E03"]' \
  "$(api torrents/info | jq -c 'map(.name[-3:]) | sort')"

api rss/addFeed url=$tracker/files/logo.xml path=logo
api rss/refreshItem itemPath=logo
await holds '.logo.title != ""' rss/items withData=true
shows reading/title-is-not-the-images Channel Logo "$(api rss/items withData=true | jq -r .logo.title)"

api rss/addFolder path=old
api rss/addFeed "url=$tracker/feed.xml?2" 'path=old\feed'
api rss/moveItem itemPath=old destPath=new
shows items/children-answer-to-new-paths '(an empty answer)' "Item doesn't exist: new\\feed." \
  "$(api rss/removeItem 'path=new\feed')"

api rss/addFolder path=shows
api rss/addFolder 'path=shows\url'
api rss/addFeed "url=$tracker/feed.xml?3" 'path=shows\feed'
kill "$server"
wait "$server" || true
start
shows items/any-name-survives-a-restart "$tracker/feed.xml?3" null "$(api rss/items | jq -r .shows.feed.url)"
