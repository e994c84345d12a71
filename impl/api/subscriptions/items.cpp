#include "api/subscriptions/operation.hpp"
#include "base/secret.hpp"
#include "subscribing/archive.hpp"

namespace weir::api::subscriptions {
namespace {

using store::HitState;
using store::Sql;

Json hit_json(const store::Hit& hit, const std::string& subscription, const Caller& caller) {
  const feed::Item& entry = hit.entry;
  const bool masks_key = caller.is_mcp && hit.key.starts_with("url:");
  Json json{{"id", hit.uid},
            {"subscription_id", subscription},
            {"item_key", masks_key ? "url:" + mask_url(hit.key.substr(4)) : hit.key},
            {"title", entry.title},
            {"url", caller.is_mcp ? mask_url(entry.download_url) : entry.download_url},
            {"published_at", or_null(entry.published, format_rfc3339)},
            {"duration_seconds", or_null(entry.duration, [](Seconds time) { return time.count(); })},
            {"season", or_null(entry.season)},
            {"episode", or_null(entry.episode)},
            {"size", entry.size},
            {"state", weir::name_of(hit.state)},
            {"reason", or_null(hit.reason)},
            {"note", or_null(hit.error)},
            {"media_type", or_null(entry.media_type)},
            {"discovered_at", format_instant(hit.discovered_at)}};
  if (!entry.category.empty()) json["source_category"] = entry.category;
  if (!hit.password.empty()) json["password"] = hit.password;
  for (const auto& [name, value] : entry.attributes) json["attributes"][name] = value;
  return json;
}

Result<Json> list_items(const Call& call) {
  const auto uid = TRY(call.uid());
  store::HitQuery query{.state = HitState::pending, .limit = 50};
  JsonReader reader(call.input);
  reader.read("limit", query.limit).read("offset", query.offset).read("until", query.until);
  call.input.value("state", Json()) == "all" ? query.state.reset() : void(reader.read("state", query.state));
  if (query.offset < 0) reader.refuse("offset must be 0 or more");
  TRY(reader.status());
  query.limit = std::clamp<std::int64_t>(query.limit, 1, 200);
  return call.read([&](Sql& sql) -> Result<Json> {
    const store::Id source = TRY(subscribing::find_subscription(sql, uid)).source.id;
    const auto counts = store::count_hits(sql, source);
    const auto shown = query.until ? store::count_hits(sql, source, query.until) : counts;
    Json page{{"items", json_list(store::hits_of(sql, source, query),
                                  [&](const auto& hit) { return hit_json(hit, uid, call.caller); })},
              {"total", query.state ? shown.at(static_cast<std::size_t>(*query.state))
                                    : std::reduce(shown.begin(), shown.end())},
              {"run_total", store::count_runs(sql, source)},
              {"newest_discovered_at", or_null(store::newest_discovery(sql, source, query.state), format_instant)}};
    for (std::size_t state = 0; state < counts.size(); ++state) {
      page["counts"][names_of(HitState()).at(state)] = counts.at(state);
    }
    return page;
  });
}

Result<Json> review_summary(const Call& call) {
  return call.read([](Sql& sql) {
    Json groups = Json::array();
    std::int64_t total = 0;
    for (const auto& stored : store::all_subscriptions(sql)) {
      if (stored.document.kind != "indexer") continue;
      const auto pending = store::count_hits(sql, stored.source.id).front();
      const auto newest = store::newest_discovery(sql, stored.source.id, HitState::pending);
      groups.push_back({{"subscription_id", stored.source.uid},
                        {"pending", pending},
                        {"newest_discovered_at", or_null(newest, format_instant)}});
      total += pending;
    }
    return Json{{"pending_total", total}, {"subscriptions", groups}};
  });
}

Result<delivery::Decision> decision_of(const Call& call) {
  HitState state{};
  TRY(JsonReader(call.input).require("state", state).status());
  if (state == HitState::queued) return delivery::Decision::queue;
  if (state == HitState::dismissed) return delivery::Decision::dismiss;
  return fail_as("subscription.bulk_state_invalid", Errc::invalid, "a decision is queued or dismissed");
}

// Deciding starts no program, so it needs no admin. But over MCP a script can only be read.
Result<std::string> uid_to_decide(const Call& call) { return call.caller.is_mcp ? uid_to_touch(call) : call.uid(); }

Result<Json> decide_item(const Call& call) {
  const auto uid = TRY(call.uid());
  const auto decision = TRY(decision_of(call));
  const auto owner = TRY(call.read([&](Sql& sql) {
    return subscribing::known_hit(sql, uid).map(
        [&](const store::Hit& hit) { return store::find_source(sql, hit.source_id).value().uid; });
  }));
  TRY(uid_to_decide({call.pipeline, call.caller, owner}));
  TRY(subscribing::decide_hit(call.pipeline, uid, decision));
  return Json{{"item", uid}, {"state", call.input["state"]}};
}

Result<Json> decide_pending(const Call& call) {
  const auto uid = TRY(uid_to_decide(call));
  std::optional<Instant> until;
  std::optional<Strings> items;
  TRY(JsonReader(call.input).read("until", until).read("item_ids", items).status());
  const auto decided = TRY(subscribing::decide_pending(call.pipeline, uid, TRY(decision_of(call)), until, items));
  return Json{
      {"matched", decided}, {"updated", decided}, {"failed", 0}};  // the outbox takes them in the same transaction
}

Result<Json> requeue_items(const Call& call) {
  const auto uid = TRY(uid_to_decide(call));
  Strings listed;
  bool allow_duplicate = false;
  TRY(JsonReader(call.input).require("item_ids", listed).read("allow_duplicate", allow_duplicate).status());
  if (listed.empty() || listed.size() > 200) {
    return fail_as("request.bulk_range", Errc::invalid, "item_ids must hold 1 to 200 ids");
  }
  Strings items;
  std::ranges::copy_if(listed, std::back_inserter(items),
                       [&](const auto& id) { return std::ranges::count(items, id) == 0; });
  const auto outcomes = TRY(subscribing::requeue_hits(call.pipeline, uid, items, allow_duplicate));
  Json answer{{"requeued", Json::array()}, {"refused", Json::array()}};
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (outcomes[at]) {
      answer["requeued"].push_back(items[at]);
    } else {
      answer["refused"].emplace_back(error_json(outcomes[at].error(), "message"))["item_id"] = items[at];
    }
  }
  return answer;
}

Result<Json> clear_history(const Call& call) {
  const auto cleared = TRY(subscribing::clear_history(call.pipeline, TRY(uid_to_decide(call))));
  return Json{{"deleted_items", cleared.hits}, {"deleted_runs", cleared.runs}};
}

}  // namespace

std::vector<Operation> item_operations() {
  return {{"GET", "/subscriptions/review-summary", Scope::config, review_summary, 200,
           "get_subscription_review_summary", "", "Count the items that wait for review, per indexer subscription."},
          {"PUT", "/subscriptions/items/:id", Scope::config, decide_item, 204, "review_subscription_item",
           "id:string! state:string!", "Decide one pending item. The state is queued or dismissed."},
          {"GET", "/subscriptions/:id/items/page", Scope::config, list_items, 200, "list_subscription_items",
           "id:string! state:string limit:integer offset:integer until:string",
           "List a subscription's items, newest first. The state is pending (the default), queued, dismissed, skipped "
           "or all."},
          {"PUT", "/subscriptions/:id/items/pending", Scope::config, decide_pending, 200,
           "review_pending_subscription_items", "id:string! state:string! item_ids:array until:string",
           "Queue or dismiss a subscription's pending items. Pass the newest_discovered_at that you saw as until, to "
           "leave later ones alone."},
          {"POST", "/subscriptions/:id/items/requeue", Scope::config, requeue_items, 200, "requeue_subscription_items",
           "id:string! item_ids:array! allow_duplicate:boolean",
           "Queue decided items again. One that is still being or has been downloaded needs allow_duplicate."},
          {"DELETE", "/subscriptions/:id/history", Scope::config, clear_history, 200, "clear_subscription_history",
           "id:string!", "Delete a subscription's settled items and its runs. Pending items stay."}};
}

}  // namespace weir::api::subscriptions
