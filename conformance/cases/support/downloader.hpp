#pragma once

#include "conformance/conform.hpp"

namespace conform {

// A feed on the case's tracker, and its place on the server.
struct Feed {
  std::string path;   // on the server, as in Folder\Name
  std::string url;    // with a passkey in its query
  std::string route;  // on the tracker
  std::int64_t id = 0;

  // Its address in the native API.
  std::string api(const std::string& rest = "") const { return "/api/rss/feeds/" + std::to_string(id) + rest; }
};

// The steps that cases about feeds and rules build on, whichever API carries them. Each returns once its effect
// can be seen. On a server that outlives the case, all that bears the case's tag is removed afterwards.
class Downloader {
 public:
  // With the case's own tracker, unless another is given.
  explicit Downloader(Case& c, mocks::Tracker* other = nullptr);
  virtual ~Downloader() = default;

  // A feed that the tracker serves with these titles, oldest first, and that the server does not know yet.
  Feed new_feed(const std::string& word = "", const Strings& titles = {});
  // Adds it, and waits for its first fetch to end.
  Feed add(Feed feed);
  Feed add_feed(const Strings& titles = {}) { return add(new_feed("", titles)); }
  Feed add_document(const std::string& xml);
  Feed add_releases(const std::vector<Release>& releases);
  Release publish(const Feed& feed, const std::string& title) { return tracker.publish(feed.route, title); }
  void serve(const Feed& feed, const std::string& xml) { tracker.serve(feed.route, mocks::feed_reply(xml)); }
  // Has the feed fetched anew, and waits for that to end.
  void refresh(const Feed& feed);
  // Waits until the tracker has been asked for the feed that many times, and the server is done with it.
  void await_fetch(const Feed& feed, int count);

  // Saves an enabled rule on a feed, and gives its name. Unless the document says otherwise it takes titles with
  // "vexmoor" into a folder of the case. Needs the capability "adds".
  std::string watch(const Feed& feed, const Json& document = {}, const std::string& word = "rule");
  // Proves absence without sleeping: publishes a marker that a rule of its own takes, and waits for its delivery.
  void settle(const Feed& feed);
  // The titles of the tracker's releases that have been delivered, sorted, without the markers.
  Strings delivered();
  // Settles the feed, and expects exactly these titles to have been delivered.
  void expect_delivered(const Feed& feed, Strings titles);
  Delivery await_delivery(const Release& release);

  // Expects a rule to match the first titles and none of the second. Nothing is added.
  void expect_matches(const Json& document, const Strings& hits, const Strings& misses);
  // The titles of a feed that a rule would match, sorted.
  virtual Strings matching(const Feed& feed, const Json& document) = 0;
  virtual Response save_rule(const std::string& name, const Json& document) = 0;

  Case& c;
  mocks::Tracker& tracker;

 protected:
  virtual void send_add(Feed& feed) = 0;
  virtual void send_refresh(const Feed& feed) = 0;
  virtual bool is_loading(const Feed& feed) = 0;

 private:
  void watch_for_markers(const Feed& feed);
  Response save_adding_rule(const std::string& name, const Feed& feed, Json document);

  Strings marked_urls_;
};

// Through /api/v2.
class Qbit : public Downloader {
 public:
  using Downloader::Downloader;

  // `route` is what follows /api/v2/.
  Response get(const std::string& route, const Fields& query = {}) { return c.api().get("/api/v2/" + route, query); }
  Response post(const std::string& route, const Fields& form = {}) { return c.api().form("/api/v2/" + route, form); }
  // A feed or folder of rss/items; absent when there is none.
  Json item(const std::string& path, bool with_data = true);
  Json articles(const Feed& feed) { return item(feed.path)["articles"]; }
  Strings titles(const Feed& feed) { return articles(feed).pluck("title").sorted().strings(); }
  bool is_read(const Feed& feed, const std::string& title);
  Json rule(const std::string& name) { return get("rss/rules").json()[name]; }
  std::string add_folder(const std::string& path);
  std::string add_category(const std::string& word);
  // torrents/add, paused. Needs the capability "adds".
  Response add_torrents(std::vector<Part> parts);
  // A clean stop and a start. Where the target has "lazy-saves", this first waits for its files to be up to date.
  void restart();

  Strings matching(const Feed& feed, const Json& document) override;
  Response save_rule(const std::string& name, const Json& document) override;

 protected:
  void send_add(Feed& feed) override;
  void send_refresh(const Feed& feed) override;
  bool is_loading(const Feed& feed) override;
};

// Through /api/rss.
class Native : public Downloader {
 public:
  using Downloader::Downloader;

  static std::string rule_api(const std::string& name) { return "/api/rss/rules/" + mocks::url_encode(name); }
  Json state(const Feed& feed) { return c.api().get("/api/rss/feeds").json().find("id", feed.id); }
  Json articles(const Feed& feed) { return c.api().get(feed.api("/articles")).json(); }
  Json article(const Feed& feed, const std::string& title) { return articles(feed).find("title", title); }
  Json rule(const std::string& name) { return c.api().get("/api/rss/rules").json().find("name", name); }
  // Waits until the article is recorded as taken, and gives it.
  Json await_taken(const Feed& feed, const std::string& title);
  // Waits for the activity log to have a row of this case about that title, and gives the newest.
  Json await_activity(const std::string& title, const std::string& workflow);
  // A category with a save path of the case's own.
  std::string add_category(const std::string& word, const std::string& mode = "race");
  // The manual download, paused on a server that outlives the case. Needs the capability "adds".
  Response download(const Feed& feed, const std::string& guid, const Json& options = {});

  Strings matching(const Feed& feed, const Json& document) override;
  Response save_rule(const std::string& name, const Json& document) override;

 protected:
  void send_add(Feed& feed) override;
  void send_refresh(const Feed& feed) override;
  bool is_loading(const Feed& feed) override;
};

Response sign_in_with(Case& c, const std::string& password);
// Carries the cookie that a login set, and no other credentials.
Client with_cookie_of(Case& c, const Response& login);

// For time-outs: the server's clock runs this many times as fast, and taking() spreads a reply over a time on it.
constexpr int slow_link_rate = 4;
mocks::Fault taking(std::chrono::seconds duration);

// Its entry in torrents/info. These three end the case as unsupported when deliveries are only seen in a folder.
Json details_of(const Delivery& delivery);
std::string save_path_of(const Delivery& delivery);
bool is_paused(const Delivery& delivery);
// An RFC 2822 date, with or without its weekday, as Unix time. Anything else fails the case.
std::int64_t unix_time_of(const Json& date);
// Expects a time on the server's clock to lie between `start` and now, give or take a minute between the clocks.
void expect_time_since(std::int64_t start, std::int64_t time);

}  // namespace conform
