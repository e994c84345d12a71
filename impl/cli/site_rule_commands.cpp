#include "base/url.hpp"
#include "cli/lookups.hpp"

namespace weir::cli {
namespace {

Result<> list_site_rules(Call& call) {
  const Json answer = TRY(call.get("/api/v1/site-rules"));
  return call.table(answer, answer.at("rules"),
                    {{"ID", "id"}, {"NAME", "name"}, {"ENABLED", "enabled"}, {"HOSTS", "rule/match/hosts"}},
                    "No site rules yet. Add one with \"weir site-rule save FILE\".");
}

Result<> save_site_rule(Call& call) {
  const Json body = TRY(call.body({{"rule", TRY(json_file(call))}, {"enabled", true}}));
  const std::string id = text_at(body, "rule/id");
  const bool exists = call.pick(TRY(call.get("/api/v1/site-rules")).at("rules"), id, "site-rule", {"id"}).has_value();
  const auto saved = exists ? call.send("PUT", "/api/v1/site-rules/" + percent_encode(id), body)
                            : call.send("POST", "/api/v1/site-rules", body);
  return call.done(TRY(saved), "Saved site rule " + id);
}

Result<> remove_site_rule(Call& call) {
  TRY(call.confirm(fmt::format("Remove site rule {}?", call.text("ID"))));
  return call.done(TRY(call.send("DELETE", "/api/v1/site-rules/" + percent_encode(call.text("ID")))),
                   "Removed site rule " + call.text("ID"));
}

}  // namespace

Commands site_rule_commands() {
  using enum Value;
  const Options file{{"FILE", path, "A JSON file"}};
  return {{"site-rule", "Say how a site's release pages lead to downloads"},
          {"site-rule list", "List the site rules", list_site_rules, remote_options(), "weir site-rule list"},
          {"site-rule save", "Add or replace a site rule", save_site_rule,
           file + Options{{"--enabled", flag, "Whether it is used (default: yes)", "/enabled"}} + remote_options(),
           "weir site-rule save example-site.json"},
          {"site-rule remove", "Remove a site rule", remove_site_rule,
           Options{{"ID", text, "Its id"}} + confirm_options(), "weir site-rule remove example-site"}};
}

}  // namespace weir::cli
