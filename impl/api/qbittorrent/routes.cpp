#include "api/qbittorrent/routes.hpp"

#include "api/qbittorrent/dialect.hpp"
#include "base/secret.hpp"

namespace weir::api::qbittorrent {
namespace {

// Clients pick their dialect by these. They name the release whose login, add and rule documents Weir speaks.
constexpr auto imitated_version = "v4.6.7";
constexpr auto imitated_api_version = "2.9.3";

http::Response log_in(http::Auth& auth, const http::Request& request) {
  const auto form = http::read_form(request).value_or(http::Form{});
  const auto login = auth.log_in(request.peer, form.get("password").value_or(""));
  if (login == http::Auth::Login::locked_out) {
    return text_response("This address is locked out for 15 minutes after too many failed logins.", 403);
  }
  if (login == http::Auth::Login::wrong_password) return text_response("Fails.");
  http::Response response = text_response("Ok.");
  response.headers.emplace_back("Set-Cookie", auth.open_session());
  return response;
}

http::Response log_out(http::Auth& auth, const http::Request& request) {
  http::Response response = text_response("");
  response.headers.emplace_back("Set-Cookie", auth.close_session(request));
  return response;
}

std::string default_save_path(Pipeline& pipeline) { return pipeline.outbox.destinations().all().front().root; }

Reply preferences(Pipeline& pipeline, const http::Form& /*form*/) {
  return json_response({{"save_path", default_save_path(pipeline)},
                        {"dht", true},
                        {"queueing_enabled", true},
                        {"max_ratio_enabled", false},
                        {"max_ratio", -1},
                        {"max_ratio_act", 0},
                        {"max_seeding_time_enabled", false},
                        {"max_seeding_time", -1}});
}

std::vector<Action> app_actions() {
  return {
      {"*", "app/preferences", preferences},
      {"POST", "app/setPreferences", [](Pipeline&, const http::Form& form) { return done(required(form, "json")); }},
      {"*", "app/defaultSavePath",
       [](Pipeline& pipeline, const http::Form&) -> Reply { return text_response(default_save_path(pipeline)); }},
      {"*", "app/buildInfo", [](Pipeline&, const http::Form&) -> Reply {
         return json_response({{"weir", WEIR_VERSION},
                               {"bitness", sizeof(void*) * 8},
                               {"qt", ""},
                               {"libtorrent", ""},
                               {"boost", ""},
                               {"openssl", ""},
                               {"zlib", ""}});
       }}};
}

http::Response run_action(Pipeline& pipeline, const Action& action, const http::Request& request) {
  Reply reply = http::read_form(request).and_then([&](const http::Form& form) { return action.run(pipeline, form); });
  if (reply) return *std::move(reply);
  const Errc code = reply.error().code;
  return text_response(one_line(mask(reply.error().message)), code == Errc::invalid   ? 400
                                                              : code == Errc::storage ? 500
                                                                                      : 409);
}

}  // namespace

void add_routes(http::Router& router, http::Auth& auth, Pipeline& pipeline) {
  const auto guard = [&auth](std::optional<http::Response> then = std::nullopt) {
    return [&auth, then = std::move(then)](const http::Request& request) {
      return auth.check(request) == http::Auth::Access::granted ? then : text_response("Forbidden.", 403);
    };
  };
  router.add({"POST", "/api/v2/auth/login", [&auth](const http::Request& request) { return log_in(auth, request); }});
  router.add({"POST", "/api/v2/auth/logout", [&auth](const http::Request& request) { return log_out(auth, request); }});
  router.add({"*", "/api/v2/app/version", {}, guard(text_response(imitated_version))});
  router.add({"*", "/api/v2/app/webapiVersion", {}, guard(text_response(imitated_api_version))});
  for (const auto& actions : {app_actions(), rss_actions(), torrent_actions()}) {
    for (const Action& action : actions) {
      const auto run = [&pipeline, action](const http::Request& request) {
        return run_action(pipeline, action, request);
      };
      router.add({action.method, std::string("/api/v2/") + action.name, run, guard(), guard()});
    }
  }
}

}  // namespace weir::api::qbittorrent
