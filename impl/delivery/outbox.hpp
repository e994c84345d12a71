#pragma once

#include <set>

#include "delivery/destinations.hpp"
#include "delivery/egress.hpp"
#include "delivery/journal.hpp"
#include "delivery/retrieval.hpp"

namespace weir::delivery {

using Batch = std::vector<store::Id>;

// Owns each queued grab until a client has it. The database is its only memory, so a crash loses nothing.
//
// A grab goes through two lanes: that of its link's host, which fetches the payload or downloads the file, and that of
// its client. A lane works on one thing at a time and no lane waits for another. Thread-safe.
class Outbox {
 public:
  // `on_articles_freed` is called when stored articles need judging again.
  Outbox(const Context& context, Egress& egress, Destinations destinations, Retriever retriever,
         std::function<void()> on_articles_freed);

  Result<> start();
  // Starts nothing more. Lanes that are running end with the context's tasks.
  void stop();

  // Runs a job that changes grabs as one transaction, then announces what it did.
  template <class Job>
  auto transact(Job job) {
    Effects effects;
    auto result = context_.db.write([&](store::Sql& sql) {
      Journal journal{sql, rules_, context_.clock.now(), effects};
      return job(journal);
    });
    if (result) announce(effects);
    return result;
  }

  // A manual download: goes past the ledger, waits for one attempt, and leaves nothing queued if that fails.
  Result<store::Grab> deliver_now(store::Grab grab, const std::optional<payload::Payload>& payload = {},
                                  const std::optional<store::Recipe>& recipe = {});
  // Returns once each due grab of the source has had its attempt, or after half a minute.
  void await_attempts(store::Id source);
  // Whether no grab is due and no lane is working, as a new look at the database shows.
  bool is_idle();
  Result<store::Grab> retry(store::Id id);
  Result<store::Grab> cancel(store::Id id);
  // These return the grabs that they changed. One that is being handed over is not cancelled.
  Result<std::vector<store::Grab>> retry_all(const store::GrabFilter& filter);
  Result<std::vector<store::Grab>> cancel_all(const store::GrabFilter& filter);

  // Whether a delivered grab is still with its client, or that cannot be told. It may call the client.
  bool may_still_be_there(const store::Grab& grab);

  const Retriever& retriever() const { return retriever_; }
  RuleCache& rules() { return rules_; }
  Transfers& transfers() { return transfers_; }
  Notifier& notifier() { return notifier_; }
  const Destinations& destinations() const { return destinations_; }

 private:
  struct Lane {
    Batch running;
    bool was_idle = true;  // when the present turn began
    int failures = 0;      // in a row, of the kind that pauses the whole lane
    Instant paused_until;
  };
  struct LaneId {
    enum Step { fetch, download, client };
    Step step = fetch;
    std::string name;
    auto operator<=>(const LaneId&) const = default;
  };

  using Waiting = std::vector<std::pair<LaneId, store::Grab>>;

  void resume_lanes();
  Result<> cancel_unless_handed_over(Journal& journal, store::Grab& grab);
  Millis turn();
  Waiting waiting_grabs(store::Sql& sql) const;
  Instant start_lanes(const Waiting& waiting);
  void run_lane(const LaneId& id, const Batch& batch);
  void watch_for_stuck(const Waiting& waiting);
  void announce(const Effects& effects);

  const Context& context_;
  Egress& egress_;
  Destinations destinations_;
  Retriever retriever_;
  std::function<void()> on_articles_freed_;
  RuleCache rules_;
  Transfers transfers_;

  std::mutex mutex_;
  std::condition_variable progress_;
  std::map<LaneId, Lane> lanes_;
  std::set<store::Id> busy_sources_;  // with a due grab, as of the last turn
  std::uint64_t turns_begun_ = 0;
  std::uint64_t turns_ended_ = 0;
  std::map<std::string, std::optional<Result<store::Grab>>> manual_results_;  // by the grab's key
  std::stop_source stop_;
  bool told_stuck_ = false;
  bool has_work_ = false;  // as of the last turn
  Notifier notifier_;
  Ticker ticker_;
};

}  // namespace weir::delivery
