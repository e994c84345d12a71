#pragma once

#include "conformance/cases/support/downloader.hpp"
#include "mocks/download_client.hpp"

namespace conform {

std::string episode_title(int number);  // Vexmoor.S01E01.1080p, and on through the seasons
Strings episode_titles(int first, int last);
// A release of the tracker whose link gives an NZB.
Release nzb_release(mocks::Tracker& tracker, const std::string& title);

// A user who takes away whatever is delivered. A client or a folder would hide a second delivery of what it still has.
class Taker {
 public:
  explicit Taker(Downloader& downloader);

  // Where the server has a watch folder, this may run on another thread and asks the server nothing.
  void sweep();
  // Everything taken so far, sorted, with repeats and without the markers.
  Strings titles() const;
  // Settles the feed, and expects exactly these titles to have been taken by then.
  void expect(const Feed& feed, const Strings& wanted);

 private:
  Downloader& downloader_;
  Strings folders_;
  Strings hashes_;
};

// A mock download client that the server is configured to use, and a feed whose releases a rule sends there.
struct Seedbox {
  // `program` is one of DownloadClient::programs(). The server must not have started.
  Seedbox(Case& c, const std::string& program, const Json& rule = {}, const Json& settings = {});

  // Publishes these, as torrents or NZBs to suit the client, and has the feed fetched.
  std::vector<Release> offer(const Strings& titles);
  // The title of every add that the client has been given, in order.
  Strings offered() const;
  // Waits until the outbox is empty, and expects exactly these to have been offered.
  void expect_offered(const Strings& titles);

  mocks::DownloadClient& client;
  Native server;
  Feed feed;
  std::string rule_name;
};

// The settings for a client at `url` with the mocks' credentials. `slot` is client or client2.
Json client_settings(const std::string& type, const std::string& url, const std::string& slot = "client");

// The server's own lists. They need the capabilities of the same names.
Json outbox_of(Case& c);
Json review_of(Case& c);
// Waits until the outbox has that title with a failed attempt, and gives its entry.
Json await_failure(Case& c, const std::string& title);
std::string grab_api(const std::string& list, const Json& grab, const std::string& action = "");

// Stops the server, and starts it with its clock that far ahead of the real one.
void restart_later(Case& c, std::chrono::seconds ahead);

}  // namespace conform
