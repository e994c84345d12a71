#include <deque>

#include "api/qbittorrent/dialect.hpp"
#include "polling/feeds.hpp"
#include "polling/rules.hpp"

namespace weir::api::qbittorrent {
namespace {

using http::Form;
using store::Sql;

// Here 0 means the default.
Result<std::optional<Seconds>> interval_of(Pipeline& pipeline, const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  const auto seconds = parse_number(*text).value_or(-1);
  if (seconds < 0) return fail(Errc::invalid, "refreshInterval must be a number of seconds, 0 or more");
  return seconds == 0 ? pipeline.context.settings.rss.refresh : Seconds(seconds);
}

Reply add_folder(Pipeline& pipeline, const Form& form) {
  return done(polling::add_folder(pipeline, TRY(required(form, "path"))));
}

Reply add_feed(Pipeline& pipeline, const Form& form) {
  const auto url = TRY(required(form, "url"));
  const auto interval = TRY(interval_of(pipeline, form.get("refreshInterval")));
  return done(polling::add_feed(pipeline, {form.get("path"), url, interval}));
}

Reply set_feed_url(Pipeline& pipeline, const Form& form) {
  const auto path = TRY(required(form, "path"));
  const auto url = TRY(required(form, "url"));
  return done(polling::edit_feed(pipeline, path, {.url = url}));
}

Reply set_feed_interval(Pipeline& pipeline, const Form& form) {
  const auto path = TRY(required(form, "path"));
  const auto interval = TRY(interval_of(pipeline, TRY(required(form, "refreshInterval"))));
  return done(polling::edit_feed(pipeline, path, {.interval = interval}));
}

Reply remove_item(Pipeline& pipeline, const Form& form) {
  return done(polling::remove_item(pipeline, TRY(required(form, "path"))));
}

Reply move_item(Pipeline& pipeline, const Form& form) {
  const auto from = TRY(required(form, "itemPath"));
  return done(polling::move_item(pipeline, from, TRY(required(form, "destPath"))));
}

Reply refresh_item(Pipeline& pipeline, const Form& form) {
  return done(polling::refresh_in_background(pipeline, TRY(required(form, "itemPath"))));
}

Reply mark_as_read(Pipeline& pipeline, const Form& form) {
  const auto path = TRY(required(form, "itemPath"));
  return done(pipeline.context.db.write([&](Sql& sql) -> Result<> {
    for (const auto& feed : TRY(polling::feeds_at(sql, path))) polling::mark_read(sql, feed, form.get("articleId"));
    return {};
  }));
}

// An item's text is valid UTF-8, and most of it has nothing to escape.
void write_member(std::string& out, std::string_view opening, const std::string& text) {
  bool is_plain = true;
  for (const char c : text) is_plain &= (c != '"') & (c != '\\') & (static_cast<unsigned char>(c) >= ' ');
  out += opening;
  is_plain ? out.append(1, '"').append(text).append(1, '"') : out.append(dump(text));
}

void write_article(std::string& out, const store::Item& item) {
  const feed::Item& entry = item.entry;
  write_member(out, R"({"id":)", entry.guid);
  write_member(out, R"(,"date":)", format_rfc2822(item.date));
  write_member(out, R"(,"title":)", entry.title);
  write_member(out, R"(,"author":)", entry.author);
  write_member(out, R"(,"category":)", entry.category);
  write_member(out, R"(,"description":)", entry.description);
  write_member(out, R"(,"torrentURL":)", entry.download_url);
  write_member(out, R"(,"link":)", entry.link);
  out += item.read ? R"(,"isRead":true})" : R"(,"isRead":false})";
}

// The tree can hold millions of articles, so it is written as text, a few feeds at a time.
class TreeWriter {
 public:
  TreeWriter(Sql& sql, bool with_data, std::set<store::Id> loading)
      : with_data_(with_data), loading_(std::move(loading)) {
    for (auto& path : store::all_folders(sql)) folders_[parent_of(path)].push_back(std::move(path));
    for (auto& feed : store::all_sources(sql)) feeds_[parent_of(feed.path)].push_back(std::move(feed));
    outline_folder("");
  }

  bool is_done() const { return parts_.empty(); }

  std::string next_piece(Sql& sql) {
    constexpr std::size_t piece_bytes = 256 << 10;
    std::string out;
    out.reserve(2 * piece_bytes);
    for (; !parts_.empty() && out.size() < piece_bytes; parts_.pop_front()) {
      out += parts_.front().text;
      if (!parts_.front().articles_of) continue;
      store::visit_items_of(sql, *parts_.front().articles_of, [&](const store::Item& item) {
        if (out.back() != '[') out += ',';
        write_article(out, item);
      });
    }
    return out;
  }

 private:
  struct Part {
    std::string text;
    std::optional<store::Id> articles_of;  // they follow the text
  };

  std::string& text() { return parts_.back().text; }

  void outline_folder(const std::string& path) {
    text() += '{';
    const auto start_child = [&](const std::string& child) {
      text() += (text().back() == '{' ? "" : ",") + dump(child.substr(child.rfind('\\') + 1)) + ':';
    };
    for (const auto& folder : folders_[path]) {
      start_child(folder);
      outline_folder(folder);
    }
    for (const auto& feed : feeds_[path]) {
      start_child(feed.path);
      text() += dump(feed_json(feed));
      if (!with_data_) continue;
      text().back() = ',';
      text() += R"("articles":[)";
      parts_.back().articles_of = feed.id;
      parts_.push_back({"]}"});
    }
    text() += '}';
  }

  static std::string parent_of(const std::string& path) {
    const auto separator = path.rfind('\\');
    return separator == std::string::npos ? "" : path.substr(0, separator);
  }

  Json feed_json(const store::Source& feed) {
    Json json{{"uid", feed.uid}, {"url", feed.url}};
    if (!with_data_) return json;
    json.update({{"title", feed.title},
                 {"lastBuildDate", feed.last_poll ? format_rfc2822(*feed.last_poll) : ""},
                 {"isLoading", loading_.contains(feed.id)},
                 {"hasError", !feed.last_error.empty()},
                 {"refreshInterval", feed.interval.count()}});
    return json;
  }

  bool with_data_;
  std::set<store::Id> loading_;
  std::map<std::string, Strings> folders_;  // both by their parent
  std::map<std::string, std::vector<store::Source>> feeds_;
  std::deque<Part> parts_{Part()};
};

Reply list_items(Pipeline& pipeline, const Form& form) {
  const auto loading = pipeline.scheduler.loading();
  store::Database& db = pipeline.context.db;
  std::shared_ptr<TreeWriter> tree;
  std::string first = TRY(db.read([&](Sql& sql) {
    tree = std::make_shared<TreeWriter>(sql, flag(form, "withData") == true, loading);
    return tree->next_piece(sql);
  }));
  auto response = http::respond(200, "application/json", std::move(first));
  if (!tree->is_done()) {
    response.next_piece = [&db, tree] { return db.read([&](Sql& sql) { return tree->next_piece(sql); }); };
  }
  return response;
}

Reply set_rule(Pipeline& pipeline, const Form& form) {
  const auto name = TRY(required(form, "ruleName"));
  return done(polling::save_rule(pipeline, name, TRY(parse_json(TRY(required(form, "ruleDef")), "ruleDef"))));
}

Reply rename_rule(Pipeline& pipeline, const Form& form) {
  const auto name = TRY(required(form, "ruleName"));
  return done(polling::rename_rule(pipeline, name, TRY(required(form, "newRuleName"))));
}

Reply remove_rule(Pipeline& pipeline, const Form& form) {
  return done(polling::remove_rule(pipeline, TRY(required(form, "ruleName"))));
}

Reply list_rules(Pipeline& pipeline, const Form& /*form*/) {
  Json rules = Json::object();
  for (const auto& document : TRY(pipeline.context.db.read(polling::list_rules))) {
    rules[document.rule.name] = judge::write_rule(document);
  }
  return json_response(rules);
}

Reply matching_articles(Pipeline& pipeline, const Form& form) {
  const auto name = TRY(required(form, "ruleName"));
  const auto matches = TRY(pipeline.context.db.read([&](Sql& sql) {
    const auto document = polling::find_rule(sql, name);
    return document ? polling::preview_rule(sql, *document) : std::vector<polling::FeedMatches>();
  }));
  Json titles = Json::object();
  for (const auto& [feed, articles] : matches) {
    for (const auto& article : articles) titles[feed.name()].push_back(article.item.entry.title);
  }
  return json_response(titles);
}

}  // namespace

std::vector<Action> rss_actions() {
  return {{"POST", "rss/addFolder", add_folder},
          {"POST", "rss/addFeed", add_feed},
          {"POST", "rss/setFeedURL", set_feed_url},
          {"POST", "rss/setFeedRefreshInterval", set_feed_interval},
          {"POST", "rss/removeItem", remove_item},
          {"POST", "rss/moveItem", move_item},
          {"POST", "rss/refreshItem", refresh_item},
          {"POST", "rss/markAsRead", mark_as_read},
          {"*", "rss/items", list_items},
          {"POST", "rss/setRule", set_rule},
          {"POST", "rss/renameRule", rename_rule},
          {"POST", "rss/removeRule", remove_rule},
          {"*", "rss/rules", list_rules},
          {"*", "rss/matchingArticles", matching_articles}};
}

}  // namespace weir::api::qbittorrent
