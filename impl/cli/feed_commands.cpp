#include "cli/lookups.hpp"

namespace weir::cli {
namespace {

Cell feed_state(const Json& feed) {
  if (feed.value("loading", false)) return {"fetching", Style::yellow};
  if (!text_at(feed, "blocked").empty()) return {"blocked: " + text_at(feed, "blocked"), Style::red};
  if (!text_at(feed, "last_error").empty()) return {text_at(feed, "last_error"), Style::red};
  return time_at(feed, "last_refresh") ? Cell{"ok", Style::green} : Cell{"not fetched yet", Style::dim};
}

Result<> list_feeds(Call& call) {
  const Json feeds = TRY(call.get("/api/rss/feeds"));
  Columns columns{{"ID", "id"},
                  {"FEED", "path"},
                  {"ARTICLES", "articles"},
                  {"UNREAD", "unread"},
                  {"FETCHED", "last_refresh", Form::when},
                  {"NEXT", "next_refresh", Form::when},
                  {"STATE", feed_state}};
  if (call.has("--show-urls")) columns.emplace_back("URL", "url");
  return call.table(feeds, feeds, columns, "No feeds yet. Add one with \"weir feed add URL\".");
}

Result<> show_feed(Call& call) {
  return call.details(TRY(find_feed(call, call.text("FEED"))), {{"Feed", "path"},
                                                                {"Id", "id"},
                                                                {"Title", "title"},
                                                                {"URL", "url"},
                                                                {"State", feed_state},
                                                                {"Articles", "articles"},
                                                                {"Unread", "unread"},
                                                                {"Every", "refresh_secs", Form::span},
                                                                {"Fetched", "last_refresh", Form::when},
                                                                {"Next", "next_refresh", Form::when},
                                                                {"Engine", "engine"},
                                                                {"Way out", "via"}});
}

// The feeds once the fetches that are running, or due, are over; or as they are when none has ended for a minute.
Result<Json> await_fetches(Call& call, Json feeds) {
  const Spinner spinner("Fetching " +
                        (feeds.size() == 1 ? text_at(feeds[0], "path") : counted(std::ssize(feeds), "feed")));
  const auto count_open = [&] {
    return std::ranges::count_if(
        feeds, [](const Json& feed) { return feed.value("loading", false) || !time_at(feed, "last_refresh"); });
  };
  for (Millis waited{}, last_end{}; count_open() > 0 && waited - last_end < 1min; waited += pause_after(waited)) {
    std::this_thread::sleep_for(pause_after(waited));
    const auto open_before = count_open();
    std::map<std::int64_t, Json> current;
    for (Json& feed : TRY(find_feeds(call, {}))) current[number_at(feed, "id")].swap(feed);
    std::erase_if(feeds.get_ref<Json::array_t&>(),
                  [&](const Json& feed) { return !current.contains(number_at(feed, "id")); });
    for (Json& feed : feeds) feed = current.at(number_at(feed, "id"));
    if (count_open() < open_before) last_end = waited;
  }
  if (feeds.empty()) return call.stop(Exit::not_found, "the feed was removed meanwhile");
  return feeds;
}

std::string fetch_outcome(const Json& feed) {
  if (!text_at(feed, "last_error").empty() || !time_at(feed, "last_refresh")) return feed_state(feed).text;
  return fmt::format("{}, {} unread", counted(number_at(feed, "articles"), "article"), number_at(feed, "unread"));
}

Result<> add_feed(Call& call) {
  Json feed = TRY(call.send("POST", "/api/rss/feeds", TRY(call.body())));
  if (!call.has("--no-wait") && TRY(call.get("/api/v1/status")).value("rss_enabled", true)) {
    feed = TRY(await_fetches(call, Json::array({feed}))).at(0);
  }
  TRY(call.done(
      feed, fmt::format("Added feed {}, {}: {}", number_at(feed, "id"), text_at(feed, "path"), fetch_outcome(feed))));
  call.say(text_at(feed, "last_error").empty()
               ? fmt::format("Next: weir rule add NAME --feed {} --contains WORDS", number_at(feed, "id"))
               : fmt::format("It will be tried again. To mend the address: weir feed edit {} --url URL",
                             number_at(feed, "id")),
           Style::dim);
  return {};
}

Result<> edit_feed(Call& call) {
  const Json feed = TRY(call.send("PATCH", feed_route(TRY(find_feed(call, call.text("FEED")))), TRY(call.body())));
  return call.done(feed, fmt::format("Saved feed {}, fetched every {}", text_at(feed, "path"),
                                     show_span(Seconds(number_at(feed, "refresh_secs")))));
}

Result<> remove_feed(Call& call) {
  const Json feed = TRY(find_feed(call, call.text("FEED")));
  TRY(call.confirm(fmt::format("Remove feed {} and its {}?", text_at(feed, "path"),
                               counted(number_at(feed, "articles"), "article"))));
  return call.done(TRY(call.send("DELETE", feed_route(feed))), "Removed feed " + text_at(feed, "path"));
}

Result<> refresh_feeds(Call& call) {
  if (!call.has("FEED")) TRY(call.send("POST", "/api/rss/refresh"));
  Json feeds = TRY(find_feeds(call, call.list("FEED")));
  for (std::size_t at = 0; call.has("FEED") && at < feeds.size(); ++at) {
    call.waiting_for = "Fetching " + text_at(feeds[at], "path");
    feeds[at] = TRY(call.send("POST", feed_route(feeds[at], "/refresh")));
  }
  if (std::ranges::any_of(feeds, [](const Json& feed) { return feed.value("loading", false); })) {
    feeds = TRY(await_fetches(call, feeds));
  }
  std::int64_t failed = 0;
  for (const Json& feed : feeds) {
    const bool is_good = text_at(feed, "last_error").empty();
    failed += is_good ? 0 : 1;
    call.say(text_at(feed, "path") + ": " + fetch_outcome(feed), is_good ? Style::plain : Style::red);
  }
  TRY(call.done(feeds, feeds.empty() ? "No feeds yet." : ""));
  if (failed > 0) return fail(Errc::failed, "{} could not be fetched", counted(failed, "feed"));
  return {};
}

}  // namespace

Commands feed_commands() {
  using enum Value;
  const Option feed{"FEED", text, "Its id or name"};
  const Options feed_fields = Options{{"--name", text, "Its name, or Folder\\Name (default: the host)", "/path"},
                                      {"--every", span, "How often it is fetched; at least 5m", "/refresh_secs"}} +
                              remote_options();
  return {
      {"feed", "Add and refresh the feeds that rules watch"},
      {"feed list", "List the feeds and their state", list_feeds, remote_options(), "weir feed list"},
      {"feed add", "Add a feed and fetch it", add_feed,
       Options{{"URL", text, "An RSS or Atom address", "/url"},
               {"--no-wait", flag, "Do not wait for the first fetch"}} +
           feed_fields,
       "weir feed add 'https://tracker.example.org/rss?passkey=KEY' --name 'TV\\Tracker' --every 15m"},
      {"feed show", "Show one feed", show_feed, Options{feed} + remote_options(), "weir feed show Tracker --show-urls"},
      {"feed edit", "Rename or move a feed, or change its address or interval", edit_feed,
       Options{feed, {"--url", text, "A new address; rules follow it", "/url"}} + feed_fields,
       "weir feed edit Tracker --every 1h"},
      {"feed refresh", "Fetch feeds now, and run the rules", refresh_feeds,
       Options{{"[FEED...]", list, "Ids or names (default: all)"}} + remote_options(), "weir feed refresh Tracker"},
      {"feed remove", "Remove a feed; what it delivered stays remembered", remove_feed,
       Options{feed} + confirm_options(), "weir feed remove 3 --yes"}};
}

}  // namespace weir::cli
