#pragma once

#include "mocks/http.hpp"
#include "mocks/json.hpp"

namespace mocks {

// A seeded load for benchmarks: feeds of made-up releases, and rules that take exactly the newest article of each feed
// (given at least as many rules as feeds). Every feed has a loopback address of its own, so the server should listen
// on the host "loopback".
struct Workload {
  int feeds = 200;
  int articles = 200;
  int rules = 500;
  unsigned seed = 1;

  // Serves /load/N.xml, and the .torrent files below /load/download/.
  void serve_from(HttpServer& server) const;
  Strings feed_urls(int port) const;
  // Rule documents by name: 70% words, 20% regular expressions, 10% words with an episode filter.
  Json rule_documents(int port, int feeds_per_rule) const;
};

}  // namespace mocks
