#include "subscribing/indexers.hpp"

#include "base/crypto.hpp"
#include "base/url.hpp"
#include "sources/indexer.hpp"
#include "store/categories.hpp"
#include "subscription/indexer_items.hpp"

namespace weir::subscribing {
namespace {

using store::DefinedIndexer;

Result<> tell_gateway(Pipeline& pipeline) {
  static std::mutex one_at_a_time;  // so that the last to tell has the latest list
  const std::lock_guard lock(one_at_a_time);
  std::vector<config::IndexerSettings> defined;
  for (const auto& indexer : TRY(pipeline.context.db.read(store::all_indexers))) {
    const auto key = pipeline.context.vault.unseal(indexer.secret);
    if (!indexer.enabled || !key) continue;
    auto& settings =
        defined.emplace_back(config::IndexerSettings{indexer.name, sources::api_address(indexer.url, *key), *key});
    for (const auto& category : indexer.categories) {
      if (const auto id = parse_number<int>(category)) settings.categories.push_back(*id);
    }
  }
  pipeline.context.gateway.define_indexers(defined);
  return {};
}

IndexerAnswer ask_indexer(Pipeline& pipeline, const DefinedIndexer& indexer, const IndexerQuery& query) {
  IndexerAnswer answer{indexer};
  answer.results = [&]() -> Result<sources::Candidates> {
    const auto key = TRY(pipeline.context.vault.unseal(indexer.secret));
    Fields parameters = query.parameters;
    subscription::add_search(parameters, query.categories.empty() ? indexer.categories : query.categories,
                             query.search);
    const auto access = TRY(sources::access_to(pipeline.egress, Engine::race, indexer.url, key));
    auto listing = TRY(pipeline.context.gateway.list(access, parameters).map_error(sources::error_of));
    answer.total = listing.feed.total;
    sources::Candidates results;
    for (auto& entry : listing.feed.items) {
      if (!entry.download_url.empty()) results.push_back(subscription::indexer_candidate(std::move(entry), key));
    }
    return results;
  }();
  return answer;
}

}  // namespace

Result<std::string> clean_key(std::string_view key) {
  if (key.size() <= 1024 && one_line(trim(key)) == trim(key)) return std::string(trim(key));
  return fail_as("request.body_invalid", Errc::invalid, "api_key must be one line of 1024 bytes at most");
}

Result<> load_secrets(Pipeline& pipeline) {
  for (const auto& stored : TRY(pipeline.context.db.read(store::all_subscriptions))) {
    std::ignore = pipeline.context.vault.unseal(stored.secret);
  }
  return tell_gateway(pipeline);
}

Result<DefinedIndexer> known_indexer(store::Sql& sql, const std::string& uid) {
  if (auto indexer = store::find_indexer(sql, uid)) return *indexer;
  return fail_as("indexer.not_found", Errc::not_found, "no indexer {}", uid);
}

Result<DefinedIndexer> save_indexer(Pipeline& pipeline, DefinedIndexer indexer, const std::string& key) {
  if (indexer.name.empty() || count_characters(indexer.name) > 200 || indexer.name != one_line(indexer.name)) {
    return fail_as("indexer.name_invalid", Errc::invalid, "the name must be one line of 1 to 200 characters");
  }
  TRY(sources::check_web_address(indexer.url, "indexer"));
  TRY(pipeline.context.db.write([&](store::Sql& sql) -> Result<> {
    indexer.updated_at = pipeline.context.clock.now();
    const auto before = indexer.uid.empty() ? DefinedIndexer{.uid = random_uuid(), .created_at = indexer.updated_at}
                                            : TRY(known_indexer(sql, indexer.uid));
    std::string own_key = TRY(clean_key(key));
    if (own_key.empty() && same_origin(before.url, indexer.url)) {
      own_key = TRY(pipeline.context.vault.unseal(before.secret));
    }
    sources::lift_key(indexer.url, own_key);
    if (own_key.empty()) {
      return fail_as("indexer.api_key_missing", Errc::invalid,
                     "an indexer needs its api_key, and again when its server changes");
    }
    for (const auto& other : store::all_indexers(sql)) {
      if (other.uid != before.uid && fold_case(other.name) == fold_case(indexer.name)) {
        return fail_as("indexer.name_taken", Errc::conflict, "an indexer named {} already exists", other.name);
      }
    }
    indexer.uid = before.uid;
    indexer.created_at = before.created_at;
    indexer.secret = pipeline.context.vault.seal(own_key);
    store::save_indexer(sql, indexer);
    return {};
  }));
  TRY(tell_gateway(pipeline));
  return indexer;
}

Result<> remove_indexer(Pipeline& pipeline, const std::string& uid) {
  TRY(pipeline.context.db.write([&](store::Sql& sql) {
    return known_indexer(sql, uid).map([&](const auto&) { store::remove_indexer(sql, uid); });
  }));
  return tell_gateway(pipeline);
}

Result<feed::Caps> fetch_caps(Pipeline& pipeline, std::string url, std::string key, const std::string& category) {
  sources::lift_key(url, key);
  if (key.empty()) return fail_as("subscription.api_key_missing", Errc::invalid, "an API key is needed");
  const auto engine = TRY(pipeline.context.db.read(
      [&](store::Sql& sql) { return store::category_by_reference(sql, category).value_or(store::Category{}).mode; }));
  const auto access = sources::access_to(pipeline.egress, engine, url, key);
  if (!access) return fail_as("subscription.caps_failed", Errc::failed, "{}", access.error().message);
  return pipeline.context.gateway.stated_caps(*access).map_error([](const gateway::Fault& fault) {
    const bool has_answered = fault.code != 0 || fault.reason == gateway::Reason::refused;
    return Error{Errc::failed, sources::error_of(fault).message,
                 has_answered ? "subscription.caps_invalid" : "subscription.caps_failed"};
  });
}

Result<std::vector<IndexerAnswer>> search_indexers(Pipeline& pipeline, const IndexerQuery& query) {
  TRY(subscription::check_search(query.search));
  const auto indexers = TRY(pipeline.context.db.read([&](store::Sql& sql) -> Result<std::vector<DefinedIndexer>> {
    for (const auto& uid : query.indexers) TRY(known_indexer(sql, uid));
    auto chosen = store::all_indexers(sql);
    std::erase_if(chosen, [&](const auto& one) {
      return !one.enabled || (!query.indexers.empty() && std::ranges::count(query.indexers, one.uid) == 0);
    });
    return chosen;
  }));
  if (indexers.empty()) return fail_as("indexer.none_enabled", Errc::invalid, "no indexer is enabled");
  std::vector<IndexerAnswer> answers(indexers.size());
  gateway::in_parallel(pipeline.context.tasks, indexers.size(),
                       [&](std::size_t at) { answers[at] = ask_indexer(pipeline, indexers[at], query); });
  return answers;
}

Result<store::Grab> grab_result(Pipeline& pipeline, const std::string& indexer, const std::string& link,
                                const std::string& title, const std::string& category) {
  const auto [password, name] = subscription::split_password(title);
  store::Grab grab{.title = name, .link = link, .options = {.password = password}};
  const auto defined = TRY(pipeline.context.db.read([&](store::Sql& sql) {
    grab.options.category =
        store::category_by_reference(sql, category).value_or(store::Category{.name = category}).name;
    return known_indexer(sql, indexer);
  }));
  // The caller wrote the link, so only the indexer's own server gets the key, or is reached if it is local.
  grab.from_local = same_origin(link, defined.url);
  if (!grab.from_local) return pipeline.outbox.deliver_now(grab);
  return pipeline.outbox.deliver_now(
      grab, std::nullopt, store::Recipe{.kind = "indexer", .api_url = defined.url, .secret = defined.secret});
}

}  // namespace weir::subscribing
