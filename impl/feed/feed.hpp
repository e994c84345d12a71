#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace weir::feed {

// Every text is trimmed, valid UTF-8 and legal in XML. An empty one was not stated: a blank item has not even a guid.
struct Item {
  std::string title;
  std::string guid;           // the identity: the stated id, else the download link, else the page, else the title
  bool has_guid = false;      // whether the feed stated it
  bool is_permalink = false;  // whether it stated isPermaLink="true"
  std::string download_url;
  std::string link;  // the item's page
  std::string description;
  std::string author;
  std::string category;
  std::string info_hash;  // as the feed claims it: 40 lower-case hex digits
  std::int64_t size = 0;  // 0 is unknown
  std::optional<Time> published;
  Fields attributes;  // Newznab and Torznab attributes in document order, repeats included. Names are lower case

  std::string media_type;  // of download_url, in lower case, if an enclosure stated it
  std::string magnet;      // also when something else is the download
  std::string nzb_url;     // an NZB enclosure that is offered beside download_url
  std::string comments;    // the discussion page, which indexers use as the details page
  std::string image;
  std::string language;  // Feed::language applies if this is empty
  std::optional<int> season;
  std::optional<int> episode;
  std::optional<Seconds> duration;
  std::optional<int> seeders;
  bool freeleech = false;

  bool operator==(const Item&) const = default;
};

// An indexer's own count of one allowance of the account.
struct Allowance {
  std::optional<std::int64_t> used;
  std::optional<std::int64_t> limit;
  std::optional<Time> next_available;
};

struct Feed {
  std::string title;
  std::vector<Item> items;  // in document order
  std::string language;
  bool declares_entities = false;     // in its DTD. They are never expanded
  std::optional<std::int64_t> total;  // of an indexer's results on all pages, as it claims
  Allowance hits;
  Allowance grabs;
};

// A longer document, or one with more items, is refused.
constexpr std::size_t max_document_bytes = 32 << 20;
constexpr std::size_t max_items = 100'000;

// Where the bytes came from.
struct Origin {
  std::string_view url;           // the base of relative links
  std::string_view content_type;  // the header, for its charset
};

// As UTF-8, from the charset that the byte-order mark, the declaration or the header names.
Result<std::string> decode_xml(std::string_view bytes, std::string_view content_type = {});

// Anything but a whole feed is an error that names what it is instead.
Result<Feed> read_feed(std::string_view bytes, const Origin& origin = {});

}  // namespace weir::feed
