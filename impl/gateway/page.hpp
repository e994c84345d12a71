#pragma once

#include <memory>

#include "gateway/query.hpp"
#include "gateway/redactor.hpp"

namespace weir::gateway {

// What it takes to download a result later. The texts are sealed: see Redactor.
struct Source {
  std::string guid;       // the item's link if its guid is a permalink
  std::string enclosure;  // or a magnet
  std::string id;         // what the indexer's own functions call it
  bool from_local = false;
};

// One result. All but `identity` and `source` may be shown to a client.
struct Hit {
  std::string identity;  // within its indexer
  Source source;
  Protocol protocol = Protocol::usenet;
  std::string title;
  std::string comments;
  std::string category;
  std::string description;
  std::int64_t size = 0;
  Time published;     // 1970 if unknown: a date that drifted would defeat the clients' block lists
  Fields attributes;  // with a size and at least one category
};

// What merging needs of a hit. Most are never shown, so the rest stays encoded. It points into its page.
struct Stub {
  std::string_view identity;
  std::string_view title;
  Protocol protocol = Protocol::usenet;
  std::int64_t size = 0;
  Time published;
  std::string_view encoded;
};

struct Paging {
  std::int64_t next_offset = 0;
  std::int64_t claimed_total = 0;
  bool has_more = false;
};

// One answer of an indexer.
struct Page : Paging {
  std::shared_ptr<const std::string> bytes;
  std::vector<Stub> hits;  // newest first
};

struct PageRequest {
  Parameters parameters;
  std::int64_t offset = 0;
  int size = 100;
  // The last result of the page before. When new results move that boundary, a cached page would leave a gap.
  std::string after;
};

// Makes the page of an answer from its items, one at a time.
class PageMaker {
 public:
  // With no protocol, each item's own counts.
  PageMaker(std::optional<Protocol> protocol, const Redactor& redactor);
  void add(feed::Item&& item, bool from_local);
  // `total` is what the indexer claims to have on all pages.
  Page finish(const PageRequest& request, std::optional<std::int64_t> total) const;

 private:
  std::optional<Protocol> protocol_;
  const Redactor& redactor_;
  std::string hits_;
  std::int64_t items_ = 0;
};

std::string encode_paging(const Paging& paging);
void append_hit(std::string& bytes, const Hit& hit);
// Reads what those two wrote. Nothing if it is damaged.
std::optional<Page> decode_page(std::string bytes);
Hit decode_hit(const Stub& stub);

// The form in which it is cached. Compressing costs less than writing the difference to the store.
std::string pack_page(const Page& page);
std::optional<Page> unpack_page(std::string_view packed);

}  // namespace weir::gateway
