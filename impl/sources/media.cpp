#include "net/interface.hpp"
#include "runtime/process.hpp"
#include "sources/kind.hpp"
#include "subscription/tool_output.hpp"

// Channels and playlists, through yt-dlp.
namespace weir::sources {
namespace {

Result<> check_yt_dlp() {
  if (is_on_path("yt-dlp")) return {};
  return fail_as("subscription.media_tool_missing", Errc::invalid,
                 "media subscriptions need yt-dlp, which is not installed");
}

Result<std::string> run_yt_dlp(const Route& route, const Strings& options, const std::string& url, const Path& folder,
                               Millis time_limit, std::stop_token stop) {
  TRY(check_yt_dlp());
  if (!route.interface.empty()) {
    return fail(Errc::conflict, "yt-dlp cannot be held to interface {}; use a category whose engine has a proxy alone",
                route.interface);
  }
  Command command{
      .arguments = {"yt-dlp", "--ignore-config", "--no-cache-dir", "--no-warnings", "--no-color", "--no-playlist"},
      .folder = folder,
      .time_limit = time_limit,
      .most_output_bytes = 16 << 20};
  // Unlike an argument, the environment does not show the proxy's password to other users.
  // To yt-dlp, socks5 leaves names to the proxy, and older versions know no socks5h.
  const std::string proxy = replace_all(route.proxy, "socks5h://", "socks5://");
  if (!proxy.empty()) command.environment = {{"http_proxy", proxy}, {"https_proxy", proxy}, {"all_proxy", proxy}};
  command.arguments.insert(command.arguments.end(), options.begin(), options.end());
  command.arguments.insert(command.arguments.end(), {"--", url});
  return run_command(command, std::move(stop)).map_error([](const Error& error) {
    return Error{error.code, "yt-dlp " + error.message};
  });
}

Result<Candidates> list_channel(Poll& poll) {
  const Route route = TRY(poll.egress.open_route(poll.engine));
  const auto output = TRY(run_yt_dlp(route, {"-J", "--flat-playlist", "--playlist-end", "200"}, poll.subscription.url,
                                     "/", 2min, poll.stop));
  Candidates candidates = TRY(subscription::read_media_listing(output));
  if (candidates.empty()) return fail(Errc::failed, "yt-dlp found nothing at this address");
  poll.source.is_local = net::leads_to_local(route, delivery::host_of(poll.subscription.url));
  return candidates;
}

Result<delivery::Retrieved> download_media(delivery::Retrieval& retrieval) {
  const Route route = TRY(retrieval.egress.open_route(retrieval.engine));
  const auto host = delivery::host_of(retrieval.grab.link);
  if (!retrieval.grab.from_local && std::ranges::count(retrieval.context.settings.allow_private_hosts, host) == 0 &&
      net::leads_to_local(route, host)) {
    return fail(Errc::failed, "{} is a local address, which a public source may not lead to; see allow_private_hosts",
                host);
  }
  const Path staged = TRY(retrieval.begin_staging(""));
  const Path work = staged.string() + ".d";  // it stays after a failure, for yt-dlp to resume from
  TRY(make_folder(work));
  const Strings options{"--no-progress", "--no-simulate",       "--playlist-items", "1",
                        "--print",       "after_move:filepath", "--output",         "media.%(ext)s"};
  const Strings printed = split_list(
      TRY(run_yt_dlp(route, options, retrieval.grab.link, work, 12h, retrieval.transfer.stop.get_token())), "\n");
  const Path made = work / Path(printed.empty() ? "nothing" : printed.back()).filename();
  if (std::rename(made.c_str(), staged.c_str()) != 0) return fail_with_errno("take over", made);
  std::error_code ignored;
  std::filesystem::remove_all(work, ignored);
  return TRY(retrieval.finish_staging(made.extension().string()));
}

}  // namespace

extern const Kind media_kind{.name = "media",
                             .check = [](const delivery::Context&, subscription::Subscription& s,
                                         std::string&) { return check_web_address(s.url).and_then(check_yt_dlp); },
                             .poll = list_channel,
                             .retrieve = download_media};

}  // namespace weir::sources
