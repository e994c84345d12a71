#include "base/url.hpp"
#include "cli/lookups.hpp"

namespace weir::cli {
namespace {

std::string feed_route(const Json& feed, const char* rest = "") {
  return "/api/rss/feeds/" + text_at(feed, "id") + rest;
}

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

// The feed once the fetch that is running, or due, is over; or as it is after a minute.
Result<Json> await_fetch(Call& call, Json feed) {
  const Spinner spinner("Fetching " + text_at(feed, "path"));
  const auto is_over = [&] { return !feed.value("loading", false) && time_at(feed, "last_refresh"); };
  for (int turn = 0; turn < 600 && !is_over(); ++turn) {
    std::this_thread::sleep_for(100ms);
    feed = TRY(find_feed(call, text_at(feed, "id")));
  }
  return feed;
}

std::string fetch_outcome(const Json& feed) {
  if (!text_at(feed, "last_error").empty() || !time_at(feed, "last_refresh")) return feed_state(feed).text;
  return fmt::format("{}, {} unread", counted(number_at(feed, "articles"), "article"), number_at(feed, "unread"));
}

Result<> add_feed(Call& call) {
  Json feed = TRY(call.send("POST", "/api/rss/feeds", TRY(call.body())));
  if (!call.has("--no-wait") && TRY(call.get("/api/rss")).value("enabled", true)) feed = TRY(await_fetch(call, feed));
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
  Json feeds = TRY(find_feeds(call, call.list("FEED")));
  if (!call.has("FEED")) TRY(call.send("POST", "/api/rss/refresh"));
  std::int64_t failed = 0;
  for (Json& feed : feeds) {
    call.waiting_for = "Fetching " + text_at(feed, "path");
    feed =
        TRY(call.has("FEED") ? call.send("POST", feed_route(feed, "/refresh")) : find_feed(call, text_at(feed, "id")));
    if (feed.value("loading", false)) feed = TRY(await_fetch(call, feed));
    const bool is_good = text_at(feed, "last_error").empty();
    failed += is_good ? 0 : 1;
    call.say(text_at(feed, "path") + ": " + fetch_outcome(feed), is_good ? Style::plain : Style::red);
  }
  TRY(call.done(feeds, feeds.empty() ? "No feeds yet." : ""));
  if (failed > 0) return fail(Errc::failed, "{} could not be fetched", counted(failed, "feed"));
  return {};
}

// Newest first.
Result<Json> articles_of(Call& call, const Json& feeds) {
  Json all = Json::array();
  for (const Json& feed : feeds) {
    for (Json& article : TRY(call.get(feed_route(feed, call.has("--unread") ? "/articles?unread=1" : "/articles")))) {
      all.push_back(with_article_id(std::move(article), feed));
    }
  }
  auto& list = all.get_ref<Json::array_t&>();
  std::stable_sort(list.begin(), list.end(), [](const Json& a, const Json& b) { return b.at("date") < a.at("date"); });
  return all;
}

Result<> list_articles(Call& call) {
  const Json feeds = TRY(find_feeds(call, call.list("FEED")));
  Json articles = TRY(articles_of(call, feeds));
  std::erase_if(articles.get_ref<Json::array_t&>(), [&](const Json& article) {
    return fold_case(text_at(article, "title")).find(fold_case(call.text("--grep"))) == std::string::npos;
  });
  const auto hidden = TRY(keep_first(call, articles));
  TRY(call.table(articles, articles, article_columns(feeds.size() > 1), "No articles."));
  if (hidden > 0) call.say(fmt::format("{} more; --limit 0 shows all", hidden), Style::dim);
  return {};
}

Result<Json> find_articles(Call& call) {
  const Json all = TRY(articles_of(call, TRY(find_feeds(call, call.list("--feed")))));
  Json found = Json::array();
  for (const auto& wanted : call.list("ARTICLE")) {
    found.push_back(TRY(call.pick(all, wanted, "article", {"id", "guid", "title"})));
  }
  return found;
}

Result<> show_article(Call& call) {
  return call.details(TRY(find_articles(call)).at(0), {{"Title", "title"},
                                                       {"Id", "id"},
                                                       {"Feed", "feed"},
                                                       {"Date", "date", Form::when},
                                                       {"Size", "size", Form::size},
                                                       {"State", article_state},
                                                       {"Download", "torrent_url"},
                                                       {"Page", "link"},
                                                       {"Guid", "guid"},
                                                       {"Author", "author"},
                                                       {"Category", "category"},
                                                       {"Description", "description"}});
}

Result<> mark_read(Call& call) {
  if (!call.has("ARTICLE") && !call.has("--all")) return call.stop(Exit::usage, "name the articles, or add --all");
  const Json targets = TRY(call.has("ARTICLE") ? find_articles(call) : find_feeds(call, call.list("--feed")));
  std::int64_t unread = 0;
  for (const Json& feed : targets) unread += number_at(feed, "unread");
  if (unread > 0) {
    TRY(call.confirm(fmt::format("Mark {} read, so that no rule takes them?", counted(unread, "article"))));
  }
  std::int64_t marked = 0;
  for (const Json& target : targets) {
    const auto route = "/api/rss/feeds/" + text_at(target, call.has("ARTICLE") ? "feed_id" : "id") + "/read";
    marked += number_at(TRY(call.send("POST", route, {{"guid", target.value("guid", Json())}})), "marked");
  }
  return call.done({{"marked", marked}}, fmt::format("Marked {} read", counted(marked, "article")));
}

Result<> download_articles(Call& call) {
  Json results = Json::array();
  for (const Json& article : TRY(find_articles(call))) {
    call.waiting_for = "Downloading " + text_at(article, "title");
    const Json body = TRY(call.body({{"guid", article.at("guid")}}));
    results.push_back(TRY(call.send("POST", "/api/rss/feeds/" + text_at(article, "feed_id") + "/download", body)));
    call.say((results.back().value("already", false) ? "Already in the client: " : "Added: ") +
             text_at(article, "title"));
  }
  return call.done(results, "");
}

Result<> list_categories(Call& call) {
  const Json categories = TRY(call.get("/api/categories"));
  return call.table(categories, categories, {{"CATEGORY", "name"}, {"ENGINE", "mode"}, {"SAVE PATH", "save_path"}},
                    "No categories yet. Add one with \"weir category add NAME --save-path DIR\".");
}

Result<> add_category(Call& call) {
  return call.done(TRY(call.send("POST", "/api/categories", TRY(call.body()))), "Added category " + call.text("NAME"));
}

Result<> edit_category(Call& call) {
  const auto name = text_at(TRY(find_category(call, call.text("CATEGORY"))), "name");
  const Json saved = TRY(call.send("PUT", "/api/categories/" + percent_encode(name), TRY(call.body())));
  return call.done(saved, "Saved category " + text_at(saved, "name"));
}

Result<> remove_category(Call& call) {
  const auto name = text_at(TRY(find_category(call, call.text("CATEGORY"))), "name");
  const Json rules = TRY(call.get("/api/rss/rules"));
  const auto users = std::count_if(rules.begin(), rules.end(),
                                   [&](const Json& rule) { return text_at(rule, "assignedCategory") == name; });
  TRY(call.confirm(fmt::format("Remove category {}, which is named by {}?", name, counted(users, "rule"))));
  return call.done(TRY(call.send("DELETE", "/api/categories/" + percent_encode(name))), "Removed category " + name);
}

}  // namespace

Commands feed_commands() {
  using enum Value;
  const Option feed{"FEED", text, "Its id or name"};
  const Option in_feed{"--feed", list, "Look only in this feed"};
  const Option category{"CATEGORY", text, "Its name"};
  const Options feed_fields = Options{{"--name", text, "Its name, or Folder\\Name (default: the host)", "/path"},
                                      {"--every", span, "How often it is fetched; at least 5m", "/refresh_secs"}} +
                              remote_options();
  const Options category_fields =
      Options{{"--save-path", path, "Where its downloads go", "/save_path"},
              {"--engine", text, "Whose clients and way out it uses", "/mode", "race|hoard"}} +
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
       Options{feed} + confirm_options(), "weir feed remove 3 --yes"},
      {"article", "Look at what the feeds hold, and download by hand"},
      {"article list", "List articles, the newest first", list_articles,
       Options{{"[FEED...]", list, "Ids or names (default: all)"},
               {"--unread", flag, "Only the unread ones"},
               {"--grep", text, "Only titles that hold this"},
               limit_option} +
           remote_options(),
       "weir article list Tracker --unread --grep lantern"},
      {"article show", "Show one article", show_article,
       Options{{"ARTICLE", text, "Its id, guid or title"}, in_feed} + remote_options(), "weir article show 3f9a1c27"},
      {"article read", "Mark articles read, so that no rule takes them", mark_read,
       Options{{"[ARTICLE...]", list, "Ids, guids or titles"}, {"--all", flag, "Every article"}, in_feed} +
           confirm_options(),
       "weir article read --all --feed Tracker"},
      {"article download", "Download articles now, even if they were taken before", download_articles,
       Options{{"ARTICLE...", list, "Ids, guids or titles"},
               in_feed,
               {"--category", text, "Its category", "/category"},
               {"--save-path", path, "Where it goes", "/save_path"},
               {"--paused", flag, "Add it paused", "/paused"}} +
           remote_options(),
       "weir article download 3f9a1c27 --category tv"},
      {"category", "Say where downloads go"},
      {"category list", "List the categories", list_categories, remote_options(), "weir category list"},
      {"category add", "Add a category", add_category, Options{{"NAME", text, "Its name", "/name"}} + category_fields,
       "weir category add tv --save-path /srv/tv"},
      {"category edit", "Change or rename a category", edit_category,
       Options{category, {"--name", text, "A new name; rules follow it", "/name"}} + category_fields,
       "weir category edit tv --engine hoard"},
      {"category remove", "Remove a category", remove_category, Options{category} + confirm_options(),
       "weir category remove tv"}};
}

}  // namespace weir::cli
