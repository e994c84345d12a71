#include "cli/lookups.hpp"

#include "base/json_reader.hpp"
#include "runtime/files.hpp"

namespace weir::cli {

Result<Json> find_feed(Call& call, const std::string& wanted) { return TRY(find_feeds(call, {wanted})).at(0); }

Result<Json> find_feeds(Call& call, const Strings& wanted) {
  Json all = TRY(call.get("/api/rss/feeds"));
  if (wanted.empty()) return all;
  Json found = Json::array();
  for (const auto& one : wanted) found.push_back(TRY(call.pick(all, one, "feed", {"id", "path", "name", "url"})));
  return found;
}

std::string feed_route(const Json& feed, const char* rest) { return "/api/rss/feeds/" + text_at(feed, "id") + rest; }

Result<Json> find_rule(Call& call, const std::string& wanted) {
  return call.pick(TRY(call.get("/api/rss/rules")), wanted, "rule", {"name"});
}

Result<Json> find_category(Call& call, const std::string& wanted) {
  return call.pick(TRY(call.get("/api/categories")), wanted, "category", {"name"});
}

Result<Json> find_indexer(Call& call, const std::string& wanted) {
  return call.pick(TRY(call.get("/api/v1/indexers")), wanted, "indexer", {"name", "id"});
}

Result<Json> json_file(Call& call) {
  const std::string file = call.text("FILE");
  Json json = TRY(parse_json(decode_text_file(TRY(read_file(file == "-" ? "/dev/stdin" : file, 16 << 20))), file));
  if (!json.is_object()) return fail(Errc::invalid, "{} is not a JSON object", file);
  return json;
}

Cell article_state(const Json& article) {
  const std::string outcome = text_at(article, "taken/outcome");
  if (outcome.empty()) return article.value("read", false) ? Cell{"read", Style::dim} : Cell{"new"};
  return {fmt::format("{}: {}", text_at(article, "taken/rule"), outcome),
          outcome.starts_with("refused") ? Style::red : Style::green};
}

Columns article_columns(bool with_feed) {
  Columns columns{{"ID", "id"},
                  {"DATE", "date", Form::when},
                  {"SIZE", "size", Form::size},
                  {"STATE", article_state},
                  {"TITLE", "title"}};
  if (with_feed) columns.insert(columns.begin() + 1, {"FEED", "feed"});
  return columns;
}

Result<std::int64_t> shown_at_most(Call& call) {
  const auto limit = TRY(call.number("--limit", call.has("--json") ? 0 : 50));
  return limit > 0 ? limit : INT32_MAX;
}

void say_how_many_more(const Call& call, std::int64_t total, const Json& shown) {
  if (total > std::ssize(shown))
    call.say(fmt::format("{} more; --limit 0 shows all", total - std::ssize(shown)), Style::dim);
}

Result<std::int64_t> keep_first(Call& call, Json& list) {
  const auto limit = TRY(shown_at_most(call));
  const auto extra = std::ssize(list) - limit;
  if (extra <= 0) return 0;
  list.erase(list.begin() + limit, list.end());
  return extra;
}

}  // namespace weir::cli
