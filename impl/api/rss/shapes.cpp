#include "api/rss/shapes.hpp"

#include "base/secret.hpp"

namespace weir::api::rss {
namespace {

Json taken_json(const std::optional<store::Grab>& grab) {
  if (!grab || !grab->is_settled()) return nullptr;
  const std::string outcome = grab->state == store::GrabState::delivered ? "added"
                              : grab->state == store::GrabState::already ? "already"
                                                                         : "refused: " + grab->reason;
  return {{"rule", grab->rule},
          {"at", unix_seconds(grab->changed_at)},
          {"info_hash", grab->info_hash},
          {"outcome", outcome}};
}

}  // namespace

Json feed_json(polling::Pipeline& pipeline, store::Sql& sql, const store::Source& feed, bool loading) {
  const auto counts = store::count_items(sql, feed.id);
  const auto way =
      delivery::way_out(pipeline.context.settings, pipeline.outbox.rules().current(sql)->engine_of_feed(sql, feed.url));
  return {{"id", feed.id},
          {"uid", feed.uid},
          {"path", feed.path},
          {"name", feed.name()},
          {"url", feed.url},
          {"url_masked", mask_url(feed.url)},
          {"title", feed.title},
          {"refresh_secs", feed.interval.count()},
          {"last_refresh", unix_seconds(feed.last_poll.value_or(Time()))},
          {"next_refresh", unix_seconds(feed.next_poll().value_or(Time()))},
          {"last_error", feed.last_error},
          {"loading", loading},
          {"articles", counts.all},
          {"unread", counts.unread},
          {"engine", name_of(way.engine)},
          {"via", way.via()},
          {"blocked", or_null(way.blocked)}};
}

Json article_json(const polling::Article& article) {
  const feed::Item& entry = article.item.entry;
  return {{"guid", entry.guid},
          {"title", entry.title},
          {"torrent_url", entry.download_url},
          {"link", entry.link},
          {"description", entry.description},
          {"author", entry.author},
          {"category", entry.category},
          {"date", unix_seconds(article.item.date)},
          {"size", entry.size},
          {"read", article.item.read},
          {"taken", taken_json(article.grab)}};
}

Json rule_json(const judge::RuleDocument& document) {
  Json json = judge::write_rule(document);
  json["name"] = document.rule.name;
  return json;
}

Json matching_json(const std::vector<polling::FeedMatches>& matches) {
  Json feeds = Json::array();
  std::size_t count = 0;
  std::size_t would_add = 0;
  for (const auto& [feed, articles] : matches) {
    count += articles.size();
    would_add +=
        std::ranges::count_if(articles, [](const auto& article) { return !article.item.read && !article.grab; });
    feeds.push_back(
        {{"id", feed.id}, {"path", feed.path}, {"name", feed.name()}, {"articles", json_list(articles, article_json)}});
  }
  return {{"count", count}, {"would_add", would_add}, {"feeds", std::move(feeds)}};
}

Json category_json(const store::Category& category) {
  return {{"id", category.id},
          {"name", category.name},
          {"save_path", category.save_path},
          {"mode", name_of(category.mode)}};
}

Json event_json(const store::Event& event) {
  return {{"at", unix_seconds(event.at)},
          {"workflow_name", (event.action == store::Action::rss_add ? "RSS: " : "Subscription: ") + event.rule},
          {"info_hash", event.info_hash},
          {"torrent_name", event.title},
          {"action", name_of(event.action)},
          {"outcome", name_of(event.outcome)},
          {"detail", event.detail}};
}

}  // namespace weir::api::rss
