#include "cli/lookups.hpp"

namespace weir::cli {
namespace {

Result<> list_keys(Call& call) {
  const Json keys = TRY(call.get("/api/v1/keys"));
  return call.table(keys, keys, {{"ID", "id"}, {"KEY", "name"}, {"SCOPES", "scopes"}},
                    "There is only the admin key. Make another with \"weir key add NAME --scope read\".");
}

Result<> add_key(Call& call) {
  Strings scopes = split_list(call.has("--scope") ? join(call.list("--scope"), ",") : "read", ",");
  for (std::string& scope : scopes) scope.insert(0, scope.starts_with("api:") ? "" : "api:");
  const Json key = TRY(call.send("POST", "/api/v1/keys", {{"name", call.text("NAME")}, {"scopes", scopes}}));
  if (!call.has("--json")) {
    fmt::print(stderr, "The key has {}. It is shown only this once:\n", one_line(text_at(key, "scopes")));
  }
  return call.done(key, text_at(key, "token"));
}

Result<> remove_key(Call& call) {
  const Json key = TRY(call.pick(TRY(call.get("/api/v1/keys")), call.text("KEY"), "key", {"id", "name"}));
  TRY(call.confirm(fmt::format("Revoke key {}?", text_at(key, "name"))));
  TRY(call.send("DELETE", "/api/v1/keys/" + text_at(key, "id")));
  return call.done({{"removed", key.at("id")}}, "Revoked key " + text_at(key, "name"));
}

}  // namespace

Commands key_commands() {
  using enum Value;
  return {{"key", "Make and revoke API keys that have fewer rights"},
          {"key list", "List the keys", list_keys, remote_options(), "weir key list"},
          {"key add", "Make a key, and print it once", add_key,
           Options{{"NAME", text, "What it is for"},
                   {"--scope", list, "read (the default), intake, queue, config, secrets, admin, metrics or *"}} +
               remote_options(),
           "weir key add assistant --scope config --scope queue"},
          {"key remove", "Revoke a key", remove_key, Options{{"KEY", text, "Its id or name"}} + confirm_options(),
           "weir key remove assistant"}};
}

}  // namespace weir::cli
