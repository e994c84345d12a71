#pragma once

#include "feed/feed.hpp"
#include "store/database.hpp"

namespace weir::store {

// A feed's item as it is kept.
struct Item {
  Id id = 0;  // never reused, and greater for what was stored later
  Id source_id = 0;
  bool read = false;
  // Beyond max_articles, but still listed by the feed. It is kept out of sight so that it does not come back as new.
  bool trimmed = false;
  bool in_first_fetch = false;
  Time date;  // its own, else when it was first seen
  feed::Item entry;
  Time seen_at;  // first
};
void read_row(Rows& rows, Item& item);

// What a judge needs to turn most items down.
struct Headline {
  Id id = 0;
  Time date;
  std::string title;
};
void read_row(Rows& rows, Headline& headline);

// What a poll needs to tell a known item from a new or changed one.
struct KnownItem : Headline {
  bool read = false;
  bool trimmed = false;
  std::string guid;
  std::string download_url;
  std::optional<int> seeders;
  bool freeleech = false;
};
void read_row(Rows& rows, KnownItem& item);

struct ItemCounts {
  std::int64_t all = 0;
  std::int64_t unread = 0;
};

std::vector<Item> items_of(Sql& sql, Id source);  // newest first
// The same, one at a time.
void visit_items_of(Sql& sql, Id source, const std::function<void(const Item&)>& visit);
std::vector<KnownItem> known_items_of(Sql& sql, Id source);
std::vector<Headline> headlines_of(Sql& sql, Id source);  // newest first
std::vector<Headline> unread_headlines_of(Sql& sql, Id source, bool trimmed);
ItemCounts count_items(Sql& sql, Id source);
std::optional<Item> find_item(Sql& sql, Id id);
std::optional<Item> item_with_guid(Sql& sql, Id source, const std::string& guid);

Id last_item_id(Sql& sql);
// Returns the first of `count` unused ids.
Id reserve_item_ids(Sql& sql, std::int64_t count);
void save_item(Sql& sql, const Item& item);
void set_trimmed(Sql& sql, Id item, bool trimmed);
void remove_item(Sql& sql, Id item);

// These return how many were unread.
std::int64_t mark_item_read(Sql& sql, Id item);
std::int64_t mark_source_read(Sql& sql, Id source);

}  // namespace weir::store
