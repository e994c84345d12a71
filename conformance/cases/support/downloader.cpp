#include "conformance/cases/support/downloader.hpp"

#include <algorithm>

namespace conform {
namespace {

constexpr const char* marker_title = "Marker.Of.The.Suite";
int feeds_made = 0;  // by all the drivers of this process's one case

// What a route lists; nothing, when the server has no such API.
Json listing(const Client& api, const std::string& route, const Json& nothing) {
  const Response response = api.get(route);
  return response.status == 404 ? nothing : response.json();
}

void remove_what_was_made(Case& c) {
  const Client api = c.api();
  const auto ours = [&](const Json& text) { return text.type() == "string" && text.includes(c.tag()); };
  for (const std::string& name : listing(api, "/api/v2/rss/rules", Json::object()).keys()) {
    if (ours(name)) api.form("/api/v2/rss/removeRule", {{"ruleName", name}}).required();
  }
  const Json items = listing(api, "/api/v2/rss/items", Json::object());
  for (const std::string& name : items.keys()) {
    if (ours(name) || ours(items[name]["url"])) api.form("/api/v2/rss/removeItem", {{"path", name}}).required();
  }
  Strings hashes;
  for (const Release& release : c.tracker().releases()) hashes.push_back(release.torrent.info_hash);
  if (c.has("adds") && !hashes.empty()) {
    api.form("/api/v2/torrents/delete", {{"hashes", mocks::join(hashes, "|")}, {"deleteFiles", "false"}});
    api.form("/api/v2/torrents/deleteTags", {{"tags", c.name("red") + "," + c.name("blue")}});
  }
  for (const std::string& name : listing(api, "/api/v2/torrents/categories", Json::object()).keys()) {
    if (ours(name)) api.form("/api/v2/torrents/removeCategories", {{"categories", name}}).required();
  }
}

Strings in_order(Strings texts) {
  std::sort(texts.begin(), texts.end());
  return texts;
}

}  // namespace

Downloader::Downloader(Case& c, mocks::Tracker* other) : c(c), tracker(other != nullptr ? *other : c.tracker()) {
  c.clean_up([&c] { remove_what_was_made(c); });
}

Feed Downloader::new_feed(const std::string& word, const Strings& titles) {
  const std::string name = c.name(word.empty() ? "feed" + std::to_string(++feeds_made) : word);
  Feed feed{name, tracker.url("/" + name + ".xml?passkey=s3cr3tPassKey42"), "/" + name + ".xml"};
  std::vector<Release> releases;
  for (const std::string& title : titles) releases.push_back(tracker.release(title));
  tracker.list(feed.route, releases);
  return feed;
}

Feed Downloader::add(Feed feed) {
  const int before = tracker.count(feed.route);
  send_add(feed);
  await_fetch(feed, before + 1);
  return feed;
}

Feed Downloader::add_document(const std::string& xml) {
  const Feed feed = new_feed();
  serve(feed, xml);
  return add(feed);
}

Feed Downloader::add_releases(const std::vector<Release>& releases) {
  const Feed feed = new_feed();
  tracker.list(feed.route, releases);
  return add(feed);
}

void Downloader::await_fetch(const Feed& feed, int count) {
  c.until("the tracker is asked for " + feed.route, [&] { return tracker.count(feed.route) >= count; });
  c.until("the fetch of " + feed.path + " ends", [&] { return !is_loading(feed); });
}

void Downloader::refresh(const Feed& feed) {
  await_fetch(feed, 0);
  const int before = tracker.count(feed.route);
  send_refresh(feed);
  await_fetch(feed, before + 1);
}

Response Downloader::save_adding_rule(const std::string& name, const Feed& feed, Json document) {
  c.need("adds");
  if (!c.has("own-server")) document = document.with("addPaused", true);
  if (!document["assignedCategory"].exists() && !document["torrentParams"].exists()) {
    document = document.with("savePath", document["savePath"].otherwise(c.folder("saved")));
  }
  return save_rule(name, Json{{"enabled", true}, {"affectedFeeds", Strings{feed.url}}}.merged(document)).required();
}

// Saving a rule offers articles again, so the markers' rule is saved before the case's own and never after.
void Downloader::watch_for_markers(const Feed& feed) {
  if (Json(marked_urls_).includes(feed.url)) return;
  marked_urls_.push_back(feed.url);
  save_adding_rule(c.name("zz-marker" + std::to_string(marked_urls_.size())), feed,
                   {{"mustContain", marker_title}, {"priority", 1000}});
}

std::string Downloader::watch(const Feed& feed, const Json& document, const std::string& word) {
  watch_for_markers(feed);
  save_adding_rule(c.name(word), feed, Json::object().with("mustContain", "vexmoor").merged(document));
  return c.name(word);
}

void Downloader::settle(const Feed& feed) {
  watch_for_markers(feed);
  const Release marker = publish(feed, marker_title + ("." + std::to_string(tracker.releases().size())));
  refresh(feed);
  await_delivery(marker);
}

Strings Downloader::delivered() {
  const auto releases = tracker.releases();
  Strings titles;
  for (const Delivery& delivery : c.deliveries()) {
    const auto is_it = [&](const Release& release) { return release.torrent.info_hash == delivery.hash; };
    const auto release = std::find_if(releases.begin(), releases.end(), is_it);
    if (release != releases.end() && !release->title.starts_with(marker_title)) titles.push_back(release->title);
  }
  return in_order(titles);
}

void Downloader::expect_delivered(const Feed& feed, Strings titles) {
  titles = in_order(titles);
  // A server may deliver side by side, so one marker can overtake a release. Several in a row cannot.
  constexpr int most_markers = 5;
  settle(feed);
  Strings delivered_titles = delivered();
  for (int markers = 1; markers < most_markers && delivered_titles.size() < titles.size(); ++markers) {
    settle(feed);
    delivered_titles = delivered();
  }
  EXPECT_IS(delivered_titles, titles);
}

Delivery Downloader::await_delivery(const Release& release) {
  Delivery found;
  c.until(release.title + " is delivered", [&] {
    for (const Delivery& delivery : c.deliveries()) {
      if (delivery.hash == release.torrent.info_hash) found = delivery;
    }
    return !found.hash.empty();
  });
  return found;
}

void Downloader::expect_matches(const Json& document, const Strings& hits, const Strings& misses) {
  Strings titles = hits;
  titles.insert(titles.end(), misses.begin(), misses.end());
  const Strings matched_titles = matching(add_feed(titles), document);
  EXPECT_IS(matched_titles, in_order(hits)) << "rule:     " << document;
}

mocks::Fault taking(std::chrono::seconds duration) {
  return [=](mocks::Reply& reply) {
    const std::chrono::milliseconds real = std::chrono::milliseconds(duration) / slow_link_rate;
    constexpr int pieces = 10;
    reply.trickle = real / pieces;
    reply.trickle_bytes = (reply.body.size() + pieces - 1) / pieces;
  };
}

Json details_of(const Delivery& delivery) {
  if (!delivery.details.exists()) throw Unsupported("deliveries that are listed by torrents/info");
  return delivery.details;
}

std::string save_path_of(const Delivery& delivery) {
  return mocks::regex_replace(details_of(delivery)["save_path"].str(), "/$", "");
}

void expect_time_since(std::int64_t start, std::int64_t time) {
  EXPECT_TRUE(time >= start - 60 && time <= mocks::unix_now() + 60)
      << "expected: a time between " << mocks::rfc2822(start) << " and now\nactual:   " << mocks::rfc2822(time);
}

bool is_paused(const Delivery& delivery) {
  const std::string state = details_of(delivery)["state"].str();
  return state.starts_with("paused") || state.starts_with("stopped");
}

std::int64_t unix_time_of(const Json& date) {
  return mocks::parse_time(date.str(), date.includes(",") ? "%a, %d %b %Y %T %z" : "%d %b %Y %T %z");
}

}  // namespace conform
