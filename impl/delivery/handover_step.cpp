#include <span>

#include "delivery/rule_memory.hpp"
#include "delivery/steps.hpp"

namespace weir::delivery {
namespace {

struct Parcel {
  store::Grab grab;
  clients::Handover handover;
  std::optional<Result<clients::Receipt>> outcome;  // none while it is still to be added
  bool may_be_added = false;                        // an add() was called whose effect is not known
};

// Some grabs on their way to one client. The order of the stages is what makes a delivery happen exactly once: the
// client is asked about any earlier intent, a new intent goes to disk, the client is called, and the outcome goes to
// disk.
class Shipment {
 public:
  Shipment(const Context& context, Outbox& outbox, const Destinations::Destination& to, std::stop_token stop)
      : context_(context), outbox_(outbox), to_(to), stop_(std::move(stop)) {}

  // Returns whether the next shipment may follow at once.
  Result<bool> run(std::span<const store::Id> batch) {
    TRY(context_.db.read([&](store::Sql& sql) { load(sql, batch); }));
    for_each_open([&](Parcel& parcel) { ask_about_intent(parcel); });
    // A grab that turned out not to be there first loses its intent. Its next attempt then goes by the settings of the
    // day, and still comes before those behind it.
    if (!found_stale_intent_) TRY(add_all());
    TRY(outbox_.transact([&](Journal& journal) {
      for (const Parcel& parcel : parcels_) record(journal, parcel);
    }));
    if (outage_) return fail(*outage_);
    return !found_stale_intent_ && !stop_.stop_requested();
  }

 private:
  void load(store::Sql& sql, std::span<const store::Id> batch) {
    for (const store::Id id : batch) {
      const auto grab = store::find_grab(sql, id);
      if (!grab || grab->state != store::GrabState::queued) continue;
      Parcel parcel{.grab = *grab,
                    .handover = {grab->key, grab->title, store::payload_of(sql, *grab).value(), grab->options,
                                 context_.settings.create_torrent_folder, grab->is_requeue},
                    .may_be_added = !grab->client.empty()};
      std::string& path = parcel.handover.options.save_path;
      path = parcel.may_be_added ? grab->client_path : save_path_of(sql, *grab);
      parcels_.push_back(std::move(parcel));
    }
  }

  template <class Stage>
  void for_each_open(Stage stage) {
    for (Parcel& parcel : parcels_) {
      if (parcel.outcome || outage_ || stop_.stop_requested()) continue;
      stage(parcel);
      if (parcel.outcome && !*parcel.outcome && parcel.outcome->error().code == Errc::unavailable) {
        outage_ = parcel.outcome->error();
      }
    }
  }

  Result<> add_all() {
    for_each_open([&](Parcel& parcel) {
      if (const auto prepared = to_.client->prepare(parcel.handover); !prepared) {
        parcel.outcome = fail(prepared.error());
      }
    });
    sync_client();
    TRY(commit_intents());
    for_each_open([&](Parcel& parcel) {
      parcel.may_be_added = true;
      parcel.outcome = to_.client->add(parcel.handover);
    });
    sync_client();
    return {};
  }

  // What is not safely on disk is not recorded as done. An intent stays, so the next attempt asks.
  void sync_client() {
    const auto synced = to_.client->sync();
    for (Parcel& parcel : parcels_) {
      if (!synced && parcel.outcome.value_or(clients::Receipt::added)) parcel.outcome = fail(synced.error());
    }
  }

  void ask_about_intent(Parcel& parcel) {
    if (!parcel.may_be_added) return;
    const auto has = to_.client->has(parcel.handover);
    if (!has) {
      parcel.outcome =
          fail(has.error().code == Errc::unavailable ? Errc::unavailable : Errc::failed, "{}", has.error().message);
    } else if (*has) {
      parcel.outcome = clients::Receipt::added;
    } else if (parcel.grab.kind != payload::Kind::file) {  // a file stays where it was downloaded to
      parcel.may_be_added = false;
      found_stale_intent_ = true;
    }
  }

  Result<> commit_intents() {
    if (outage_ || stop_.stop_requested()) return {};
    std::vector<Parcel> withdrawn;
    TRY(context_.db.write([&](store::Sql& sql) {
      std::erase_if(parcels_, [&](const Parcel& parcel) {
        if (parcel.outcome) return false;
        auto grab = store::find_grab(sql, parcel.grab.id);
        if (!grab || grab->state != store::GrabState::queued) {
          if (!grab || grab->client.empty()) withdrawn.push_back(parcel);
          return true;
        }
        grab->client = to_.name;
        grab->client_path = parcel.handover.options.save_path;
        store::save_grab(sql, *grab);
        return false;
      });
    }));
    for (const Parcel& parcel : withdrawn) to_.client->discard(parcel.handover);
    return {};
  }

  void record(Journal& journal, const Parcel& parcel) const {
    auto grab = store::find_grab(journal.sql, parcel.grab.id);
    if (!grab || grab->is_settled()) return;
    if (parcel.outcome && *parcel.outcome) {
      return journal.settle_delivered(*grab, **parcel.outcome == clients::Receipt::already_there);
    }
    if (!parcel.may_be_added) journal.withdraw_intent(*grab);
    if (!parcel.outcome || stop_.stop_requested() || grab->state != store::GrabState::queued) return;
    const Error& error = parcel.outcome->error();
    if (grab->kind == payload::Kind::file && error.code == Errc::not_found) journal.forget_payload(*grab);
    // In an outage the lane waits and the grab does not, so the order holds.
    journal.fail_attempt(*grab, {error.code, fmt::format("client {}: {}", to_.name, error.message)},
                         error.code == Errc::unavailable ? Time() : next_attempt_of(*grab, journal.now));
  }

  const Context& context_;
  Outbox& outbox_;
  const Destinations::Destination& to_;
  std::stop_token stop_;
  std::vector<Parcel> parcels_;
  std::optional<Error> outage_;
  bool found_stale_intent_ = false;
};

}  // namespace

Result<> hand_over(const Context& context, Outbox& outbox, const std::string& client, const Batch& batch,
                   std::stop_token stop) {
  if (const auto* destination = outbox.destinations().find(client)) {
    constexpr std::size_t largest_shipment = 32;
    const std::lock_guard lock(*destination->in_use);
    const auto end = std::chrono::steady_clock::now() + longest_run;
    for (std::span rest(batch); !rest.empty() && std::chrono::steady_clock::now() < end;) {
      const auto next = rest.first(std::min(rest.size(), largest_shipment));
      if (!TRY(Shipment(context, outbox, *destination, stop).run(next))) break;
      rest = rest.subspan(next.size());
    }
    return {};
  }
  return outbox.transact([&](Journal& journal) {
    std::vector<store::Grab> grabs;
    for (const store::Id id : batch) {
      if (auto grab = store::find_grab(journal.sql, id); grab && !grab->is_settled()) {
        journal.withdraw_intent(*grab);
        grabs.push_back(*grab);
      }
    }
    journal.hold_all(grabs, store::Hold::orphaned,
                     fmt::format("client {} may have it, and is no longer configured", client));
  });
}

}  // namespace weir::delivery
