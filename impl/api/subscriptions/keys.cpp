#include "api/subscriptions/operation.hpp"
#include "base/crypto.hpp"
#include "store/definitions.hpp"
#include "subscribing/subscriptions.hpp"

namespace weir::api::subscriptions {
namespace {

Json key_json(const store::ApiKey& key) {
  return {{"id", key.uid}, {"name", key.name}, {"scopes", key.scopes}, {"created_at", format_rfc3339(key.created_at)}};
}

Result<Json> list_keys(const Call& call) { return json_list(TRY(call.read(store::all_api_keys)), key_json); }

Result<Json> create_key(const Call& call) {
  store::ApiKey key{.uid = random_uuid(), .created_at = call.pipeline.context.clock.now()};
  std::vector<Scope> scopes;
  JsonReader reader(call.input);
  reader.require("name", key.name).require("scopes", scopes);
  if (trim(key.name).empty() || count_characters(key.name) > 200) reader.refuse("name must have 1 to 200 characters");
  if (scopes.empty()) reader.refuse("scopes must hold at least one scope");
  TRY(reader.status());
  for (const Scope scope : std::set(scopes.begin(), scopes.end())) {
    TRY(call.caller.need(scope));  // no key makes a stronger one
    key.scopes.emplace_back(weir::name_of(scope));
  }
  const std::string token = "weir_" + to_hex(random_bytes(24));
  TRY(call.pipeline.outbox.transact([&](delivery::Journal& journal) {
    store::add_api_key(journal.sql, key, token);
    subscribing::audit(journal, store::Action::change, "(keys)", key.name, "Key made, with " + join(key.scopes, " "));
  }));
  Json answer = key_json(key);
  answer["token"] = token;
  return answer;
}

Result<Json> revoke_key(const Call& call) {
  const auto uid = TRY(call.uid());
  return call.pipeline.outbox.transact([&](delivery::Journal& journal) -> Result<Json> {
    const auto key = store::remove_api_key(journal.sql, uid);
    if (!key) return fail_as("key.not_found", Errc::not_found, "no key {}", uid);
    subscribing::audit(journal, store::Action::change, "(keys)", key->name, "Key revoked");
    return Json();
  });
}

Result<Json> list_audit(const Call& call) {
  std::uint16_t limit = 500;
  TRY(JsonReader(call.input).read("limit", limit).status());
  const auto events = TRY(call.read([&](store::Sql& sql) { return store::latest_audit_events(sql, limit); }));
  return Json{{"records", json_list(events, [](const store::Event& event) {
                 return Json{{"at", format_rfc3339(event.at)},
                             {"action", name_of(event.action)},
                             {"subject", event.rule},
                             {"title", event.title},
                             {"detail", event.detail}};
               })}};
}

}  // namespace

std::vector<Operation> key_operations() {
  return {{"GET", "/keys", Scope::admin, list_keys},
          {"POST", "/keys", Scope::admin, create_key, 201},
          {"DELETE", "/keys/:id", Scope::admin, revoke_key, 204},
          {"GET", "/audit", Scope::admin, list_audit}};
}

}  // namespace weir::api::subscriptions
