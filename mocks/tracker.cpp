#include "mocks/tracker.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>

namespace mocks {

Release Release::as_magnet() const {
  Release copy = *this;
  copy.url.clear();
  copy.link = torrent.magnet;
  return copy;
}

std::string item_xml(const Release& release) {
  std::string xml = "<item>";
  if (!release.title.empty()) xml += "<title>" + xml_escape(release.title) + "</title>";
  if (!release.guid.empty()) xml += "<guid isPermaLink=\"false\">" + xml_escape(release.guid) + "</guid>";
  if (!release.link.empty()) xml += "<link>" + xml_escape(release.link) + "</link>";
  if (release.date != 0) xml += "<pubDate>" + rfc2822(release.date) + "</pubDate>";
  if (!release.url.empty()) {
    xml += fmt::format(R"(<enclosure url="{}" length="{}" type="application/x-bittorrent"/>)", xml_escape(release.url),
                       release.size);
  }
  return xml + release.extra + "</item>\n";
}

std::string rss_document(const std::string& items, const std::string& title) {
  return R"(<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:torznab="http://torznab.com/schemas/2015/feed"
 xmlns:newznab="http://www.newznab.com/DTD/2010/feeds/attributes/" xmlns:torrent="http://xmlns.ezrss.it/0.1/">
<channel><title>)" +
         xml_escape(title) + "</title><description>Made-up releases</description>\n" + items + "</channel></rss>\n";
}

Reply feed_reply(std::string document) { return typed("application/rss+xml", std::move(document)); }
Reply torrent_reply(const Torrent& torrent) { return typed("application/x-bittorrent", torrent.bytes); }

struct Tracker::Catalogue {
  std::string salt;
  std::int64_t first_date = unix_now() - 86400;
  std::mutex mutex;
  std::vector<Release> releases;
  std::map<std::string, std::string> items_by_feed;
};

Tracker::Tracker(const Address& address, std::string salt)
    : HttpServer(address), catalogue_(std::make_shared<Catalogue>()) {
  catalogue_->salt = std::move(salt);
}

Release Tracker::release(const std::string& title) {
  const std::lock_guard lock(catalogue_->mutex);
  const auto number = static_cast<std::int64_t>(catalogue_->releases.size()) + 1;
  const std::string id = fmt::format("{}r{}", catalogue_->salt, number);
  Release made{.title = title, .guid = id, .date = catalogue_->first_date + number, .size = 700 << 20};
  made.path = "/download/" + id + ".torrent";
  made.url = url(made.path);
  made.torrent = make_torrent(title, id);
  serve(made.path, torrent_reply(made.torrent));
  return catalogue_->releases.emplace_back(std::move(made));
}

Release Tracker::publish(const std::string& feed, const Release& release) {
  const std::lock_guard lock(catalogue_->mutex);
  serve(feed, feed_reply(rss_document(catalogue_->items_by_feed[feed].insert(0, item_xml(release)))));
  return release;
}

void Tracker::list(const std::string& feed, const std::vector<Release>& releases) {
  const std::lock_guard lock(catalogue_->mutex);
  std::string& items = catalogue_->items_by_feed[feed];
  items.clear();
  for (std::size_t index = releases.size(); index-- > 0;) items += item_xml(releases[index]);
  serve(feed, feed_reply(rss_document(items)));
}

std::vector<Release> Tracker::releases() const {
  const std::lock_guard lock(catalogue_->mutex);
  return catalogue_->releases;
}

}  // namespace mocks
