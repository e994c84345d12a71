#include "base/url.hpp"
#include "cli/lookups.hpp"

namespace weir::cli {
namespace {

// A page of the articles in these feeds, or with none named in all.
Result<Json> search_articles(Call& call, const Strings& feeds, Fields query) {
  Strings ids;
  if (!feeds.empty()) {
    for (const Json& feed : TRY(find_feeds(call, feeds))) ids.push_back(text_at(feed, "id"));
  }
  query.emplace_back("feeds", join(ids, ","));
  return call.get("/api/rss/articles?" + encode_query(query));
}

Result<> list_articles(Call& call) {
  const auto limit = TRY(shown_at_most(call));
  const Fields query{{"q", call.text("--grep")}, {"unread", call.text("--unread")}, {"limit", std::to_string(limit)}};
  const Json page = TRY(search_articles(call, call.list("FEED"), query));
  const Json& articles = page.at("items");
  TRY(call.table(articles, articles, article_columns(call.list("FEED").size() != 1), "No articles."));
  say_how_many_more(call, number_at(page, "total"), articles);
  return {};
}

Result<Json> find_articles(Call& call) {
  Json found = Json::array();
  for (const auto& wanted : call.list("ARTICLE")) {
    const Json page = TRY(search_articles(call, call.list("--feed"), {{"named", wanted}}));
    found.push_back(TRY(call.pick(page.at("items"), wanted, "article", {"id", "guid", "title"})));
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

}  // namespace

Commands article_commands() {
  using enum Value;
  const Option in_feed{"--feed", list, "Look only in this feed"};
  return {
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
       "weir article download 3f9a1c27 --category tv"}};
}

}  // namespace weir::cli
