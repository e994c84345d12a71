#include "polling/hit_pass.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "base/url.hpp"
#include "polling/outcome.hpp"
#include "store/categories.hpp"
#include "store/ledger.hpp"
#include "subscription/indexer_items.hpp"

namespace weir::polling {
namespace {

using subscription::Candidate;

// A version 7 UUID. Among the hits of one poll, those that were listed first sort last.
std::string hit_uid(Instant discovered_at, std::size_t position) {
  const std::size_t rank = (1U << 24) - 1 - position;
  const auto millis = static_cast<std::uint64_t>(discovered_at.time_since_epoch().count());
  return fmt::format("{:08x}-{:04x}-7{:03x}-8{:03x}-{}", millis >> 16, millis & 0xffff, rank >> 12, rank & 0xfff,
                     to_hex(random_bytes(6)));
}

// The first of its categories that is mapped, else the most specific.
std::string source_category_of(const Candidate& candidate, const subscription::Subscription& subscription) {
  for (const auto& mapping : subscription.category_map) {
    if (std::ranges::count(candidate.categories, mapping.source_category.text) > 0) return mapping.source_category.text;
  }
  return candidate.categories.empty() ? "" : candidate.categories.back();
}

AddOptions options_for(store::Sql& sql, const subscription::Subscription& subscription, const store::Hit& hit) {
  const auto mapping = std::ranges::find_if(
      subscription.category_map, [&](const auto& one) { return one.source_category.text == hit.entry.category; });
  const auto& reference = mapping == subscription.category_map.end() ? subscription.category : mapping->category;
  const auto category = store::category_by_reference(sql, reference.text);
  return {.category = category              ? category->name
                      : reference.is_number ? ""
                                            : reference.text,
          .priority = subscription.priority,
          .password = hit.password};
}

store::Recipe recipe_for(const store::StoredSubscription& stored, const sources::Kind& kind, const store::Hit& hit) {
  return {.kind = kind.retrieve != nullptr ? kind.name : "",
          .media_type = hit.entry.media_type,
          .attributes = hit.entry.attributes,
          .api_url = stored.document.url,
          .secret = stored.secret};
}

class HitPass {
 public:
  HitPass(const delivery::Context& context, delivery::Journal& journal, const store::StoredSubscription& stored)
      : context_(context),
        journal_(journal),
        stored_(stored),
        judge_(subscription::Judge::compile(stored.document).value()),
        is_backlog_(!stored.source.primed && sources::find_kind(stored.document.kind).value()->has_backlog),
        discovered_at_(std::max(context.clock.instant(),
                                store::newest_discovery(journal.sql, stored.source.id).value_or(Instant()) + 1ms)) {}

  void run(sources::Candidates found, store::Run& run) {
    run.found = std::ssize(found);
    std::vector<store::Hit> accepted;
    for (std::size_t position = 0; position < found.size(); ++position) {
      auto hit = new_hit(std::move(found[position]), position);
      if (!hit) continue;
      ++(hit->reason.empty() ? run.accepted : run.skipped);
      hit->reason.empty() ? accepted.push_back(*std::move(hit)) : store::save_hit(journal_.sql, *hit);
    }
    std::ranges::stable_sort(accepted, {}, [](const store::Hit& hit) { return hit.entry.published; });
    std::vector<store::Grab> held;
    for (store::Hit& hit : accepted) {
      const store::Grab grab = grab_hit(journal_, stored_, hit, reason_to_hold());
      if (grab.state == store::GrabState::review) held.push_back(grab);
    }
    journal_.announce_held(held);
    count_verdicts(context_.metrics, held.empty() ? "taken" : "held", run.accepted);
    count_verdicts(context_.metrics, "rejected", run.skipped);
  }

 private:
  const char* reason_to_hold() const {
    if (stored_.document.mode == subscription::Mode::review) return "its subscription reviews first";
    if (is_backlog_ && stored_.document.backlog.mode == subscription::Backlog::review_all) {
      return "it is part of the backlog";
    }
    return stored_.reviews_next ? "its subscription was changed or cleared, so it may be old" : nullptr;
  }

  // Nothing if the subscription knows it, or it has no link.
  std::optional<store::Hit> new_hit(Candidate candidate, std::size_t position) {
    store::Sql& sql = journal_.sql;
    const store::Id source = stored_.source.id;
    if (candidate.entry.download_url.empty()) return std::nullopt;
    if (!candidate.copy_key.empty() && store::find_seen(sql, source, candidate.copy_key)) return std::nullopt;
    if (candidate.password.empty()) candidate.password = subscription::split_password(candidate.entry.title).first;
    if (const auto known = store::find_seen(sql, source, candidate.key)) {
      if (candidate.copy_key.empty()) refresh(*known, candidate);
      return std::nullopt;
    }
    for (const auto& holder : store::ledger::holders(sql, store::ledger::keys_of_hit(stored_.source, candidate.key))) {
      if (holder.state == store::GrabState::dismissed) continue;
      store::note_seen(sql, source, candidate.key, "");
      return std::nullopt;
    }
    const auto skip = judge_.reason_to_skip(candidate, is_backlog_).value_or(judge::Rejection{});
    store::Hit hit{.uid = hit_uid(discovered_at_, position),
                   .source_id = source,
                   .discovered_at = discovered_at_,
                   .reason = skip.field,
                   .key = candidate.key,
                   .password = candidate.password,
                   .wanted = std::string(truncate(skip.wanted, 256)),
                   .got = skip.got == candidate.entry.title ? "" : skip.got};
    // A copy that a filter skips leaves the episode open for the others.
    if (!candidate.copy_key.empty() && !hit.reason.empty() && hit.reason != "backlog") hit.key = candidate.copy_key;
    candidate.entry.category = source_category_of(candidate, stored_.document);
    hit.entry = std::move(candidate.entry);
    store::note_seen(sql, source, hit.key, hit.uid);
    return hit;
  }

  // A hit that still waits gets the link as it is listed now.
  void refresh(const std::string& uid, const Candidate& candidate) {
    auto hit = store::find_hit(journal_.sql, uid);
    if (!hit || !hit->grab_id || hit->discovered_at == discovered_at_) return;
    const auto listed = std::tie(candidate.entry.download_url, candidate.entry.media_type, candidate.entry.attributes,
                                 candidate.password);
    auto kept = std::tie(hit->entry.download_url, hit->entry.media_type, hit->entry.attributes, hit->password);
    if (kept == listed || store::find_grab(journal_.sql, *hit->grab_id).value().is_settled()) return;
    const bool has_new_link = hit->entry.download_url != candidate.entry.download_url;
    kept = listed;
    store::save_hit(journal_.sql, *hit);
    update_waiting_grab(journal_, stored_, *hit, has_new_link);
  }

  const delivery::Context& context_;
  delivery::Journal& journal_;
  const store::StoredSubscription& stored_;
  const subscription::Judge judge_;
  const bool is_backlog_;
  const Instant discovered_at_;
};

}  // namespace

bool asks_the_same(const subscription::Subscription& one, const subscription::Subscription& other) {
  const auto question = [](const subscription::Subscription& s) {
    return std::tie(s.url, s.kind, s.git_release, s.source_categories, s.indexer_search, s.every_release);
  };
  return question(one) == question(other);
}

void archive_candidates(const delivery::Context& context, delivery::Journal& journal,
                        const store::StoredSubscription& stored, sources::Candidates found, store::Run& run) {
  if (!found.empty()) HitPass(context, journal, stored).run(std::move(found), run);
}

store::Grab grab_hit(delivery::Journal& journal, const store::StoredSubscription& stored, store::Hit& hit,
                     const char* reason_to_hold, bool is_requeue) {
  const sources::Kind& kind = *sources::find_kind(stored.document.kind).value();
  store::Grab grab{
      .source_id = stored.source.id,
      .rule = stored.document.name,
      .title = subscription::split_password(hit.entry.title).second,
      .link = hit.entry.download_url,
      .from_local = stored.source.is_local,
      .info_hash = hit.entry.info_hash,
      .size = hit.entry.size,
      .options = options_for(journal.sql, stored.document, hit),
      .origin = store::Origin::subscription,
      .is_requeue = is_requeue,
      .is_download = !kind.lists_payloads && !delivery::names_a_payload(hit.entry.download_url, hit.entry.media_type)};
  reason_to_hold != nullptr ? journal.hold(grab, store::Hold::none, reason_to_hold) : journal.queue(grab);
  store::save_recipe(journal.sql, grab.id, recipe_for(stored, kind, hit));
  store::ledger::take_over(journal.sql, store::ledger::keys_of_hit(stored.source, hit.key), grab.id);
  hit.grab_id = grab.id;
  hit.reason.clear();
  store::save_hit(journal.sql, hit);
  return grab;
}

void update_waiting_grab(delivery::Journal& journal, const store::StoredSubscription& stored, const store::Hit& hit,
                         bool has_new_link) {
  store::Grab grab = store::find_grab(journal.sql, hit.grab_id.value()).value();
  grab.rule = stored.document.name;
  grab.options = options_for(journal.sql, stored.document, hit);
  grab.next_attempt = {};
  if (has_new_link) grab.link = hit.entry.download_url;
  store::save_grab(journal.sql, grab);
  journal.effects.fills_outbox |= grab.state == store::GrabState::queued;

  store::Recipe recipe = store::recipe_of(journal.sql, grab.id);
  recipe.media_type = hit.entry.media_type;
  recipe.attributes = hit.entry.attributes;
  if (same_origin(recipe.api_url, stored.document.url)) recipe.secret = stored.secret;
  store::save_recipe(journal.sql, grab.id, recipe);
}

}  // namespace weir::polling
