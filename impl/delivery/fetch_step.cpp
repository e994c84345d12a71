#include "base/secret.hpp"
#include "base/url.hpp"
#include "delivery/steps.hpp"
#include "store/categories.hpp"
#include "store/ledger.hpp"

namespace weir::delivery {
namespace {

constexpr std::size_t largest_payload = 10 << 20;
constexpr Seconds longest_failing = 7 * 24h;

Result<payload::Payload> obtain_payload(Egress& egress, const store::Grab& grab, Engine engine) {
  if (grab.link.empty()) return fail(Errc::invalid, "the article has no torrent link");
  if (is_magnet(grab.link)) return payload::read_magnet(grab.link);
  net::Response response =
      TRY(egress.fetch(engine, {.url = grab.link,
                                .reach = grab.from_local ? net::Reach::anywhere : net::Reach::public_only,
                                .max_bytes = largest_payload}));
  auto read = is_magnet(response.url) ? payload::read_magnet(response.url) : payload::read_file(response.body);
  if (read) return read;
  // What came back may be a sign-in page or a passing fault, so it does not condemn the article.
  return fail(Errc::failed, "{} {}", mask_url(grab.link), read.error().message);
}

void record_fetch(Journal& journal, store::Grab grab, const Result<payload::Payload>& fetched) {
  if (fetched) return journal.accept_payload(grab, *fetched);
  if (grab.state != store::GrabState::queued) return;
  const Error& error = fetched.error();
  const bool has_run_out = error.code != Errc::conflict && error.code != Errc::invalid && grab.attempts > 0 &&
                           journal.now - grab.changed_at >= longest_failing;
  if (has_run_out)
    return journal.hold_all({grab}, store::Hold::unreachable, "its link has failed for 7 days: " + error.message);
  journal.fail_attempt(grab, error, next_attempt_of(grab, journal.now));
}

}  // namespace

Result<> fetch_payloads(const Context& context, Outbox& outbox, Egress& egress, const Batch& batch,
                        std::stop_token stop) {
  for (const store::Id id : batch) {
    Engine engine{};
    store::ledger::Keys claimed_hash;  // if the feed states a hash that is taken, the download can be saved
    const auto grab = TRY(context.db.read([&](store::Sql& sql) {
      auto found = store::find_grab(sql, id);
      if (!found || found->state != store::GrabState::queued) return std::optional<store::Grab>();
      engine = store::category_or_default(sql, found->options.category).mode;
      const auto keys = store::ledger::keys_of_info_hash(found->info_hash);
      if (!found->is_manual() && !store::ledger::holders(sql, keys).empty()) claimed_hash = keys;
      return found;
    }));
    if (!grab) continue;
    const auto update = [&](auto change) {
      return outbox.transact([&](Journal& journal) {
        auto current = store::find_grab(journal.sql, id);
        return !current || current->is_settled() || change(journal, *current);
      });
    };
    const auto drop_duplicate = [&](Journal& journal, store::Grab& current) {
      return journal.settle_if_duplicate(current, claimed_hash);
    };
    if (!claimed_hash.empty() && TRY(update(drop_duplicate))) continue;

    const auto fetched = obtain_payload(egress, *grab, engine);
    if (!fetched && stop.stop_requested()) break;
    TRY(update([&](Journal& journal, const store::Grab& current) {
      record_fetch(journal, current, fetched);
      return true;
    }));
    if (!fetched) break;  // the host may have asked for a pause
  }
  return {};
}

}  // namespace weir::delivery
