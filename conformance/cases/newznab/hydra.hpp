#pragma once

#include "conformance/conform.hpp"
#include "mocks/indexer.hpp"

namespace conform {

// An item, as a client reads it.
struct Entry {
  std::string title, guid, link, comments, date, category, description;
  std::string url, type, length;  // of the enclosure
  Fields attributes;
  std::string attribute_namespace;

  Strings values(const std::string& attribute) const;
  std::int64_t unix_date() const;  // throws unless it has the form that clients write themselves
};

// A feed, an error document or a file. Making one from XML that a strict parser would refuse throws.
struct Answer : Response {
  explicit Answer(Response response);

  int error = 0;
  std::string description;
  std::string offset, total;

  // These throw unless it is a feed.
  const std::vector<Entry>& items() const;
  Strings titles() const;
  // The text of each match of an XPath.
  Strings select(const char* path) const;

 private:
  std::optional<std::vector<Entry>> items_;
};

// The server as a Newznab aggregator, configured through the three YAML files. It starts at the first request.
class Hydra {
 public:
  explicit Hydra(Case& c);

  // `settings` are further keys of the indexer's entry.
  mocks::Indexer& add(const std::string& name, const Json& settings = Json::object(), mocks::IndexerTraits traits = {});
  void set_app(const Json& settings);
  void set_client_keys(const Strings& keys);
  // Another server with the same files.
  Hydra replica() const;

  Client client() const;
  const std::string& key() const { return key_; }
  // Adds the key, unless the parameters have one.
  Answer ask(Fields parameters, const std::string& path = "/api") const;
  Answer search(const std::string& words = "", Fields more = {}, const std::string& path = "/api") const;
  // Follows the enclosure, and no redirect.
  Answer download(const Entry& entry) const;
  // The titles of every page, until one is short.
  Strings walk(int limit, const Fields& more = {}) const;
  // A series, such as `stateless_hydra_cache_hits_total{indexer="a"}`, or -1.
  double metric(const std::string& series) const;

 private:
  void write_files() const;

  Case* case_;
  Server* server_;
  std::string key_;
  Strings client_keys_;
  Json app_ = Json::object(), indexer_keys_ = Json::object();
  std::vector<Json> indexers_;
};

// A fixed time for listings, where their age does not matter.
inline constexpr std::int64_t listing_time = 1'750'000'000;

// HH:MM in UTC, `ahead` of now. As a reset time, 12 hours keep a case clear of the reset.
inline std::string time_of_day(std::chrono::seconds ahead) {
  return mocks::rfc2822(mocks::unix_now() + ahead.count()).substr(17, 5);
}

// Makes the calls at the same time, and returns the error code of each, or 0.
std::vector<int> burst(int count, const std::function<Answer(int)>& call);
// Keeps searches in flight for long enough that a burst overlaps.
inline mocks::Fault slow_answers() { return mocks::parse_fault("delay=300"); }

}  // namespace conform
