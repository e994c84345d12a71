#pragma once

#include "mocks/http.hpp"

namespace mocks {

// As a static web server answers: with an ETag, 304 when that is sent back, and 206 for "Range: bytes=N-".
Reply hosted(const Request& request, const std::string& content_type, const std::string& body);

// An item of a podcast. What is empty or 0 is left out of the XML.
struct Episode {
  std::string title;
  std::string extra;  // more XML, as it is
  std::int64_t date = unix_now() - 3600;
  std::string guid = title;
  std::string path = "/media/" + url_encode(title) + ".mp3";  // of the enclosure
};

// A podcast host with its feed at /feed.xml. The file /media/NAME.mp3 holds NAME, so a download shows what it is.
class Podcast : public HttpServer {
 public:
  explicit Podcast(const Address& address = {});

  std::string feed_url() const { return url("/feed.xml"); }
  // Replaces all that the feed lists. The last episode comes first in the document.
  void list(std::vector<Episode> episodes);
  void publish(const Episode& episode);
  void publish_all(const Strings& titles);
  std::string document() const;

 private:
  std::vector<Episode> episodes_;
};

// A site with a listing at /series, a page for each release below /release/, and a page of videos at /channel.
class ReleaseSite : public HttpServer {
 public:
  explicit ReleaseSite(const Address& address = {});

  // Adds a page that offers these links, each as <a class="dl" href="LINK">, and returns its path. With none, it
  // offers a file of this site that holds the release's name.
  std::string post(const std::string& name, Strings links = {});
  // The file /videos/NAME.mp4 holds NAME.
  void upload_videos(const Strings& names);

 private:
  std::string anchors_;
  int posts_ = 0;
};

}  // namespace mocks
