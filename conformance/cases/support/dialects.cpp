#include <algorithm>

#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

// Whether each feed below `node` has its articles in one of the documents.
bool articles_are_among(const Json& documents, const Json& node) {
  if (node["url"].type() == "string") return node["articles"].size() == 0 || documents.includes(node["articles"]);
  return std::ranges::all_of(node.keys(), [&](const auto& name) { return articles_are_among(documents, node[name]); });
}

}  // namespace

Response sign_in_with(Case& c, const std::string& password) {
  return c.anonymous().form("/api/v2/auth/login",
                            {{"username", c.server().variable("username")}, {"password", password}});
}

Client with_cookie_of(Case& c, const Response& login) {
  const std::string header = login.header("Set-Cookie");
  return header.empty() ? c.anonymous() : c.anonymous().with_header("Cookie", header.substr(0, header.find(';')));
}

Json Qbit::item(const std::string& path, bool with_data) {
  Json node = get("rss/items", with_data ? Fields{{"withData", "true"}} : Fields()).json();
  for (const std::string& segment : mocks::split(path, '\\')) node = node[segment];
  return node;
}

// qBittorrent leaves isRead out while an article is unread.
bool Qbit::is_read(const Feed& feed, const std::string& title) {
  const Json article = articles(feed).find("title", title);
  if (!article.exists()) throw std::runtime_error("expected: an article titled " + title + "\nactual:   none");
  return article["isRead"].otherwise(false).boolean();
}

std::string Qbit::add_folder(const std::string& path) {
  post("rss/addFolder", {{"path", path}}).required();
  return path;
}

std::string Qbit::add_category(const std::string& word) {
  post("torrents/createCategory", {{"category", c.name(word)}, {"savePath", c.folder(word)}}).required();
  return c.name(word);
}

Response Qbit::add_torrents(std::vector<Part> parts) {
  c.need("adds");
  for (const Part& usual : {Part{"paused", "true"}, Part{"stopped", "true"}, Part{"savepath", c.folder("saved")}}) {
    bool given = false;
    for (const Part& part : parts) given = given || part.name == usual.name;
    if (!given) parts.push_back(usual);
  }
  return c.api().multipart("/api/v2/torrents/add", parts);
}

// qBittorrent saves five seconds after a change. At a stop it hands what is left to a thread that it is ending.
void Qbit::restart() {
  c.until("the server's files hold its feeds, articles and rules", [&] {
    if (!c.has("lazy-saves")) return true;
    std::vector<Json> files{Json::object()};  // what is empty need not have a file
    for (const std::string& file : mocks::files_below(c.server().dir(), ".json")) {
      files.push_back(Json::parse(mocks::read_file(file)));
    }
    const Json saved = files;
    return saved.includes(item("", false)) && articles_are_among(saved, item("")) &&
           saved.includes(get("rss/rules").json());
  });
  c.server().restart();
}

Strings Qbit::matching(const Feed& feed, const Json& document) {
  const std::string name = c.name("draft");
  // qBittorrent drops a save that changes nothing but the history, so each draft starts from nothing.
  if (rule(name).exists()) post("rss/removeRule", {{"ruleName", name}}).required();
  save_rule(name, document.merged({{"enabled", false}, {"affectedFeeds", Strings{feed.url}}})).required();
  const Json by_feed = get("rss/matchingArticles", {{"ruleName", name}}).json();
  return by_feed[mocks::split(feed.path, '\\').back()].otherwise(Json::list()).sorted().strings();
}

Response Qbit::save_rule(const std::string& name, const Json& document) {
  return post("rss/setRule", {{"ruleName", name}, {"ruleDef", document.dump()}});
}

void Qbit::send_add(Feed& feed) { post("rss/addFeed", {{"url", feed.url}, {"path", feed.path}}).required(); }
void Qbit::send_refresh(const Feed& feed) { post("rss/refreshItem", {{"itemPath", feed.path}}).required(); }
bool Qbit::is_loading(const Feed& feed) { return item(feed.path)["isLoading"].boolean(); }

Json Native::await_taken(const Feed& feed, const std::string& title) {
  Json found;
  c.until(title + " is recorded as taken", [&] {
    found = article(feed, title);
    return found["taken"].type() == "object" && found["read"] == true;
  });
  return found;
}

Json Native::await_activity(const std::string& title, const std::string& workflow) {
  Json found;
  c.until("the activity log has a row for " + title, [&] {
    for (const Json& row : c.api().get("/api/workflows/activity").json()["activity"].items()) {
      if (!found.exists() && row["torrent_name"] == title && row["workflow_name"] == "RSS: " + workflow) found = row;
    }
    return found.exists();
  });
  return found;
}

std::string Native::add_category(const std::string& word, const std::string& mode) {
  c.api().post("/api/categories", {{"name", c.name(word)}, {"save_path", c.folder(word)}, {"mode", mode}}).required();
  return c.name(word);
}

Response Native::download(const Feed& feed, const std::string& guid, const Json& options) {
  c.need("adds");
  Json body = options.with("guid", guid);
  if (!body["category"].exists()) body = body.with("save_path", body["save_path"].otherwise(c.folder("saved")));
  return c.api().post(feed.api("/download"), c.has("own-server") ? body : body.with("paused", true));
}

Strings Native::matching(const Feed& feed, const Json& document) {
  const Json preview = c.api().post("/api/rss/preview", document.with("affectedFeeds", Strings{feed.url})).json();
  return preview["feeds"].find("id", feed.id)["articles"].otherwise(Json::list()).pluck("title").sorted().strings();
}

Response Native::save_rule(const std::string& name, const Json& document) {
  return c.api().put(rule_api(name), document);
}

void Native::send_add(Feed& feed) {
  feed.id = c.api().post("/api/rss/feeds", {{"url", feed.url}, {"path", feed.path}}).required().json()["id"].integer();
}

void Native::send_refresh(const Feed& feed) { c.api().post(feed.api("/refresh")).required(); }
bool Native::is_loading(const Feed& feed) { return state(feed)["loading"].boolean(); }

}  // namespace conform
