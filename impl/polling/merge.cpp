#include "polling/merge.hpp"

#include <algorithm>
#include <memory_resource>
#include <unordered_map>

#include "polling/rule_pass.hpp"

namespace weir::polling {
namespace {

// An article that is stored, or listed, or both.
struct Slot {
  store::Id id = 0;
  Time date;
  const store::KnownItem* stored = nullptr;
  feed::Item* listed = nullptr;
};

// More seeders, or a freeleech that has begun, may make an unread article wanted.
bool has_changed(const store::KnownItem& stored, const feed::Item& listed) {
  return listed.title != stored.title || listed.download_url != stored.download_url ||
         (!stored.read && (listed.seeders != stored.seeders || listed.freeleech != stored.freeleech));
}

// Oldest first.
std::vector<Slot> line_up(store::Sql& sql, const std::vector<store::KnownItem>& known, std::vector<feed::Item>& fetched,
                          Time now) {
  std::vector<Slot> slots;
  std::pmr::monotonic_buffer_resource arena;
  std::pmr::unordered_map<std::string_view, std::size_t> by_guid(known.size() + fetched.size(), &arena);
  for (const auto& item : known) {
    by_guid[item.guid] = slots.size();
    slots.push_back({item.id, item.date, &item});
  }
  for (auto& item : fetched) {
    if (item.guid.empty()) continue;
    const auto [found, is_new] = by_guid.try_emplace(item.guid, slots.size());
    if (is_new) slots.push_back({.date = item.published.value_or(now)});
    if (Slot& slot = slots[found->second]; slot.listed == nullptr) slot.listed = &item;
  }
  // Feeds list the newest first, so ids run the other way and settle equal dates.
  if (const auto added = static_cast<std::int64_t>(slots.size() - known.size()); added > 0) {
    store::Id id = store::reserve_item_ids(sql, added);
    std::for_each(slots.rbegin(), slots.rbegin() + added, [&](Slot& slot) { slot.id = id++; });
  }
  std::ranges::sort(slots, {}, [](const Slot& slot) { return std::pair(slot.date, slot.id); });
  return slots;
}

}  // namespace

std::vector<store::Headline> merge_articles(delivery::Journal& journal, const store::Source& source,
                                            std::vector<feed::Item>& fetched, std::size_t max_articles) {
  store::Sql& sql = journal.sql;
  const auto known = store::known_items_of(sql, source.id);
  const auto slots = line_up(sql, known, fetched, journal.now);
  std::vector<store::Headline> unseen;
  for (std::size_t rank = slots.size(); const auto& [id, date, stored, listed] : slots) {
    const bool trimmed = rank-- > max_articles;
    if (listed == nullptr && (trimmed || stored->trimmed)) {
      store::remove_item(sql, id);
    } else if (stored == nullptr) {
      store::Item item{id, source.id, false, trimmed, !source.primed, date, std::move(*listed), journal.now};
      store::save_item(sql, item);
      if (!trimmed) unseen.push_back({id, date, std::move(item.entry.title)});
      *listed = std::move(item.entry);
    } else if (listed != nullptr && has_changed(*stored, *listed)) {
      store::Item item = store::find_item(sql, id).value();
      item.trimmed = trimmed;
      item.entry = *listed;
      store::remove_item(sql, id);
      store::save_item(sql, item);
      if (!recognise(journal, source, item) && !item.read && !trimmed) unseen.push_back({id, date, item.entry.title});
    } else if (trimmed != stored->trimmed) {
      store::set_trimmed(sql, id, trimmed);
      if (!stored->read && !trimmed) unseen.push_back({id, date, stored->title});
    }
  }
  return unseen;
}

std::set<std::string> dropped_before_import(store::Sql& sql, const store::Source& source,
                                            const std::vector<feed::Item>& fetched, Time dealt_with_until) {
  std::set<std::string> known;
  for (auto& item : store::known_items_of(sql, source.id)) known.insert(std::move(item.guid));
  std::set<std::string> dropped;
  bool follows_known = false;  // feeds list the newest first, which is all that dates an undated article
  for (const feed::Item& item : fetched) {
    const bool is_old =
        item.published ? *item.published <= dealt_with_until : follows_known && dealt_with_until != Time();
    if (is_old && !known.contains(item.guid)) dropped.insert(item.guid);
    follows_known |= known.contains(item.guid);
  }
  return dropped;
}

void mark_guids_read(store::Sql& sql, const store::Source& source, const std::set<std::string>& guids) {
  for (const auto& item : store::known_items_of(sql, source.id)) {
    if (guids.contains(item.guid)) store::mark_item_read(sql, item.id);
  }
}

}  // namespace weir::polling
