#pragma once

#include <set>

#include "mocks/http.hpp"

namespace mocks {

// One release on an indexer.
struct Listing {
  std::string title;
  std::int64_t date = 0;  // 0 leaves pubDate empty
  std::int64_t size = 1000;
  int category = 5040;
  Fields attributes;  // beside the usual ones. Id searches match on them
  std::string id;     // made up when the listing is added
};

// What real indexers get wrong or do their own way, by name, each with what it does.
const Fields& indexer_quirks();

struct IndexerTraits {
  std::set<std::string> quirks;
  // The elements of its caps, with their parameters.
  Fields searches{{"search", "q"},
                  {"tv-search", "q,season,ep,tvdbid"},
                  {"movie-search", "q,imdbid,tmdbid"},
                  {"audio-search", "q,artist,album"},
                  {"book-search", "q,title,author"}};
  std::size_t largest_page = 100;
  std::string key = "mockkey0123456789";
  std::string channel_extra;  // more XML, as it is
};

// A Newznab or Torznab server at /api. It ignores size and age filters, as many do.
class Indexer : public HttpServer {
 public:
  // Throws std::runtime_error on an unknown quirk.
  explicit Indexer(const Address& address = {}, IndexerTraits traits = {});

  // Listings are served in the order in which they were added.
  Listing add(Listing listing);
  // Adds "PREFIX 0", "PREFIX 1" and so on, each `step` seconds older than the one before.
  void fill(const std::string& prefix, int count, std::int64_t newest, int step = 60);
  // Moves the listings that were added last to the top, where an indexer has its newest.
  void promote(int count);
  const std::string& key() const;
  std::string file_of(const Listing& listing) const;

  // These change every later answer of their kind; an empty fault ends that. Caps are never touched.
  void spoil_searches(Fault fault);
  void spoil_downloads(Fault fault);
  std::vector<Request> searches() const;  // details included
  std::vector<Request> downloads() const;

 private:
  struct Site;
  std::shared_ptr<Site> site_;
};

// Turns a reply into a Newznab error document.
Fault newznab_error(int code, const std::string& description, int status = 200);

}  // namespace mocks
