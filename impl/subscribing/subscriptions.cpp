#include "subscribing/subscriptions.hpp"

#include "base/crypto.hpp"
#include "base/secret.hpp"
#include "base/url.hpp"
#include "polling/hit_pass.hpp"
#include "subscribing/indexers.hpp"

namespace weir::subscribing {
namespace {

using delivery::Journal;

Result<> take_over_indexer(Pipeline& pipeline, store::Sql& sql, Draft& draft) {
  auto& document = draft.document;
  if (document.kind != "indexer") {
    return fail_as("subscription.indexer_kind", Errc::invalid, "only an indexer subscription can take over an indexer");
  }
  const auto indexer = TRY(known_indexer(sql, draft.indexer_uid));
  if (document.url.empty()) document.url = indexer.url;
  if (!same_origin(document.url, indexer.url)) {
    return fail_as("subscription.indexer_url_mismatch", Errc::invalid, "the address is not on the server of indexer {}",
                   indexer.name);
  }
  if (document.source_categories.empty()) document.source_categories = indexer.categories;
  if (draft.api_key.value_or("").empty()) draft.api_key = TRY(pipeline.context.vault.unseal(indexer.secret));
  return {};
}

void audit_script(Journal& journal, const StoredSubscription& stored, std::string_view what) {
  const auto kind = sources::find_kind(stored.document.kind);
  if (!kind || !(*kind)->runs_programs) return;
  audit(journal, store::Action::change, stored.document.name, stored.document.url,
        fmt::format("Script subscription {}; arguments: [{}]", what, join(stored.document.script_arguments, ", ")));
}

void hold_undelivered(Journal& journal, store::Id source, const std::string& reason) {
  journal.hold_all(store::grabs_of_source(journal.sql, source, store::GrabState::queued), store::Hold::orphaned,
                   reason);
}

// Stores the document, with all that follows from how it differs from the one before.
void apply_document(Journal& journal, StoredSubscription& stored, subscription::Subscription document) {
  const auto before = std::exchange(stored.document, std::move(document));
  const auto& after = stored.document;
  store::Source& source = stored.source;
  const bool is_new = source.id == 0;
  const bool is_switched_on = after.enabled && !before.enabled;
  if (is_new) {
    source = {.uid = random_uuid(), .scope = random_bytes(16)};
    stored.created_at = journal.now;
  } else if (!polling::asks_the_same(before, after)) {
    look_afresh(stored);
    source.retry_at = source.last_poll = std::nullopt;
  }
  if (is_switched_on || before.schedule != after.schedule) source.retry_at = source.last_poll = std::nullopt;
  if (is_switched_on && sources::find_kind(after.kind).value()->has_backlog) {
    source.primed = false;  // what came meanwhile is backlog
  }
  if (!after.schedule.empty() && !source.retry_at) {
    source.retry_at = subscription::next_run(after, source.uid, 0, journal.now);
  } else if (source.last_poll && before.interval != after.interval && after.schedule.empty()) {
    source.retry_at = subscription::next_run(after, source.uid, source.failures, *source.last_poll);
  }
  stored.updated_at = journal.now;
  store::save_subscription(journal.sql, stored);
  for (const auto& hit : store::hits_with_waiting_grabs(journal.sql, source.id)) {
    polling::update_waiting_grab(journal, stored, hit, false);
  }
  if (before.enabled && !after.enabled) hold_undelivered(journal, source.id, "its subscription was switched off");
}

template <class Change>
Result<StoredSubscription> change_subscription(Pipeline& pipeline, Change change) {
  const StoredSubscription stored = TRY(pipeline.outbox.transact(change));
  pipeline.scheduler.source_changed(stored.source.id);
  return stored;
}

}  // namespace

void audit(Journal& journal, store::Action action, const std::string& subject, const std::string& title,
           const std::string& detail) {
  store::add_event(journal.sql,
                   {.at = journal.now, .rule = subject, .title = title, .detail = detail, .action = action});
}

void look_afresh(StoredSubscription& stored) {
  stored.reviews_next = stored.source.primed;
  stored.source.etag.clear();
  stored.source.last_modified.clear();
}

Result<StoredSubscription> find_subscription(store::Sql& sql, const std::string& uid) {
  if (auto stored = store::subscription_with_uid(sql, uid)) return *stored;
  return fail_as("subscription.not_found", Errc::not_found, "no subscription {}", uid);
}

Result<StoredSubscription> store_draft(Pipeline& pipeline, Journal& journal, StoredSubscription stored, Draft draft) {
  const sources::Kind& kind = *TRY(sources::find_kind(draft.document.kind));
  if (!draft.indexer_uid.empty()) TRY(take_over_indexer(pipeline, journal.sql, draft));
  // A key stays with its server, or editing the address would be a way to read it.
  const bool keeps_key = stored.document.kind == kind.name && same_origin(stored.document.url, draft.document.url);
  std::string key = TRY(
      clean_key(draft.api_key.value_or(keeps_key ? pipeline.context.vault.unseal(stored.secret).value_or("") : "")));
  TRY(kind.check(pipeline.context, draft.document, key));
  TRY(subscription::check_subscription(draft.document, kind.shortest_interval));
  register_url_secrets(draft.document.url);
  if (!key.empty() || draft.api_key || !keeps_key) stored.secret = pipeline.context.vault.seal(key);
  if (stored.document.kind != kind.name) audit_script(journal, stored, "changed to another kind");
  apply_document(journal, stored, std::move(draft.document));
  audit_script(journal, stored, "created or changed");
  return stored;
}

Result<StoredSubscription> create_subscription(Pipeline& pipeline, const Draft& draft) {
  return change_subscription(pipeline, [&](Journal& journal) { return store_draft(pipeline, journal, {}, draft); });
}

Result<StoredSubscription> replace_subscription(Pipeline& pipeline, const std::string& uid, const Draft& draft) {
  return change_subscription(pipeline, [&](Journal& journal) -> Result<StoredSubscription> {
    return store_draft(pipeline, journal, TRY(find_subscription(journal.sql, uid)), draft);
  });
}

Result<StoredSubscription> duplicate_subscription(Pipeline& pipeline, const std::string& uid) {
  return change_subscription(pipeline, [&](Journal& journal) -> Result<StoredSubscription> {
    const auto original = TRY(find_subscription(journal.sql, uid));
    Draft copy{original.document};
    copy.api_key = TRY(pipeline.context.vault.unseal(original.secret));
    copy.document.name = std::string(truncate(copy.document.name, 193)) + " (copy)";
    copy.document.enabled = false;
    return store_draft(pipeline, journal, {}, copy);
  });
}

Result<StoredSubscription> switch_subscription(Pipeline& pipeline, const std::string& uid, bool enabled) {
  return change_subscription(pipeline, [&](Journal& journal) {
    return find_subscription(journal.sql, uid).map([&](StoredSubscription stored) {
      auto document = stored.document;
      document.enabled = enabled;
      apply_document(journal, stored, document);
      audit_script(journal, stored, enabled ? "switched on" : "switched off");
      return stored;
    });
  });
}

Result<> remove_subscription(Pipeline& pipeline, const std::string& uid) {
  TRY(change_subscription(pipeline, [&](Journal& journal) {
    return find_subscription(journal.sql, uid).map([&](StoredSubscription stored) {
      for (auto& grab : store::grabs_of_source(journal.sql, stored.source.id, store::GrabState::review)) {
        journal.dismiss(grab);
      }
      hold_undelivered(journal, stored.source.id, "its subscription was deleted");
      store::remove_subscription(journal.sql, stored.source.id);
      audit_script(journal, stored, "deleted");
      return stored;
    });
  }));
  return {};
}

Result<> poll_now(Pipeline& pipeline, const std::string& uid) {
  const auto stored = TRY(pipeline.outbox.transact([&](Journal& journal) {
    auto found = find_subscription(journal.sql, uid);
    if (found) audit_script(journal, *found, "run by hand");
    return found;
  }));
  pipeline.scheduler.refresh({stored.source});
  return {};
}

}  // namespace weir::subscribing
