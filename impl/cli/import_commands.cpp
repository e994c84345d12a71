#include <set>

#include "base/url.hpp"
#include "cli/lookups.hpp"
#include "cli/qbittorrent_profile.hpp"
#include "imports/rule_changes.hpp"

namespace weir::cli {
namespace {

// What the daemon has under one key. A dry run also works without a daemon.
Result<std::set<std::string>> existing(Call& call, const char* route, const char* key) {
  const auto list = call.get(route);
  if (!list && (!call.has("--dry-run") || call.status() != Exit::no_daemon)) return fail(list.error());
  std::set<std::string> values;
  for (const Json& entry : list.value_or(Json())) values.insert(text_at(entry, key));
  return values;
}

Json report_line(const char* kind, const std::string& name, bool exists, const std::string& detail) {
  return {{"kind", kind},
          {"name", name},
          {"action", exists ? "keep" : "add"},
          {"detail", detail},
          {"changes", Json::array()}};
}

void mark_skipped(Json& line, const std::string& why) { line.update({{"action", "skip"}, {"detail", why}}); }

Result<> import_tree(Call& call, const Profile& profile, Json& report) {
  constexpr std::size_t largest_request = 8 << 20;
  const auto urls = TRY(existing(call, "/api/rss/feeds", "url"));
  for (const auto& folder : profile.tree.folders) report.push_back(report_line("folder", folder, false, ""));
  std::size_t next_line = report.size();
  Json request{{"program", profile.program}, {"folders", profile.tree.folders}, {"info_hashes", profile.info_hashes}};
  const auto send = [&]() -> Result<> {
    if (call.has("--dry-run")) return {};
    const Json answer = TRY(call.send("POST", "/api/v1/import", request));
    for (const Json& feed : answer.at("feeds")) {
      Json& line = report.at(next_line++);
      feed.contains("error") ? mark_skipped(line, text_at(feed, "error")) : line.update({{"name", feed.at("path")}});
    }
    request = {{"program", profile.program}};
    return {};
  };
  std::size_t bytes = 0;
  for (const imports::Feed& feed : profile.tree.feeds) {
    const auto read = std::ranges::count(feed.articles, true, &imports::Article::read);
    const auto articles = feed.articles.empty()
                              ? ""
                              : fmt::format("{}, {} read, from ", counted(std::ssize(feed.articles), "article"), read);
    report.push_back(report_line("feed", feed.path.empty() ? parse_url(feed.url).value_or(Url{}).host : feed.path,
                                 urls.contains(feed.url), articles + feed.url));
    if (!is_http_url(feed.url)) mark_skipped(report.back(), "its address is not http or https");
    bytes += request["feeds"].emplace_back(imports::write_feed(feed)).dump().size();
    if (bytes < largest_request) continue;
    TRY(send());
    bytes = 0;
  }
  return send();
}

// Reports the line, and makes it so unless it is there already.
void import_one(Call& call, Json line, const char* method, const std::string& route, const Json& body, Json& report) {
  if (line.at("action") == "add" && !call.has("--dry-run")) {
    if (const auto saved = call.send(method, route, body); !saved) mark_skipped(line, saved.error().message);
  }
  report.push_back(std::move(line));
}

Result<> import_rules(Call& call, const Profile& profile, Json& report) {
  const auto categories = TRY(existing(call, "/api/categories", "name"));
  for (const auto& [name, path] : profile.categories) {
    import_one(call, report_line("category", name, categories.contains(name), path), "POST", "/api/categories",
               {{"name", name}, {"save_path", path}}, report);
  }
  const auto rules = TRY(existing(call, "/api/rss/rules", "name"));
  for (const auto& [name, document] : profile.rules.items()) {
    auto adopted = imports::adopt_rule(document, profile.tree);
    const bool exists = rules.contains(std::string(trim(name)));
    const auto wants = text_at(adopted.document, "enabled") == "no"
                           ? "switched off"
                           : "wants " + counted(static_cast<std::int64_t>(adopted.unread_wanted), "unread article");
    Json line = report_line("rule", name, exists, exists ? "Weir has a rule of this name" : wants);
    const auto category = find_field(profile.categories, text_at(adopted.document, "assignedCategory"));
    if (!profile.uses_category_paths && !category.value_or("").empty() &&
        text_at(adopted.document, "savePath").empty()) {
      adopted.changes.push_back(fmt::format(
          "downloads go to the category's {}, which qBittorrent used only under automatic management", *category));
    }
    line["changes"] = adopted.changes;
    if (adopted.document.is_null()) mark_skipped(line, "Weir refuses it, and it matched nothing in qBittorrent");
    import_one(call, std::move(line), "PUT", "/api/rss/rules/" + percent_encode(name), adopted.document, report);
  }
  return {};
}

Result<> import_profile(Call& call, const Profile& profile) {
  Json report = Json::array();
  call.waiting_for = "Importing";
  TRY(import_tree(call, profile, report));  // before any rule, which would take what has no read flag yet
  TRY(import_rules(call, profile, report));
  const auto action = [](const Json& line) {
    const std::string word = text_at(line, "action");
    return Cell{word, word == "add" ? Style::green : word == "skip" ? Style::red : Style::dim};
  };
  TRY(call.table({{"dry_run", call.has("--dry-run")}, {"items", report}, {"notes", profile.notes}}, report,
                 {{"ACTION", action}, {"KIND", "kind"}, {"NAME", "name"}, {"DETAIL", "detail"}},
                 "There is nothing to import."));
  std::map<std::string, std::int64_t> added;
  for (const Json& line : report) {
    added[text_at(line, "kind")] += line.at("action") == "add" ? 1 : 0;
    if (line.at("changes").empty()) continue;
    call.say("");
    call.say(fmt::format("Rule {} changes its meaning:", text_at(line, "name")), Style::yellow);
    for (const Json& change : line.at("changes")) call.say("  " + change.get<std::string>());
  }
  call.say("");
  for (const auto& note : profile.notes) call.say(note, Style::yellow);
  call.say(fmt::format("{} {}, {} and {}.{}", call.has("--dry-run") ? "Would add" : "Added",
                       counted(added["feed"], "feed"), counted(added["category"], "category"),
                       counted(added["rule"], "rule"), call.has("--dry-run") ? " Nothing was changed." : ""));
  return {};
}

Result<> import_qbittorrent(Call& call) {
  const std::string source = call.text("PROFILE");
  if (!is_http_url(source)) return import_profile(call, TRY(read_profile(source, call.text("--articles"))));
  const auto password = TRY(call.secret("--password"));
  return import_profile(
      call, TRY(fetch_profile(source, call.has("--username") ? call.text("--username") : "admin", password)));
}

Result<> import_opml(Call& call) {
  const std::string file = call.text("FILE");
  const auto tree = imports::read_opml(TRY(read_file(file == "-" ? "/dev/stdin" : file, 16 << 20)));
  if (!tree) return fail(Errc::invalid, "{}: {}", file, tree.error().message);
  return import_profile(call, {.program = "OPML", .tree = *tree});
}

Result<> export_opml(Call& call) {
  const Json overview = TRY(call.get("/api/rss"));
  imports::Tree tree{.folders = overview.at("folders")};
  for (const Json& feed : overview.at("feeds")) tree.feeds.push_back({.path = feed.at("path"), .url = feed.at("url")});
  if (call.text("FILE") == "-") {
    fmt::print("{}", imports::write_opml(tree));
    return {};
  }
  TRY(write_file(call.text("FILE"), imports::write_opml(tree), 0600));
  return call.done(
      {{"exported", tree.feeds.size()}},
      fmt::format("Wrote {} to {}, with their passkeys", counted(std::ssize(tree.feeds), "feed"), call.text("FILE")));
}

}  // namespace

Commands import_commands() {
  using enum Value;
  const Options importing =
      Options{{"--dry-run", flag, "List what would be made, and change nothing"}} + remote_options();
  return {{"import", "Move in from qBittorrent or a feed reader"},
          {"import qbittorrent", "Take over feeds, folders, rules, categories, read flags and episode history",
           import_qbittorrent,
           Options{{"PROFILE", path, "Its profile or configuration folder, or the address of its web interface"},
                   {"--articles", path, "Its rss/articles folder, if that is somewhere unusual"},
                   {"--username", text, "For the web interface (default: admin)"},
                   {"--password", secret, "For the web interface"}} +
               importing,
           "weir import qbittorrent ~/.config/qBittorrent --dry-run\nweir import qbittorrent http://127.0.0.1:8080 "
           "--password -"},
          {"import opml", "Add the feeds of an OPML file", import_opml,
           Options{{"FILE", path, "The file, or - for standard input"}} + importing, "weir import opml feeds.opml"},
          {"export", "Write the feeds for another program"},
          {"export opml", "Write the feeds and folders as OPML, with their whole addresses", export_opml,
           Options{{"FILE", path, "The file, or - for standard output"}} + remote_options(),
           "weir export opml feeds.opml"}};
}

}  // namespace weir::cli
