#include "gateway/tokens.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/crypto.hpp"

namespace weir::gateway {
namespace {

constexpr std::size_t token_length = 22;  // 132 bits
constexpr Seconds token_validity = 14 * 24h + longest_reuse;
constexpr Seconds between_renewals = 24h;

std::string token_of(const config::IndexerSettings& indexer, const Hit& hit) {
  std::string token = to_base64(hmac_sha256(indexer.key, indexer.name + ':' + hit.identity)).substr(0, token_length);
  std::ranges::replace(token, '+', '-');
  std::ranges::replace(token, '/', '_');
  return token;
}

std::string record_of(const std::string& indexer, const Hit& hit) {
  nlohmann::json record;
  record["indexer"] = indexer;
  record["url"] = hit.source.enclosure;
  record["guid"] = hit.source.guid;
  record["id"] = hit.source.id;
  record["local"] = hit.source.from_local;
  record["torrent"] = hit.protocol == Protocol::torrent;
  record["title"] = hit.title;
  return record.dump();
}

}  // namespace

Result<> issue_tokens(std::vector<Offer>& offers, const Services& services) {
  Strings keys;
  for (Offer& offer : offers) {
    const std::string token = token_of(offer.indexer->settings(), offer.hit);
    offer.id = offer.indexer->settings().name + ':' + token;
    keys.push_back("nzb:" + token);
  }
  const auto stored = TRY(services.state.get(store::SharedState::Shelf::kept, keys));
  const Instant needed_until = services.clock.instant() + token_validity;
  Fields due;
  for (std::size_t at = 0; at < offers.size(); ++at) {
    std::string record = record_of(offers[at].indexer->settings().name, offers[at].hit);
    if (stored[at] && stored[at]->expires >= needed_until && stored[at]->bytes == record) continue;
    due.emplace_back(std::move(keys[at]), std::move(record));
  }
  if (due.empty()) return {};
  return services.state.put(store::SharedState::Shelf::kept, due, token_validity + between_renewals);
}

bool is_token(std::string_view text) {
  const auto in_token = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
  return text.size() == token_length && std::ranges::all_of(text, in_token);
}

Result<std::optional<Ticket>> redeem_token(const Indexer& indexer, std::string_view token) {
  if (!is_token(token)) return std::nullopt;
  const auto stored = TRY(indexer.services().state.get(store::SharedState::Shelf::kept, {"nzb:" + std::string(token)}));
  const auto record = nlohmann::json::parse(stored[0] ? stored[0]->bytes : "", nullptr, false);
  if (!record.is_object() || record.value("indexer", "") != indexer.settings().name) return std::nullopt;
  return Ticket{
      {record.value("guid", ""), record.value("url", ""), record.value("id", ""), record.value("local", false)},
      record.value("torrent", false) ? Protocol::torrent : Protocol::usenet,
      record.value("title", "")};
}

}  // namespace weir::gateway
