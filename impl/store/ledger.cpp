#include "store/ledger.hpp"

#include "base/crypto.hpp"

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

std::vector<Grab> holders(Sql& sql, const Keys& keys) {
  std::vector<Grab> grabs;
  for_each_key(keys, [&](Blob one) {
    auto grab = sql.one<Grab>("SELECT grabs.* FROM ledger JOIN grabs ON id = grab_id WHERE ledger.key = ?", one);
    if (grab) grabs.push_back(*std::move(grab));
  });
  return grabs;
}

void claim(Sql& sql, const Keys& keys, Id grab) {
  for_each_key(keys, [&](Blob one) {
    sql.run(
        "INSERT INTO ledger VALUES (?1, ?2) ON CONFLICT DO UPDATE SET grab_id = ?2"
        " WHERE NOT EXISTS (SELECT 1 FROM grabs WHERE id = ledger.grab_id)",
        one, grab);
  });
}

void take_over(Sql& sql, const Keys& keys, Id grab) {
  for_each_key(keys, [&](Blob one) { sql.run("REPLACE INTO ledger VALUES (?, ?)", one, grab); });
}

}  // namespace weir::store::ledger
