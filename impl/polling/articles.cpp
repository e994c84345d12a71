#include "polling/articles.hpp"

#include "base/crypto.hpp"
#include "polling/feeds.hpp"
#include "polling/rule_pass.hpp"
#include "store/ledger.hpp"

namespace weir::polling {

Article with_grab(store::Sql& sql, const store::Source& source, store::Item item) {
  auto holders = store::ledger::holders(sql, store::ledger::keys_of(source, item.entry));
  return {std::move(item), holders.empty() ? std::nullopt : std::optional(std::move(holders.front()))};
}

std::string article_id(store::Id feed, std::string_view guid) {
  return to_hex(sha256(fmt::format("{}:{}", feed, guid)).substr(0, 4));
}

Result<FoundArticles> find_articles(store::Sql& sql, const ArticleQuery& query) {
  const std::string in_title = fold_case(query.in_title), named = fold_case(query.named);
  const auto is_wanted = [&](store::Id feed, const store::KnownItem& item) {
    if (item.trimmed || (query.only_unread && item.read)) return false;
    if (!in_title.empty() && fold_case(item.title).find(in_title) == std::string::npos) return false;
    return named.empty() || fold_case(item.title) == named || fold_case(item.guid) == named ||
           (named.size() == 8 && article_id(feed, item.guid) == named);
  };
  FoundArticles found;
  for (const store::Id id : query.feeds) found.feeds[id] = TRY(find_feed(sql, id));
  if (query.feeds.empty()) {
    for (const auto& feed : store::all_sources(sql)) found.feeds[feed.id] = feed;
  }
  std::vector<std::pair<Time, store::Id>> matches;
  for (const auto& [id, feed] : found.feeds) {
    for (const auto& item : store::known_items_of(sql, id)) {
      if (is_wanted(id, item)) matches.emplace_back(item.date, item.id);
    }
  }
  found.total = matches.size();
  std::ranges::sort(matches, std::greater());
  matches.resize(std::min(matches.size(), query.limit));
  for (const auto& [date, id] : matches) {
    store::Item item = store::find_item(sql, id).value();
    const store::Source& feed = found.feeds.at(item.source_id);
    found.newest.push_back(with_grab(sql, feed, std::move(item)));
  }
  return found;
}

std::int64_t mark_read(store::Sql& sql, const store::Source& source, const std::optional<std::string>& guid) {
  if (!guid) return store::mark_source_read(sql, source.id);
  const auto item = store::item_with_guid(sql, source.id, *guid);
  return item ? store::mark_item_read(sql, item->id) : 0;
}

Result<store::Grab> download_article(Pipeline& pipeline, store::Id feed, const std::string& guid,
                                     const AddOptions& options) {
  TRY(check_enabled(pipeline));
  store::Grab grab = TRY(pipeline.context.db.read([&](store::Sql& sql) -> Result<store::Grab> {
    const auto source = TRY(find_feed(sql, feed));
    const auto item = store::item_with_guid(sql, feed, guid);
    if (!item) return fail(Errc::not_found, "feed {} has no article with this guid", feed);
    store::Grab made = grab_for(source, *item);
    made.ledger_keys = store::ledger::keys_of(source, item->entry);
    return made;
  }));
  grab.options = options;
  return pipeline.outbox.deliver_now(grab);
}

Result<store::Grab> download_link(Pipeline& pipeline, const std::string& link, const AddOptions& options) {
  const auto from_hash =
      link.find(':') == std::string::npos ? payload::read_magnet("magnet:?xt=urn:btih:" + link) : fail(Error{});
  return pipeline.outbox.deliver_now(
      {.link = from_hash ? from_hash->bytes : link, .from_local = true, .options = options});
}

Result<store::Grab> download_file(Pipeline& pipeline, std::string_view bytes, const AddOptions& options) {
  const auto payload = payload::read_file(bytes);
  if (!payload) return fail(Errc::invalid, "the file {}", payload.error().message);
  return pipeline.outbox.deliver_now({.options = options}, *payload);
}

}  // namespace weir::polling
