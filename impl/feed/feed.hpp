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

// Every text is trimmed, valid UTF-8 and legal in XML. An empty one was not stated.
struct Item {
  std::string title;
  std::string guid;       // the identity: the stated id, else the download link, else the page, else the title
  bool has_guid = false;  // whether the feed stated it
  std::string download_url;
  std::string link;  // the item's page
  std::string description;
  std::string author;
  std::string category;
  std::string info_hash;  // as the feed claims it: 40 lower-case hex digits
  std::int64_t size = 0;  // 0 is unknown
  std::optional<Time> published;
  Fields attributes;  // Newznab and Torznab attributes in document order, repeats included
};

struct Feed {
  std::string title;
  std::vector<Item> items;  // in document order
};

// Where the bytes came from.
struct Origin {
  std::string_view url;           // the base of relative links
  std::string_view content_type;  // the header, for its charset
};

// Anything but a whole feed is an error that names what it is instead.
Result<Feed> read_feed(std::string_view bytes, const Origin& origin = {});

}  // namespace weir::feed
