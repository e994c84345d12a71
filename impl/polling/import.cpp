#include "polling/import.hpp"

#include <algorithm>

#include "base/url.hpp"
#include "polling/feeds.hpp"
#include "polling/merge.hpp"
#include "store/imports.hpp"
#include "store/items.hpp"
#include "store/ledger.hpp"

namespace weir::polling {
namespace {

Result<store::Source> insert_under_free_name(store::Sql& sql, const imports::Feed& feed,
                                             const config::RssSettings& rss) {
  const std::string wanted =
      feed.path.ends_with('\\') ? feed.path + parse_url(feed.url).value_or(Url{}).host : feed.path;
  return insert_feed(sql, {free_path(sql, wanted), feed.url, feed.interval}, rss);
}

void store_articles(store::Sql& sql, const store::Source& source, const imports::Feed& feed, Time now) {
  std::optional<Time> oldest;
  std::set<std::string_view> guids;
  for (const auto& [entry, read] : feed.articles) {
    if (!guids.insert(entry.guid).second) continue;
    const Time date = entry.published.value_or(now);
    store::save_item(sql, {.id = store::reserve_item_ids(sql, 1),
                           .source_id = source.id,
                           .read = read,
                           .in_first_fetch = true,
                           .date = date,
                           .entry = entry});
    oldest = std::min(date, oldest.value_or(date));
  }
  if (oldest) store::note_import(sql, source.id, feed.has_dropped_older ? *oldest : Time());
}

// Returns the keys of what was read.
store::ledger::Keys carry_read_flags(store::Sql& sql, const store::Source& source, const imports::Feed& feed) {
  std::set<std::string> guids;

  store::ledger::Keys keys;
  for (const auto& [entry, read] : feed.articles) {
    if (!read) continue;
    guids.insert(entry.guid);
    keys += store::ledger::keys_of(source, entry);
  }
  mark_guids_read(sql, source, guids);
  return keys;
}

}  // namespace

Result<std::vector<Result<store::Source>>> import_feeds(Pipeline& pipeline, const Import& import) {
  const Time now = pipeline.context.clock.now();
  std::vector<Result<store::Source>> sources;
  TRY(pipeline.context.db.write([&](store::Sql& sql) {
    store::ledger::Keys taken;
    for (const auto& hash : import.info_hashes) taken += store::ledger::keys_of_info_hash(lower(hash));
    for (const auto& folder : import.tree.folders) {
      std::ignore = insert_folder(sql, folder);  // its feeds report the cause
    }
    for (const imports::Feed& feed : import.tree.feeds) {
      const auto known = store::source_with_url(sql, feed.url);
      const auto& source =
          sources.emplace_back(known ? *known : insert_under_free_name(sql, feed, pipeline.context.settings.rss));
      if (!source) continue;
      if (!known) store_articles(sql, *source, feed, now);
      taken += carry_read_flags(sql, *source, feed);
    }
    if (taken.empty()) return;
    store::Grab holder{.state = store::GrabState::already,
                       .rule = '(' + import.program + ')',
                       .title = "what was read or held in " + import.program,
                       .created_at = now,
                       .changed_at = now};
    store::save_grab(sql, holder);
    store::ledger::claim(sql, taken, holder.id);
  }));
  for (const auto& source : sources) {
    if (source) pipeline.scheduler.source_changed(source->id);
  }
  return sources;
}

}  // namespace weir::polling
