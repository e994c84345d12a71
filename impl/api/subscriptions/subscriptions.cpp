#include "subscribing/subscriptions.hpp"

#include "api/subscriptions/operation.hpp"
#include "base/secret.hpp"
#include "subscribing/bundle.hpp"

namespace weir::api::subscriptions {
namespace {

using store::Sql;

Json subscription_json(const store::StoredSubscription& stored) {
  const store::Source& source = stored.source;
  Json json = subscription::write_subscription(stored.document);
  json.update({{"id", source.uid},
               {"primed", source.primed},
               {"last_run_at", or_null(source.last_poll, format_rfc3339)},
               {"next_run_at", or_null(source.retry_at, format_rfc3339)},
               {"consecutive_failures", source.failures},
               {"last_error", or_null(source.last_error)},
               {"has_secret", !stored.secret.empty()},
               {"created_at", format_rfc3339(stored.created_at)},
               {"updated_at", format_rfc3339(stored.updated_at)}});
  if (!source.etag.empty()) json["etag"] = source.etag;
  if (!source.last_modified.empty()) json["last_modified"] = source.last_modified;
  return json;
}

Result<subscribing::Draft> draft_of(const Call& call) {
  subscribing::Draft draft{TRY(subscription::read_subscription(call.input))};
  TRY(JsonReader(call.input).read("api_key", draft.api_key).read("indexer_id", draft.indexer_uid).status());
  TRY(check_may_touch(call, draft.document.kind));
  return draft;
}

Result<store::StoredSubscription> called_subscription(const Call& call) {
  const auto uid = TRY(call.uid());
  return call.read([&](Sql& sql) { return subscribing::find_subscription(sql, uid); });
}

Result<Json> list_subscriptions(const Call& call) {
  return json_list(TRY(call.read(store::all_subscriptions)), subscription_json);
}

Result<Json> get_subscription(const Call& call) { return called_subscription(call).map(subscription_json); }

Result<Json> create_subscription(const Call& call) {
  return subscribing::create_subscription(call.pipeline, TRY(draft_of(call))).map(subscription_json);
}

Result<Json> replace_subscription(const Call& call) {
  const auto uid = TRY(uid_to_touch(call));
  auto draft = TRY(draft_of(call));
  // An MCP client is shown the address without its secrets, and sends that back.
  if (const auto url = TRY(called_subscription(call)).document.url; draft.document.url == hide_secrets(url)) {
    draft.document.url = url;
  }
  return subscribing::replace_subscription(call.pipeline, uid, draft).map(subscription_json);
}

Result<Json> duplicate_subscription(const Call& call) {
  return subscribing::duplicate_subscription(call.pipeline, TRY(uid_to_touch(call))).map(subscription_json);
}

template <bool Enabled>
Result<Json> switch_subscription(const Call& call) {
  return subscribing::switch_subscription(call.pipeline, TRY(uid_to_touch(call)), Enabled).map(subscription_json);
}

Result<Json> set_enabled(const Call& call) {
  bool enabled = false;
  TRY(JsonReader(call.input).require("enabled", enabled).status());
  return enabled ? switch_subscription<true>(call) : switch_subscription<false>(call);
}

Result<Json> delete_subscription(const Call& call) {
  TRY(subscribing::remove_subscription(call.pipeline, TRY(uid_to_touch(call))));
  return Json{{"deleted", call.id}};
}

Result<Json> poll_subscription(const Call& call) {
  TRY(subscribing::poll_now(call.pipeline, TRY(uid_to_touch(call))));
  return Json{{"polling", call.id}};
}

Result<Json> list_runs(const Call& call) {
  const auto uid = TRY(call.uid());
  std::int64_t limit = 200;
  TRY(JsonReader(call.input).read("limit", limit).status());
  const auto runs = TRY(call.read([&](Sql& sql) {
    const auto stored = store::subscription_with_uid(sql, uid);
    return store::latest_runs(sql, stored ? stored->source.id : 0, std::clamp<std::int64_t>(limit, 1, 200));
  }));
  return json_list(runs, [&](const store::Run& run) {
    return Json{{"id", run.uid},
                {"subscription_id", uid},
                {"started_at", format_instant(run.started_at)},
                {"finished_at", format_instant(run.finished_at)},
                {"found", run.found},
                {"accepted", run.accepted},
                {"skipped", run.skipped},
                {"error", or_null(run.error)},
                {"warning", or_null(run.warning)}};
  });
}

Result<Json> export_subscriptions(const Call& call) {
  return call.read([&](Sql& sql) { return subscribing::export_bundle(sql, call.pipeline.context.clock.now()); });
}

Result<Json> import_subscriptions(const Call& call) {
  const auto imported = TRY(subscribing::import_bundle(call.pipeline, call.input));
  const auto reason_json = [](const auto& entry) {
    return Json{{"name", entry.first}, {"reason", mask(entry.second)}};
  };
  return Json{{"created", imported.created},
              {"skipped", imported.skipped.size()},
              {"reasons", json_list(imported.skipped, reason_json)}};
}

}  // namespace

Result<> check_may_touch(const Call& call, const std::string& kind) {
  if (!TRY(sources::find_kind(kind))->runs_programs) return {};
  if (call.caller.is_mcp) {
    return fail_as("subscription.script_via_mcp", Errc::invalid, "over MCP a script subscription can only be read");
  }
  return call.caller.need(Scope::admin);
}

Result<std::string> uid_to_touch(const Call& call) {
  const auto stored = TRY(called_subscription(call));
  TRY(check_may_touch(call, stored.document.kind));
  return stored.source.uid;
}

std::vector<Operation> subscription_operations() {
  return {
      {"GET", "/subscriptions", Scope::config, list_subscriptions, 200, "list_subscriptions", "",
       "List the subscriptions, with their state."},
      {"POST", "/subscriptions", Scope::config, create_subscription, 201, "create_subscription", "definition:object!",
       "Create a subscription. The definition needs name, url and kind (feed, indexer, site_rule, git_release or "
       "media), and may have mode"
       " (review or auto_queue), category_id, interval_seconds, filters, backlog and indexer_id. It cannot carry a "
       "key."},
      {"GET", "/subscriptions/export", Scope::admin, export_subscriptions},
      {"POST", "/subscriptions/import", Scope::admin, import_subscriptions},
      {"GET", "/subscriptions/:id", Scope::config, get_subscription},
      {"PUT", "/subscriptions/:id", Scope::config, replace_subscription, 200, "update_subscription",
       "id:string! definition:object!",
       "Replace a subscription's whole definition. A field that is left out goes back to its default."},
      {"DELETE", "/subscriptions/:id", Scope::config, delete_subscription, 204, "delete_subscription", "id:string!",
       "Delete a subscription with its items and runs."},
      {"POST", "/subscriptions/:id/duplicate", Scope::config, duplicate_subscription, 201},
      {"POST", "/subscriptions/:id/enable", Scope::config, switch_subscription<true>},
      {"POST", "/subscriptions/:id/disable", Scope::config, switch_subscription<false>},
      {"POST", nullptr, Scope::config, set_enabled, 200, "set_subscription_enabled", "id:string! enabled:boolean!",
       "Switch a subscription on or off."},
      {"POST", "/subscriptions/:id/poll", Scope::queue, poll_subscription, 202, "poll_subscription", "id:string!",
       "Check a subscription now, in the background."},
      {"GET", "/subscriptions/:id/runs", Scope::config, list_runs, 200, "list_subscription_runs",
       "id:string! limit:integer", "List a subscription's checks, newest first."}};
}

}  // namespace weir::api::subscriptions
