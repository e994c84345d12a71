#include "store/ledger.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "store/rules.hpp"

namespace weir::store::ledger {
namespace {

constexpr std::size_t key_bytes = 16;

Keys key(std::string_view kind, std::string_view scope, std::string_view value) {
  if (value.empty()) return {};
  return sha256(fmt::format("{}:{}:{}", kind, scope, value)).substr(0, key_bytes);
}

template <class Visit>
void for_each_key(std::string_view keys, Visit visit) {
  for (; !keys.empty(); keys.remove_prefix(key_bytes)) visit(Blob{keys.substr(0, key_bytes)});
}

}  // namespace

Keys keys_of(const Source& source, const feed::Item& item) {
  Keys keys = key("guid", source.scope, item.guid) + key("link", "", item.download_url);
  if (!item.has_guid && item.published && !item.title.empty()) {
    keys += key("dated", source.scope, fmt::format("{}:{}", unix_seconds(*item.published), item.title));
  }
  return keys;
}

// A file has neither a hash nor bytes, and so no key.
Keys keys_of(const payload::Payload& payload) {
  return payload.info_hash.empty() ? key("bytes", "", payload.bytes) : keys_of_info_hash(payload.info_hash);
}

Keys keys_of_hit(const Source& subscription, const std::string& item_key) {
  return key("hit", subscription.scope, item_key);
}

Keys keys_of_info_hash(const std::string& info_hash) { return key("hash", "", info_hash); }

Strings each_key(const Keys& keys) {
  Strings list;
  for_each_key(keys, [&](Blob one) { list.emplace_back(one.bytes); });
  return list;
}

std::vector<Grab> holders(Sql& sql, const Keys& keys) {
  std::vector<Grab> grabs;
  for_each_key(keys, [&](Blob one) {
    auto grab = sql.one<Grab>("SELECT grabs.* FROM ledger JOIN grabs ON id = grab_id WHERE ledger.key = ?", one);
    if (grab) grabs.push_back(*std::move(grab));
  });
  return grabs;
}

void claim(Sql& sql, const Keys& keys, Id grab) {
  Strings in_order = each_key(keys);
  std::ranges::sort(in_order);  // so that an import of very many visits each page once
  for (const std::string& one : in_order) {
    sql.run(
        "INSERT INTO ledger VALUES (?1, ?2) ON CONFLICT DO UPDATE SET grab_id = ?2"
        " WHERE NOT EXISTS (SELECT 1 FROM grabs WHERE id = ledger.grab_id)",
        Blob{one}, grab);
  }
}

void take_over(Sql& sql, const Keys& keys, Id grab) {
  for_each_key(keys, [&](Blob one) { sql.run("REPLACE INTO ledger VALUES (?, ?)", one, grab); });
}

void forget_details(Sql& sql, Time before) {
  sql.run_script("CREATE TEMP TABLE IF NOT EXISTS forgotten (id INTEGER PRIMARY KEY)");
  Strings comparing;
  for (const auto& stored : all_rules(sql)) {
    if (stored.rule.compares_copies()) comparing.push_back(std::to_string(stored.id));
  }
  for (const auto state : {GrabState::delivered, GrabState::already, GrabState::refused, GrabState::dismissed}) {
    // The blank ones have no time.
    if (sql.run("INSERT INTO forgotten SELECT id FROM grabs WHERE state = ? AND changed_at > 0 AND changed_at < ?"
                " AND NOT EXISTS (SELECT 1 FROM items WHERE items.id = item_id)"
                " AND coalesce(rule_id, 0) NOT IN (SELECT value FROM json_each(?))",
                state, before, '[' + join(comparing, ",") + ']') == 0) {
      continue;
    }
    Grab blank{.state = state == GrabState::delivered ? GrabState::already : state,
               .reason = "long ago",
               .rule = "(long ago)",
               .title = "a download of long ago"};
    blank.id = sql.first<Id>("SELECT id FROM grabs WHERE state = ? AND changed_at = 0", blank.state).value_or(0);
    save_grab(sql, blank);
    sql.run("UPDATE ledger SET grab_id = ? WHERE grab_id IN forgotten", blank.id);
    sql.run_script(
        "DELETE FROM hits WHERE grab_id IN forgotten; DELETE FROM grabs WHERE id IN forgotten; DELETE FROM forgotten");
  }
}

}  // namespace weir::store::ledger
