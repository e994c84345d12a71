#include "polling/poller.hpp"

#include "base/secret.hpp"
#include "base/url.hpp"
#include "polling/merge.hpp"
#include "polling/outcome.hpp"
#include "polling/rule_pass.hpp"
#include "store/imports.hpp"

namespace weir::polling {

Result<> Poller::poll(store::Id id, std::stop_token stop) {
  Engine engine{};
  const auto asked = TRY(context_.db.read([&](store::Sql& sql) {
    auto source = store::find_source(sql, id);
    if (source) engine = outbox_.rules().current(sql)->engine_of_feed(sql, source->url);
    return source;
  }));
  if (!asked) return {};
  auto fetched = fetch(*asked, engine);
  if (!fetched && stop.stop_requested()) return {};
  count_poll(context_.metrics, !fetched ? "failed" : fetched->feed ? "changed" : "unchanged");

  return outbox_.transact([&](delivery::Journal& journal) {
    auto source = store::find_source(journal.sql, id);
    if (!source || source->url != asked->url) return;
    source->last_poll = journal.now;
    source->retry_at.reset();
    fetched ? record_success(journal, *source, *fetched) : record_failure(journal, *source, fetched.error());
    store::save_source(journal.sql, *source);
  });
}

Result<Poller::Fetched> Poller::fetch(const store::Source& source, Engine engine) {
  const net::Request request{.url = source.url, .headers = delivery::validators_of(source)};
  const net::Response response = TRY(egress_.fetch(engine, request));
  if (is_magnet(response.url)) {
    return fail(Errc::failed, "{} redirects to a magnet, not to a feed", mask_url(source.url));
  }
  if (response.status == 304) {
    if (request.headers.empty()) return fail(Errc::failed, "{} answered 304 to a plain request", mask_url(source.url));
    return Fetched{{}, std::nullopt, source.etag, source.last_modified, source.digest, response.from_local};
  }
  // Many trackers send no validators, and the same bytes again.
  Fetched fetched{.etag = std::string(response.header("ETag")),
                  .last_modified = std::string(response.header("Last-Modified")),
                  .digest = std::to_string(std::hash<std::string>()(response.body)) +
                            std::string(response.header("Content-Type")) +
                            std::to_string(context_.settings.rss.max_articles),
                  .from_local = response.from_local};
  if (fetched.digest == source.digest) return fetched;
  fetched.turn = egress_.turn_to_read(response);
  auto feed = feed::read_feed(response.body, {response.url, response.header("Content-Type")});
  if (!feed) return fail(Errc::failed, "{}: {}", mask_url(source.url), feed.error().message);
  fetched.feed = *std::move(feed);
  return fetched;
}

void Poller::record_success(delivery::Journal& journal, store::Source& source, Fetched& fetched) {
  note_success(source);
  source.is_local = fetched.from_local;
  source.etag = fetched.etag;
  source.last_modified = fetched.last_modified;
  source.digest = fetched.digest;

  std::vector<store::Headline> articles;
  if (fetched.feed) {
    source.title = fetched.feed->title;
    const auto imported = source.primed ? std::nullopt : store::end_import(journal.sql, source.id);
    const auto dropped =
        imported ? dropped_before_import(journal.sql, source, fetched.feed->items, *imported) : std::set<std::string>();
    articles = merge_articles(journal, source, fetched.feed->items, context_.settings.rss.max_articles);
    if (imported) mark_guids_read(journal.sql, source, dropped);
    source.needs_judging |= imported.has_value();
  }
  source.primed = true;
  if (std::exchange(source.needs_judging, false)) articles = store::unread_headlines_of(journal.sql, source.id, false);
  // Those beyond max_articles were fetched too, so they are judged with each fetch.
  for (auto& article : store::unread_headlines_of(journal.sql, source.id, true)) articles.push_back(std::move(article));
  if (store::retry_grabs(journal.sql, source.id) > 0) journal.effects.fills_outbox = true;
  offer_to_rules(context_, journal, source, std::move(articles));
}

void Poller::record_failure(delivery::Journal& journal, store::Source& source, const Error& error) {
  if (const Time until = egress_.pacer().held_until(delivery::host_of(source.url)); until > journal.now) {
    // A server that keeps refusing with a short pause is not asked at that rate.
    const Seconds backoff = source.failures == 0 ? 0s : 15s * (1 << std::min(source.failures, 16));
    source.retry_at = std::max(until, journal.now + std::min(backoff, source.interval));
  }
  note_failure(journal, source, error);
}

Result<> Poller::judge_again(std::stop_token stop) {
  for (const store::Id id : TRY(context_.db.read(store::sources_to_judge))) {
    if (stop.stop_requested()) break;
    TRY(outbox_.transact([&](delivery::Journal& journal) { offer_marked_feeds(context_, journal, id); }));
  }
  return {};
}

}  // namespace weir::polling
