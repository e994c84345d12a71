#include "subscribing/site_rules.hpp"

#include "api/subscriptions/operation.hpp"

namespace weir::api::subscriptions {
namespace {

Json saved_json(const std::string& id) {
  return {{"code", "site_rules.saved"}, {"message", "The site rule is saved."}, {"id", id}};
}

Result<Json> list_site_rules(const Call& call) {
  std::map<std::string, int> groups;
  const Json rules = json_list(TRY(call.read(store::all_site_rules)), [&](const store::StoredSiteRule& stored) {
    const Json rule = Json::parse(stored.document);
    const Json group = rule.value("group", Json());
    if (group.is_string()) ++groups[group];
    return Json{
        {"id", stored.id}, {"name", rule["name"]}, {"group", group}, {"enabled", stored.enabled}, {"rule", rule}};
  });
  return Json{{"rules", rules}, {"groups", json_list(groups, [](const auto& group) {
                                   return Json{{"group", group.first}, {"rules", group.second}};
                                 })}};
}

Result<Json> save_site_rule(const Call& call) {
  Json rule;
  bool enabled = false;
  TRY(JsonReader(call.input).require("rule", rule).read("enabled", enabled).status());
  return subscribing::save_site_rule(call.pipeline, call.id, rule, enabled).map(saved_json);
}

Result<Json> switch_site_rule(const Call& call) {
  bool enabled = false;
  TRY(JsonReader(call.input).require("enabled", enabled).status());
  const auto stored = TRY(call.read([&](store::Sql& sql) { return subscribing::known_site_rule(sql, call.id); }));
  return subscribing::save_site_rule(call.pipeline, call.id, Json::parse(stored.document), enabled).map(saved_json);
}

Result<Json> delete_site_rule(const Call& call) {
  TRY(subscribing::remove_site_rule(call.pipeline, call.id));
  return Json{{"code", "site_rules.deleted"}, {"deleted", call.id}};
}

// It shows what a page holds, so only the admin may point it at a local one.
Result<Json> test_site_rule(const Call& call) {
  Json rule = Json::object();
  std::string url;
  TRY(JsonReader(call.input).require("rule", rule).read("url", url).status());
  if (url.empty()) TRY(JsonReader(rule).require("probe", url).status());
  const auto files =
      TRY(subscribing::try_site_rule(call.pipeline, rule, url, !call.caller.is_mcp && call.caller.need(Scope::admin)));
  return Json{{"files", json_list(files, [](const Strings& mirrors) { return Json{{"mirrors", mirrors}}; })}};
}

}  // namespace

std::vector<Operation> site_rule_operations() {
  return {
      {"GET", "/site-rules", Scope::config, list_site_rules, 200, "list_site_rules", "",
       "List the site rules, which recognise release pages and find their links."},
      {"POST", "/site-rules", Scope::config, save_site_rule, 200, "create_site_rule", "rule:object! enabled:boolean",
       "Create a site rule: id, name, match {hosts, paths} and steps (fetch, regex, decode) that fill the variable "
       "links. It is off unless enabled."},
      {"POST", "/site-rules/test", Scope::config, test_site_rule, 200, "test_site_rule", "rule:object! url:string",
       "Run a draft rule on a page, or on its probe, and list the links that it finds."},
      {"PUT", "/site-rules/:id", Scope::config, save_site_rule, 200, "update_site_rule",
       "id:string! rule:object! enabled:boolean", "Replace a site rule."},
      {"DELETE", "/site-rules/:id", Scope::config, delete_site_rule, 200, "delete_site_rule", "id:string!",
       "Delete a site rule."},
      {"PUT", "/site-rules/:id/enabled", Scope::config, switch_site_rule, 200, "set_site_rule_enabled",
       "id:string! enabled:boolean!", "Switch a site rule on or off."}};
}

}  // namespace weir::api::subscriptions
