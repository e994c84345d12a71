#include "subscribing/indexers.hpp"

#include "api/subscriptions/operation.hpp"
#include "base/url.hpp"
#include "subscribing/subscriptions.hpp"
#include "subscription/indexer_items.hpp"

namespace weir::api::subscriptions {
namespace {

using store::DefinedIndexer;
using store::Sql;
using subscription::Reference;

Json indexer_json(const DefinedIndexer& indexer) {
  return {{"id", indexer.uid},
          {"name", indexer.name},
          {"url", indexer.url},
          {"has_secret", !indexer.secret.empty()},
          {"categories", indexer.categories},
          {"enabled", indexer.enabled},
          {"list_style", indexer.list_style},
          {"created_at", format_rfc3339(indexer.created_at)},
          {"updated_at", format_rfc3339(indexer.updated_at)}};
}

Json caps_json(const feed::Caps& caps) {
  static const std::map<std::string, std::string> elements{{"search", "search"},
                                                           {"tvsearch", "tv-search"},
                                                           {"movie", "movie-search"},
                                                           {"music", "audio-search"},
                                                           {"book", "book-search"}};
  Json json{{"searching", json_list(caps.searches, [](const auto& search) { return elements.at(search.first); })},
            {"categories", Json::array()}};
  if (!caps.title.empty()) json["server"] = caps.title;
  if (caps.max_limit) json["limit_max"] = *caps.max_limit;
  for (const auto& category : std::span(caps.categories).first(std::min<std::size_t>(caps.categories.size(), 500))) {
    Json& entry = json["categories"].emplace_back(Json{{"id", std::to_string(category.id)}, {"name", category.name}});
    if (category.parent != 0) entry["parent_id"] = std::to_string(category.parent);
  }
  return json;
}

Result<DefinedIndexer> called_indexer(const Call& call) {
  const auto uid = TRY(call.uid());
  return call.read([&](Sql& sql) { return subscribing::known_indexer(sql, uid); });
}

Result<Json> list_indexers(const Call& call) { return json_list(TRY(call.read(store::all_indexers)), indexer_json); }

Result<Json> get_indexer(const Call& call) { return called_indexer(call).map(indexer_json); }

Result<Json> save_indexer(const Call& call) {
  DefinedIndexer indexer;
  if (!call.id.empty()) indexer.uid = TRY(call.uid());
  std::string key;
  std::vector<Reference> categories;
  JsonReader reader(call.input);
  reader.require("name", indexer.name).require("url", indexer.url).read("api_key", key).read("categories", categories);
  reader.read("enabled", indexer.enabled).read("list_style", indexer.list_style);
  if (indexer.list_style != "compact" && indexer.list_style != "detailed") {
    reader.refuse("list_style must be compact or detailed");
  }
  TRY(reader.status());
  indexer.name = trim(indexer.name);
  indexer.url = trim(indexer.url);
  indexer.categories = TRY(subscription::read_category_list(categories));
  return subscribing::save_indexer(call.pipeline, indexer, key).map(indexer_json);
}

Result<Json> delete_indexer(const Call& call) {
  return subscribing::remove_indexer(call.pipeline, TRY(call.uid())).map([] { return Json(); });
}

Result<Json> caps_of_indexer(const Call& call) {
  const auto indexer = TRY(called_indexer(call));
  return subscribing::fetch_caps(call.pipeline, indexer.url, TRY(call.pipeline.context.vault.unseal(indexer.secret)))
      .map(caps_json);
}

Result<Json> caps_of_subscription(const Call& call) {
  const auto uid = TRY(call.uid());
  const auto stored = TRY(call.read([&](Sql& sql) { return subscribing::find_subscription(sql, uid); }));
  if (stored.document.kind != "indexer") {
    return fail_as("subscription.not_an_indexer", Errc::invalid, "only an indexer has capabilities");
  }
  const auto key = TRY(call.pipeline.context.vault.unseal(stored.secret));
  return subscribing::fetch_caps(call.pipeline, stored.document.url, key, stored.document.category.text).map(caps_json);
}

Result<Json> caps_of_address(const Call& call) {
  std::string url;
  std::string key;
  Reference category;
  TRY(JsonReader(call.input).require("url", url).read("api_key", key).read("category_id", category).status());
  if (!is_http_url(trim(url))) {
    return fail_as("subscription.probe_url_invalid", Errc::invalid,
                   "the address must be a whole http or https address");
  }
  return subscribing::fetch_caps(call.pipeline, std::string(trim(url)), TRY(subscribing::clean_key(key)), category.text)
      .map(caps_json);
}

}  // namespace

std::vector<Operation> indexer_operations() {
  return {{"POST", "/subscriptions/caps", Scope::config, caps_of_address},
          {"POST", "/subscriptions/:id/caps", Scope::config, caps_of_subscription},
          {"GET", "/indexers", Scope::secrets, list_indexers, 200, "list_indexers", "",
           "List the defined indexers, without their keys."},
          {"POST", "/indexers", Scope::secrets, save_indexer, 201},
          {"GET", "/indexers/:id", Scope::secrets, get_indexer},
          {"PUT", "/indexers/:id", Scope::secrets, save_indexer},
          {"DELETE", "/indexers/:id", Scope::secrets, delete_indexer, 204},
          {"POST", "/indexers/:id/caps", Scope::secrets, caps_of_indexer}};
}

}  // namespace weir::api::subscriptions
