#include "polling/subscription_poller.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "base/secret.hpp"
#include "polling/hit_pass.hpp"
#include "polling/outcome.hpp"
#include "runtime/log.hpp"
#include "store/categories.hpp"

namespace weir::polling {
namespace {

Time end_of_pause(Time named, Time now) { return std::clamp(named, now + 1min, now + 24h); }

// Whether what a poll found is still wanted, after what was done to its subscription meanwhile.
bool still_applies(const store::StoredSubscription& before, const store::StoredSubscription& now) {
  const bool was_switched_off = before.document.enabled && !now.document.enabled;
  return !was_switched_off && asks_the_same(before.document, now.document) &&
         before.source.primed == now.source.primed && before.reviews_next == now.reviews_next;
}

void record_listing(delivery::Journal& journal, store::StoredSubscription& stored, const sources::Poll& poll,
                    sources::Candidates found, store::Run& run) {
  store::Source& source = stored.source;
  note_success(source);
  source.etag = poll.source.etag;
  source.last_modified = poll.source.last_modified;
  source.is_local = poll.source.is_local;
  run.warning = poll.warning;
  archive_candidates(poll.context, journal, stored, std::move(found), run);
  source.primed = true;
  stored.reviews_next = false;
  if (store::retry_grabs(journal.sql, source.id) > 0) journal.effects.fills_outbox = true;
}

}  // namespace

Result<> SubscriptionPoller::poll(store::Id id, std::stop_token stop) {
  Engine engine{};
  const auto asked = TRY(context_.db.read([&](store::Sql& sql) {
    auto stored = store::find_subscription(sql, id);
    if (stored) {
      engine = store::category_by_reference(sql, stored->document.category.text).value_or(store::Category{}).mode;
    }
    return stored;
  }));
  if (!asked) return {};
  store::Run run{.uid = random_uuid(), .started_at = context_.clock.instant()};
  sources::Poll poll{
      context_, egress_, asked->document, asked->source, {}, engine, !asked->source.primed || asked->reviews_next,
      stop};
  auto found = [&]() -> Result<sources::Candidates> {
    poll.secret = TRY(context_.vault.unseal(asked->secret));
    return TRY(sources::find_kind(asked->document.kind))->poll(poll);
  }();
  if (!found && stop.stop_requested()) return {};
  count_poll(context_.metrics, !found ? "failed" : found->empty() ? "unchanged" : "changed");

  return outbox_.transact([&](delivery::Journal& journal) {
    auto stored = store::find_subscription(journal.sql, id);
    if (!stored || !still_applies(*asked, *stored)) return;
    store::Source& source = stored->source;
    const auto limited_until = found ? std::nullopt : found.error().retry_at;
    if (found) {
      record_listing(journal, *stored, poll, *std::move(found), run);
    } else if (limited_until) {
      run.error = fmt::format("{}; waiting until {}", one_line(mask(found.error().message)),
                              format_rfc3339(end_of_pause(*limited_until, journal.now)));
      log::info("subscription {}: {}", source.path, run.error);
    } else {
      note_failure(journal, source, found.error());
      run.error = source.last_error;
    }
    source.last_poll = journal.now;
    source.retry_at = limited_until
                          ? end_of_pause(*limited_until, journal.now)
                          : subscription::next_run(stored->document, source.uid, source.failures, journal.now);
    if (poll.not_before) source.retry_at = std::max(*source.retry_at, end_of_pause(*poll.not_before, journal.now));
    run.finished_at = context_.clock.instant();
    store::add_run(journal.sql, id, run);
    store::save_subscription(journal.sql, *stored);
  });
}

Result<> SubscriptionPoller::compact() {
  const Seconds kept = context_.settings.keep_skipped;
  if (kept == 0s) return {};
  return context_.db.write([&](store::Sql& sql) { store::compact_hits(sql, context_.clock.instant() - kept); });
}

}  // namespace weir::polling
