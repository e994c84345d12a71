#include "delivery/journal.hpp"

#include "base/crypto.hpp"
#include "base/secret.hpp"
#include "delivery/destinations.hpp"
#include "delivery/rule_memory.hpp"
#include "store/items.hpp"
#include "store/ledger.hpp"
#include "store/rules.hpp"

namespace weir::delivery {

using store::Grab;
using store::GrabState;

constexpr auto already_there = "already in this client";

void Journal::queue(Grab& grab) {
  if (grab.id == 0) grab.created_at = now;
  if (grab.key.empty()) grab.key = to_hex(random_bytes(8));
  grab.state = GrabState::queued;
  grab.reason.clear();
  grab.changed_at = now;
  grab.attempts = 0;
  grab.next_attempt = {};
  store::save_grab(sql, grab);
  effects.fills_outbox = true;
}

void Journal::queue_for_later(Grab& grab, Time due) {
  queue(grab);
  grab.reason = fmt::format("waits until {} for a better copy", format_rfc3339(due));
  grab.next_attempt = due;
  store::save_grab(sql, grab);
}

void Journal::replace(store::Id waiting, const Grab& better) {
  const Grab beaten = store::find_grab(sql, waiting).value();
  log(beaten, store::Outcome::skipped, fmt::format("replaced by the better copy \"{}\"", better.title));
  store::remove_grab(sql, waiting);
}

void Journal::hold(Grab& grab, store::Hold hold, std::string reason) {
  if (grab.id == 0) {
    grab.created_at = now;
  } else {
    release_episode(grab);
  }
  grab.state = GrabState::review;
  grab.hold = hold;
  grab.reason = std::move(reason);
  grab.changed_at = now;
  store::save_grab(sql, grab);
}

void Journal::announce_held(const std::vector<Grab>& grabs) {
  if (grabs.empty()) return;
  const Grab& first = grabs.front();
  const auto others = grabs.size() > 1 ? fmt::format(", with {} more", grabs.size() - 1) : "";
  log(first, store::Outcome::held, fmt::format("waits in review{}: {}", others, first.reason));
  effects.notices.push_back({Notice::Kind::review, first.title + others, first.reason});
}

void Journal::hold_all(std::vector<Grab> grabs, store::Hold hold, const std::string& reason) {
  std::erase_if(grabs, [](const Grab& grab) { return grab.is_manual(); });
  for (Grab& grab : grabs) this->hold(grab, hold, reason);
  announce_held(grabs);
}

void Journal::accept_payload(Grab& grab, const payload::Payload& payload) {
  const auto keys = store::ledger::keys_of(payload);
  if (grab.title.empty()) {  // under the name that it had before, a folder knows a file that is still there
    const auto earlier = store::ledger::holders(sql, keys);
    grab.title = !earlier.empty() ? earlier.front().title : payload.name.empty() ? payload.info_hash : payload.name;
  }
  grab.info_hash = payload.info_hash;
  if (payload.kind == payload::Kind::file) {  // it is staged already, which makes this the intent
    grab.title = payload.name;
    grab.client = Destinations::built_in;
    grab.client_path = store::recipe_of(sql, grab.id).staged_in.value_or("");
  }
  if (grab.is_manual()) {
    grab.ledger_keys += keys;
  } else {
    if (!grab.is_requeue && settle_if_duplicate(grab, keys)) return;
    store::ledger::take_over(sql, keys, grab.id);
  }
  grab.reason.clear();
  grab.attempts = 0;
  grab.next_attempt = {};
  store::save_payload(sql, grab, payload);
  if (const auto suspicion =
          grab.is_manual() ? std::nullopt : suspicion_of(rules.find(sql, grab.rule_id).get(), grab.title, payload)) {
    return hold_all({grab}, store::Hold::suspect, *suspicion);
  }
  effects.fills_outbox = true;
}

bool Journal::settle_if_duplicate(Grab& grab, const std::string& ledger_keys) {
  for (const Grab& holder : store::ledger::holders(sql, ledger_keys)) {
    if (holder.id == grab.id || holder.state == GrabState::refused) continue;
    const bool is_had = holder.state == GrabState::delivered || holder.state == GrabState::already;
    is_had ? remember_for_rule(grab) : release_episode(grab);
    log(grab, store::Outcome::skipped,
        is_had ? already_there : fmt::format("the same download as \"{}\"", holder.title));
    withdraw_intent(grab);
    settle(grab, GrabState::already, fmt::format("a duplicate of \"{}\"", holder.title));
    return true;
  }
  return false;
}

void Journal::settle_as_repeat(Grab& grab) {
  constexpr auto reason = "the rule has taken another copy of this episode";
  log(grab, store::Outcome::skipped, reason);
  settle(grab, GrabState::already, reason);
}

void Journal::settle_delivered(Grab& grab, bool was_there) {
  for (const Grab& holder : store::ledger::holders(sql, grab.ledger_keys)) {
    auto overtaken = store::find_grab(sql, holder.id);  // one grab may hold several of the keys
    if (overtaken->is_settled()) continue;
    remember_for_rule(*overtaken);
    withdraw_intent(*overtaken);
    settle(*overtaken, GrabState::already, "downloaded by hand");
  }
  store::ledger::take_over(sql, grab.ledger_keys, grab.id);
  remember_for_rule(grab);
  log(grab, was_there ? store::Outcome::skipped : store::Outcome::applied, was_there ? already_there : "");
  settle(grab, was_there ? GrabState::already : GrabState::delivered, was_there ? already_there : "");
  if (was_there) return;
  effects.notices.push_back(
      {Notice::Kind::delivered, grab.title, fmt::format("wanted by {}, given to {}", grab.rule, grab.client)});
}

void Journal::dismiss(Grab& grab) {
  if (grab.state == GrabState::queued) release_episode(grab);
  log(grab, store::Outcome::skipped, grab.state == GrabState::queued ? "cancelled" : "dismissed in review");
  withdraw_intent(grab);
  settle(grab, GrabState::dismissed, "dismissed");
}

void Journal::fail_attempt(Grab& grab, const Error& error, Time next_attempt) {
  const std::string reason = one_line(mask(error.message));
  const bool is_final = error.code == Errc::invalid;
  Grab shown = grab;
  shown.info_hash.clear();
  // A client that is down is tried often, which would fill the log with one message.
  if (!grab.kind || reason != grab.reason) {
    log(shown, store::Outcome::failed,
        is_final || grab.is_manual() ? reason : reason + "; tried again at the next pass");
  }
  if (grab.is_manual() || is_final) withdraw_intent(grab);
  if (grab.is_manual()) {
    store::remove_grab(sql, grab.id);
  } else if (is_final && grab.origin == store::Origin::subscription) {  // a hit is never lost
    forget_payload(grab);
    hold_all({grab}, store::Hold::unreachable, reason);
  } else if (is_final) {
    release_episode(grab);
    grab.info_hash.clear();
    settle(grab, GrabState::refused, reason);
    effects.attempts.pop_back();
  } else {
    grab.reason = reason;
    ++grab.attempts;
    grab.next_attempt = next_attempt;
    store::save_grab(sql, grab);
  }
  effects.attempts.push_back({grab, Error{error.code, reason}});
}

void Journal::settle(Grab& grab, GrabState state, std::string reason) {
  grab.state = state;
  grab.reason = std::move(reason);
  grab.changed_at = now;
  // The row stays for good, so it keeps nothing that is large or secret.
  grab.link.clear();
  grab.ledger_keys.clear();
  grab.options.password.clear();
  store::save_grab(sql, grab);
  store::remove_payload(sql, grab.id);
  if (grab.origin != store::Origin::rule) {
    if (const auto staged_in = store::recipe_of(sql, grab.id).staged_in) {
      effects.abandoned.push_back({.key = grab.key, .client = Destinations::built_in, .client_path = *staged_in});
    }
    store::remove_recipe(sql, grab.id);
  }
  if (grab.item_id) store::mark_item_read(sql, *grab.item_id);
  effects.attempts.push_back({grab});
}

void Journal::forget_payload(Grab& grab) {
  withdraw_intent(grab);
  grab.kind.reset();
  store::remove_payload(sql, grab.id);
  store::save_grab(sql, grab);
}

void Journal::withdraw_intent(Grab& grab) {
  if (grab.client.empty()) return;
  effects.abandoned.push_back(grab);
  grab.client.clear();
  store::save_grab(sql, grab);
}

void Journal::remember_for_rule(const Grab& grab) {
  const auto rule = rules.find(sql, grab.rule_id);
  if (!rule) return;
  store::add_to_history(sql, *grab.rule_id, now,
                        rule->takes_episodes_once() ? judge::episode_key(*rule, grab.title) : std::nullopt);
}

// The copies that waited behind this grab get their turn.
void Journal::release_episode(const Grab& grab) {
  const auto rule = rules.find(sql, grab.rule_id);
  if (!rule || !rule->has_memory()) return;
  store::mark_feeds_of(sql, *rule);
  effects.frees_articles = true;
}

void Journal::log(const Grab& grab, store::Outcome outcome, const std::string& detail) {
  store::add_event(
      sql, {now, grab.rule, grab.title, grab.info_hash, outcome, detail,
            grab.origin == store::Origin::subscription ? store::Action::subscription_add : store::Action::rss_add});
}

}  // namespace weir::delivery
