#!/bin/bash
# Tests weir-conform and weir-mocks from outside: verdicts, reports, --url, recording and the mocks' faults.
# Usage: selftest.sh BIN_FOLDER, which also holds weir.
set -euo pipefail
PATH=$(realpath "$1"):$PATH
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -rf "$work"' EXIT
cd "$work"
export no_proxy='*'

fail() {
  printf 'selftest: %s\n' "$*" >&2
  cat out >&2
  exit 1
}
exits() { # STATUS COMMAND..., leaving its output in the file out
  local status=0
  "${@:2}" >out 2>&1 || status=$?
  [ "$status" = "$1" ] || fail "expected status $1, not $status, from: ${*:2}"
}
says() { grep -qF -- "$1" "${2:-out}" || fail "expected ${2:-the output} to hold: $1"; }
lacks() { if grep -qF -- "$1" "${2:-out}"; then fail "expected ${2:-the output} not to hold: $1"; fi; }
is() { [ "$1" = "$2" ] || fail "expected $2, not $1"; }
verdict() { # STATUS VERDICT OPTION...
  exits "$1" weir-conform run --json r.json "${@:3}"
  is "$(jq -r '.cases[0].verdict' r.json)" "$2"
}
serve() { # COMMAND..., setting url to where it listens
  : >serve.log
  "$@" --listen 127.0.0.1:0 2>>serve.log &
  for _ in $(seq 600); do
    url=$(grep -om1 'listening on http://[0-9.:]*' serve.log | cut -d' ' -f3) && return
    sleep 0.1
  done
  fail "did not start: $*"
}

echo "Verdicts, and text from a server staying text"
serve weir-mocks stub --body $'</failure>]]>&|[x](y) \e[2J\xff hunter2-key'
stub=(--url "$url" --profile qbittorrent --api-key hunter2-key)
must=qbittorrent/wire/versions
verdict 1 fail "${stub[@]}" --only qbittorrent/wire/missing-parameter --junit r.xml --markdown r.md
for part in QB-WIRE-5 'expected: status 400' 'actual:   200' "curl -X POST $url/api/v2/rss/addFolder" 'X-Api-Key: ***' \
  '--only qbittorrent/wire/missing-parameter'; do says "$part"; done
for file in out r.json r.xml r.md; do
  lacks hunter2-key $file
  lacks $'\e' $file
  iconv -f UTF-8 -t UTF-8 $file >/dev/null
done
failure=$(python3 -c 'import xml.etree.ElementTree as xml; print(xml.parse("r.xml").find(".//failure").text)')
for text in "$(cat out)" "$failure" "$(jq -r '.cases[0].message' r.json)"; do
  [[ $text == *'</failure>]]>&|[x](y) \x1b[2J'* ]] || fail "expected the server's text, escaped, in: $text"
done
says '\</failure\>\]\]\>\&\|\[x\](y)' r.md
verdict 0 advisory "${stub[@]}" --only QB-WIRE-9
verdict 1 fail "${stub[@]}" --only QB-WIRE-9 --strict
verdict 2 unsupported "${stub[@]}" --only QB-TAKE-2
verdict 1 fail "${stub[@]}" --only $must --write-known-failures known.toml
verdict 0 'known failure' "${stub[@]}" --only $must --known-failures known.toml
cp r.json stub.json
verdict 1 'unexpected pass' --target weir --only $must --known-failures known.toml
verdict 0 pass --target weir --only $must
exits 0 weir-conform compare r.json stub.json
says "| $must | MUST | QB-WIRE-1 | pass | known failure |"
serve weir-mocks stub --status 500
verdict 1 'setup error' --url "$url" --profile qbittorrent --only QB-RULE-5

echo "Target files"
printf 'profiles = ["rss"]\n[server]\ncommand = ["no-such-server"]\n' >broken.toml
verdict 2 'setup error' --target broken.toml
says 'cannot run no-such-server'
echo 'comand = []' >>broken.toml
exits 2 weir-conform run --target broken.toml
says 'broken.toml: unknown key server.comand'
printf 'extends = "weir"\n[deliveries]\napi = ""\n[server]\nenv = {WEIR_API_KEY = "fixed-key-0123456789"}\n' >folder.toml
printf '[auth]\nmethod = "bearer"\napi_key = "fixed-key-0123456789"\n' >>folder.toml
verdict 0 pass --target folder.toml --only QB-TAKE-6
exits 0 weir-conform setup --target hydranos
says 'Profile rss'

echo "The mock tracker"
mkdir served
echo '<rss><channel><item><link>http://t.invalid/dl/0123456789abcdef01/1?torrent_pass=OtherKey9&amp;u=alice77</link>
  <guid>MyKey4242</guid></item></channel></rss>' >served/live.xml
serve weir-mocks tracker --dir served --fault '/feed.xml:status=503,times=1'
tracker=$url
is "$(curl -so /dev/null -w '%{http_code}' "$tracker/feed.xml")" 503
while read -r fault status; do
  curl -sf "$tracker/_mock/fault" -d path=/feed.xml --data-urlencode "fault=$fault,times=1"
  exits "$status" curl -sL --max-time "$((status == 28 ? 1 : 30))" --max-filesize 99999 "$tracker/feed.xml"
done <<<$'reset 56\ncut=10 18\ndelay=60000 28\ntrickle=1000 28\nhang 28\noversize=100000 63\nredirect=/files/live.xml 0'
says MyKey4242
is "$(curl -s "$tracker/_mock/requests?path=/feed.xml" | jq length)" 8
is "$(curl -s "$tracker/download/r1.torrent" | head -c 8)" d4:infod

echo "Recording and replaying"
exits 0 weir-conform record "$tracker/files/live.xml?rsskey=MyKey4242&a=0123456789abcdef01" --name a.xml --secret alice77
for secret in MyKey4242 0123456789abcdef01 OtherKey9 alice77; do lacks $secret feeds/a.xml; done
exits 2 weir-conform record "$tracker/_mock/requests"
verdict 0 pass --target weir --feeds feeds
echo '{"file": "a.xml", "first": {"guid": "another"}}' >feeds/expected.jsonl
verdict 1 fail --target weir --feeds feeds --strict

echo "A running server is left as it was found"
export WEIR_API_KEY=selftest-key-0123456789
printf '[fetch]\nhost_quiet_ms = 0\n' >weir.toml
serve weir serve --config weir.toml --data-dir data
api() { curl -sf -H "X-Api-Key: $WEIR_API_KEY" "$url$1" "${@:2}"; }
api /api/v2/rss/addFeed -d "url=$tracker/feed.xml" -d 'path=Mine\Tracker'
api /api/v2/rss/setRule -d ruleName=mine -d 'ruleDef={"mustContain":"nothing"}'
api /api/v2/torrents/createCategory -d category=mine -d savePath=/mine
state() { for route in rss/items rss/rules torrents/categories; do api /api/v2/$route; done; }
before=$(state)
attach=(run --url "$url" --api-key "$WEIR_API_KEY" --profile qbittorrent --profile rss --jobs 8 --strict)
exits 0 weir-conform "${attach[@]}" --only qbittorrent/items --only qbittorrent/taking --only rss/feeds --only rss/api
is "$(api /api/v2/torrents/info | jq length)" 0
exits 0 weir-conform "${attach[@]}" --only rss/by-hand --only rss/categories --allow-adds --save-root "$work/saved"
is "$(api /api/v2/torrents/info | jq -c 'map(.state) | unique')" '["pausedDL"]'
is "$(state)" "$before"
exits 2 weir-conform run --url "$url" --profile rss --username me --password wrong
is "$(curl -s "$url/api/v2/auth/login" -d "username=me&password=$WEIR_API_KEY")" Ok.
echo "All held"
