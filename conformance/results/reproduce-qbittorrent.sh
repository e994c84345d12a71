#!/bin/bash
# Shows qBittorrent's known failures with nothing but curl, jq and a mock tracker.
# Usage: reproduce-qbittorrent.sh [WEIR_MOCKS]. It exits with 0 when all show that do not depend on timing.
set -euo pipefail
if [ -z "${IN_PRIVATE_NETWORK:-}" ]; then
  IN_PRIVATE_NETWORK=1 exec unshare --map-root-user --net "$0" "$@"
fi
PATH=$PATH:/usr/sbin
ip link set lo up

profile=$(mktemp -d)
tracker=http://127.0.0.1:8190
trap 'kill $(jobs -p); wait; rm -rf "$profile"' EXIT
mkdir -p "$profile/qBittorrent/config"
cat >"$profile/qBittorrent/config/qBittorrent.conf" <<'CONF'
[LegalNotice]
Accepted=true
[Preferences]
WebUI\LocalHostAuth=false
[RSS]
AutoDownloader\EnableProcessing=true
CONF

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
restart() { # SIGNAL
  kill "-$1" "$server"
  wait "$server" 2>/dev/null || true
  start
}
shows() { # CASES RIGHT WRONG SEEN
  printf '%s\n  right: %s\n  seen:  %s\n' "$1" "$2" "$4"
  [ "$4" = "$3" ]
}

# Each scene has a feed and a rule of its own, both named $scene. Its titles start with that name.
scene() { # NAME [RULE_FIELDS [ORIGIN]]
  scene=$1 items='' feed="${3:-$tracker}/$1.xml?passkey=SECRET"
  publish
  api rss/addFeed "url=$feed" "path=$scene"
  rule marker "\"mustContain\":\"marker\""
  rule "$scene" "${2:-}"
}
rule() { # NAME FIELDS
  local usual="\"mustContain\":\"$scene\",\"addPaused\":true,\"affectedFeeds\":[\"$feed\"]"
  api rss/setRule "ruleName=$1" "ruleDef=$(jq -cn "{$usual} + {$2}")"
}
torrent() { mock publish -d feed=/unlisted --data-urlencode "title=$1" | jq -r .url; }
item() { # TITLE [LINK [GUID]]: puts an item on top of the feed, and sets link
  link=${2:-$(torrent "$1")} clock=$((${clock:-1790000000} + 1))
  items="<item><title>$1</title><guid>${3-$clock}</guid><link>${link//&/&amp;}</link>
    <pubDate>$(date -uRd "@$clock")</pubDate></item>$items"
}
publish() { mock serve -d "path=/$scene.xml" --data-urlencode "body=<rss><channel>${1:-}$items</channel></rss>"; }
hits() { mock count --data-urlencode "path=${1#"$tracker"}"; }
asked() { [ "$(hits "$1")" -gt "${2:-0}" ]; }
fetch() { # [CHANNEL_XML]
  local before
  before=$(hits "/$scene.xml")
  publish "${1:-}"
  api rss/refreshItem "itemPath=$scene"
  await asked "/$scene.xml" "$before"
  await holds ".$scene.isLoading | not" rss/items withData=true
}
settle() { # fetches, and waits for a marker that is newer than all else
  item "marker$((++markers))"
  fetch
  await holds "any(.name == \"marker$markers\")" torrents/info
}
taken() { api torrents/info | jq -c "map(.name | select(startswith(\"$scene\"))[${#scene} + 1:]) | sort"; }
matched() { api rss/matchingArticles "ruleName=$scene" | jq -c "[.[][][${#scene} + 1:]] | sort"; }
is_read() { api rss/items withData=true | jq ".$scene.articles[] | select(.title == \"$1\") | .isRead == true"; }
delete_torrents() {
  api torrents/delete hashes=all deleteFiles=false
  await holds 'length == 0' torrents/info
}

markers=0
mocks=${1:-weir-mocks}
"$mocks" tracker --quiet 2>/dev/null &
await mock requests
start

scene season '"enabled":false,"episodeFilter":"1x5;"'
item season.S01E05 && item season.S10E05 && fetch
shows 'matching/season-is-exact properties/episode-filters' '["S01E05"]' '["S01E05","S10E05"]' "$(matched)"

scene lost '"smartFilter":true'
item lost.S01E05 && mock fault -d "path=${link#"$tracker"}" -d fault=status=503,times=1 && settle
api rss/setRule ruleName=lost "ruleDef=$(api rss/rules | jq -c '.lost | .mustNotContain = "cam"')" && settle
shows 'smart-filter/one-503-loses-no-episode loss/a-failed-episode-stays-open-after-it-leaves-the-feed' \
  '["S01E05"]' '[]' "$(taken)"

scene logo && fetch '<title>Channel</title><image><title>Logo</title></image>'
shows reading/title-is-not-the-images Channel Logo "$(api rss/items withData=true | jq -r .logo.title)"

api rss/addFolder path=old
api rss/addFeed "url=$tracker/feed.xml?2" 'path=old\feed'
api rss/moveItem itemPath=old destPath=new
shows items/children-answer-to-new-paths '(an empty answer)' "Item doesn't exist: new\\feed." \
  "$(api rss/removeItem 'path=new\feed')"

api rss/addFolder path=shows
api rss/addFolder 'path=shows\url'
api rss/addFeed "url=$tracker/feed.xml?3" 'path=shows\feed'
restart TERM
shows items/any-name-survives-a-restart "$tracker/feed.xml?3" null "$(api rss/items | jq -r .shows.feed.url)"

scene first
for n in $(seq 26); do item "first.$n"; done && settle
shows backlog/a-first-fetch-is-backlog-too '25 torrents' 26 "$(taken | jq length)"
scene saved '"enabled":false'
for n in $(seq 26); do item "saved.$n"; done && fetch && rule saved '' && settle
shows backlog/saving-a-rule-takes-a-bounded-backlog '25 torrents' 26 "$(taken | jq length)"

scene retry
item retry.1 && mock fault -d "path=${link#"$tracker"}" -d fault=status=503,times=1 && settle && settle
shows loss/a-failed-link-is-tried-again '["1"]' '[]' "$(taken)"

scene page
item page.1 && mock serve -d "path=${link#"$tracker"}" -d type=text/html -d 'body=<html>Sign in</html>' && settle
shows site/a-sign-in-page-does-not-use-the-article-up 'read: false' true "$(is_read page.1)"

scene built '"enabled":false'
for n in 1 2; do item "built.$n" && fetch '<lastBuildDate>Mon, 21 Sep 2026 14:13:20 +0000</lastBuildDate>'; done
shows loss/new-items-count-under-old-validators '["1","2"]' '["1"]' "$(matched)"

scene series '"smartFilter":true'
item series.Vexmoor.S01E05 && item series.Quillhaven.S01E05 && settle
shows loss/the-smart-filter-tells-series-apart 'both shows' '["Vexmoor.S01E05"]' "$(taken)"
item series.Vexmoor.S01E05.Improper && settle
shows once/proper-counts-as-a-whole-word 'no Improper' '["Vexmoor.S01E05","Vexmoor.S01E05.Improper"]' "$(taken)"

scene regex '"enabled":false,"useRegex":true,"mustNotContain":"^(?=r)(\\w+\\.?)+$|cam"'
item "regex.$(printf 'a%.0s' $(seq 60))!?cam" && fetch
shows once/a-pattern-that-gives-up-takes-nothing '0 matches' 1 "$(matched | jq length)"

again() { # CASE: expects the scene's torrent, once deleted, to be back after the next fetch
  settle
  shows "$1" '[]' '["1"]' "$(taken)"
  delete_torrents
}
scene twice
item twice.1 && original=$link && settle
hash=$(api torrents/info | jq -r '.[] | select(.name == "twice.1").hash') && delete_torrents
item twice.1 "$original" && again once/a-known-link-under-a-new-guid
item twice.1 "$original?other" && again once/the-same-file-under-a-new-guid-and-link
items='' && item twice.1 "$original?token=1" '' && settle && delete_torrents
items='' clock=$((clock - 2)) && item twice.1 "$original?token=2" '' && clock=$((clock + 2))
again once/no-guid-and-a-rotating-link
api rss/removeItem path=twice && api rss/addFeed "url=$feed" path=twice && again once/a-feed-that-is-deleted-and-added-again
scene other '"mustContain":"twice"' && item twice.1 "magnet:?xt=urn:btih:${hash^^}&dn=other.1"
again once/one-hash-in-two-spellings-on-two-feeds

scene busy && mock fault -d path=/busy.xml -d fault=status=429,retry-after=3600 && fetch && fetch
shows 'site/a-429-holds-that-host-only site/after-the-pause-every-feed-is-fetched' '1 request' 2 "$(hits /busy.xml)"
shows secret/keys-in-addresses-stay-out-of-the-log 'no passkey' passkey=SECRET \
  "$(api log/main | jq -r '[.[].message | scan("passkey=SECRET")][0]')"

# A tracker at an address that is not local, though it too is on this network's loopback.
ip address add 203.0.113.1/32 dev lo
"$mocks" tracker --quiet --listen 203.0.113.1:80 --fault "/public.xml:redirect=$tracker/public.xml" \
  --fault "/link:redirect=$(torrent public.redirected)" 2>/dev/null &
await curl -s --noproxy '*' http://203.0.113.1/
scene public '' http://203.0.113.1
item public.linked && item public.redirected http://203.0.113.1/link && settle
shows 'local/a-public-feed-cannot-redirect-to-a-local-address local/a-public-link-cannot-redirect-to-a-local-address
local/a-public-feed-cannot-link-to-a-local-address' '[]' '["linked","redirected"]' "$(taken)"

api app/setPreferences 'json={"rss_max_articles_per_feed":2}'
scene trim && item trim.1 && item trim.2 && settle
shows loss/articles-beyond-the-limit-are-judged-once '["1","2"]' '["2"]' "$(taken)"
api app/setPreferences 'json={"rss_max_articles_per_feed":50}'

# These hang on a timer that saves every five seconds, so a slow machine may not show them.
scene edit && restart TERM && rule edit '"mustNotContain":"cam"' && restart KILL
shows crash/acknowledged-writes-survive '"cam"' '""' "$(api rss/rules | jq .edit.mustNotContain)" || true
scene after && restart TERM && item after.1 && original=$link && settle && restart KILL && settle
shows crash/just-after-the-delivery '1 request' 2 "$(hits "$original")" || true
scene during '"smartFilter":true' && item during.S01E05 && original=$link
mock fault -d "path=${link#"$tracker"}" -d fault=hang,times=1 && fetch && await asked "$original"
await jq -e '.during.previouslyMatchedEpisodes[0]' "$profile/qBittorrent/config/rss/download_rules.json"
restart KILL && settle
shows 'crash/while-the-torrent-is-fetched crash/at-random-with-a-watcher' '["S01E05"]' '[]' "$(taken)" || true
