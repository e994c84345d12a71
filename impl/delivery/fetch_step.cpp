#include "base/url.hpp"
#include "delivery/rule_memory.hpp"
#include "delivery/steps.hpp"
#include "store/categories.hpp"
#include "store/ledger.hpp"

namespace weir::delivery {
namespace {

constexpr Seconds longest_failing = 7 * 24h;

// The grab becomes the first file, and each further one gets a grab of its own.
void follow_links(Journal& journal, store::Grab grab, const Links& links) {
  for (const Strings& mirrors : links.files) {
    grab.link = mirrors.front();
    grab.from_local = links.from_local;
    const auto name = parse_url(grab.link).value_or(Url{}).last_segment();
    if (links.files.size() > 1 && !name.empty()) grab.title = name;
    journal.queue(grab);
    store::save_recipe(journal.sql, grab.id, {.mirrors = {mirrors.begin() + 1, mirrors.end()}});
    grab.id = 0;
    grab.key.clear();
  }
}

void record_fetch(Journal& journal, store::Grab grab, const Result<Retrieved>& fetched, bool made_progress) {
  if (fetched && std::holds_alternative<payload::Payload>(*fetched)) {
    return journal.accept_payload(grab, std::get<payload::Payload>(*fetched));
  }
  if (grab.state != store::GrabState::queued) return;
  if (fetched) return follow_links(journal, grab, std::get<Links>(*fetched));
  const Error& error = fetched.error();
  if (made_progress) grab.attempts = 0;
  const bool has_run_out = error.code != Errc::conflict && error.code != Errc::invalid && grab.attempts > 0 &&
                           journal.now - grab.changed_at >= longest_failing;
  if (has_run_out) {
    return journal.hold_all({grab}, store::Hold::unreachable, "its link has failed for 7 days: " + error.message);
  }
  journal.fail_attempt(grab, error,
                       made_progress ? journal.now + 2s : error.retry_at.value_or(next_attempt_of(grab, journal.now)));
}

// Returns whether the lane should go on. After a failure the host may have asked for a pause.
Result<bool> fetch_one(Retrieval retrieval, Outbox& outbox, store::Id id) {
  store::ledger::Keys claimed_hash;  // if the feed states a hash that is taken, the download can be saved
  const bool is_queued = TRY(retrieval.context.db.read([&](store::Sql& sql) {
    const auto grab = store::find_grab(sql, id);
    if (!grab || grab->state != store::GrabState::queued) return false;
    const auto category = store::category_or_default(sql, grab->options.category);
    retrieval.grab = *grab;
    retrieval.recipe = store::recipe_of(sql, id);
    retrieval.engine = category.mode;
    retrieval.save_path = save_path_of(sql, *grab);
    const auto keys = store::ledger::keys_of_info_hash(grab->info_hash);
    if (!grab->is_manual() && !grab->is_requeue && !store::ledger::holders(sql, keys).empty()) claimed_hash = keys;
    return true;
  }));
  if (!is_queued) return true;
  const auto update = [&](auto change) {
    return outbox.transact([&](Journal& journal) {
      auto current = store::find_grab(journal.sql, id);
      return !current || current->is_settled() || change(journal, *current);
    });
  };
  const auto drop_duplicate = [&](Journal& journal, store::Grab& current) {
    return journal.settle_if_duplicate(current, claimed_hash);
  };
  if (!claimed_hash.empty() && TRY(update(drop_duplicate))) return true;

  const auto fetched = retrieval.recipe.kind.empty() ? retrieval.link_or_mirror() : outbox.retriever()(retrieval);
  if (!fetched && retrieval.transfer.stop.stop_requested()) return false;
  TRY(update([&](Journal& journal, const store::Grab& current) {
    record_fetch(journal, current, fetched, retrieval.made_progress);
    return true;
  }));
  return fetched.has_value();
}

}  // namespace

Result<> fetch_payloads(const Context& context, Outbox& outbox, Egress& egress, const Batch& batch,
                        std::stop_token stop) {
  const auto end = std::chrono::steady_clock::now() + longest_run;
  for (const store::Id id : batch) {
    const auto transfer = outbox.transfers().begin(id);
    const std::stop_callback on_stop(stop, [&] { transfer->stop.request_stop(); });
    const Retrieval retrieval{.context = context,
                              .egress = egress,
                              .downloads = outbox.destinations().all().front().root,
                              .transfer = *transfer};
    if (!TRY(fetch_one(retrieval, outbox, id)) || std::chrono::steady_clock::now() >= end) break;
  }
  return {};
}

}  // namespace weir::delivery
