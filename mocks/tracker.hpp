#pragma once

#include "mocks/http.hpp"
#include "mocks/torrent.hpp"

namespace mocks {

// An item of a feed. What is empty or 0 is left out of the XML.
struct Release {
  std::string title;
  std::string guid;
  std::string url;   // the enclosure, of type application/x-bittorrent
  std::string link;  // <link>
  std::int64_t date = 0;
  std::int64_t size = 0;  // the enclosure's length
  std::string extra;      // more XML, as it is
  std::string path;       // of `url` on the tracker
  Torrent torrent;

  // The same release, offered as a magnet in <link>.
  Release as_magnet() const;
};

std::string item_xml(const Release& release);
// An RSS 2.0 document around some <item> elements, with the torznab, newznab and torrent prefixes declared.
std::string rss_document(const std::string& items, const std::string& title = "Mock tracker");
Reply feed_reply(std::string document);
Reply torrent_reply(const Torrent& torrent);

// A tracker: feeds, and a valid .torrent behind each of their links.
class Tracker : public HttpServer {
 public:
  // Trackers with different salts share no guid and no info hash.
  explicit Tracker(const Address& address = {}, std::string salt = "");

  // Makes a release and serves its .torrent, without listing it. The first is dated a day ago, and each one after it
  // a second later.
  Release release(const std::string& title);
  // Puts a release at the top of the feed at that path.
  Release publish(const std::string& feed, const Release& release);
  Release publish(const std::string& feed, const std::string& title) { return publish(feed, release(title)); }
  // Replaces all that the feed lists. The last release comes first in the document.
  void list(const std::string& feed, const std::vector<Release>& releases);
  // Everything that release() has made, oldest first.
  std::vector<Release> releases() const;

 private:
  struct Catalogue;
  std::shared_ptr<Catalogue> catalogue_;
};

}  // namespace mocks
