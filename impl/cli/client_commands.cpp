#include "base/url.hpp"
#include "cli/lookups.hpp"

namespace weir::cli {
namespace {

Result<> list_clients(Call& call) {
  const Json clients = TRY(call.get("/api/v1/clients"));
  return call.table(clients, clients, {{"CLIENT", "name"}, {"TYPE", "type"}}, "");
}

Result<> test_clients(Call& call) {
  Json clients = TRY(call.get("/api/v1/clients"));
  if (call.has("CLIENT")) clients = Json::array({TRY(call.pick(clients, call.text("CLIENT"), "client", {"name"}))});
  std::int64_t failed = 0;
  for (Json& client : clients) {
    call.waiting_for = "Trying " + text_at(client, "name");
    const auto answer = call.send("POST", "/api/v1/clients/" + percent_encode(text_at(client, "name")) + "/test");
    client.update(answer ? *answer : Json{{"error", answer.error().message}});
    failed += answer ? 0 : 1;
    call.say(fmt::format("{}: {}", text_at(client, "name"),
                         answer ? "ok, " + text_at(client, "version") : answer.error().message),
             answer ? Style::green : Style::red);
  }
  TRY(call.done(clients, ""));
  if (failed > 0) {
    return fail(Errc::failed, "{} failed\nMend [clients.NAME] in weir.toml, and restart the daemon.",
                counted(failed, "client"));
  }
  return {};
}

}  // namespace

Commands client_commands() {
  using enum Value;
  return {{"client", "List and try the download clients of weir.toml"},
          {"client list", "List the clients", list_clients, remote_options(), "weir client list"},
          {"client test", "Have the daemon sign in to clients", test_clients,
           Options{{"[CLIENT]", text, "Its name (default: all)"}} + remote_options(), "weir client test seedbox"}};
}

}  // namespace weir::cli
