#pragma once

#include "gateway/query.hpp"
#include "gateway/redactor.hpp"

namespace weir::gateway {

// What it takes to download a result later. The texts are sealed: see Redactor.
struct Source {
  std::string guid;       // the item's link if its guid is a permalink
  std::string enclosure;  // or a magnet
  std::string id;         // what the indexer's own functions call it
  bool from_local = false;

  bool operator==(const Source&) const = default;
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

  bool operator==(const Hit&) const = default;
};

// One answer of an indexer.
struct Page {
  std::vector<Hit> hits;  // newest first
  std::int64_t next_offset = 0;
  std::int64_t claimed_total = 0;
  bool has_more = false;

  bool operator==(const Page&) const = default;
};

struct PageRequest {
  Parameters parameters;
  std::int64_t offset = 0;
  int size = 100;
  // The last result of the page before. When new results move that boundary, a cached page would leave a gap.
  std::string after;
};

Page make_page(feed::Feed feed, const PageRequest& request, std::optional<Protocol> protocol, bool from_local,
               const Redactor& redactor);

// The form in which a page is cached.
std::string encode_page(const Page& page);
std::optional<Page> decode_page(std::string_view bytes);

}  // namespace weir::gateway
