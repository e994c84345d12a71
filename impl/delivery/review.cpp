#include "delivery/review.hpp"

#include "delivery/rule_memory.hpp"

namespace weir::delivery {
namespace {

// Decides on grabs in turn, and reads each rule's history once for them all.
class Reviewer {
 public:
  explicit Reviewer(Journal& journal) : journal_(journal) {}

  void decide(store::Grab& grab, Decision decision) {
    if (decision == Decision::dismiss) return journal_.dismiss(grab);
    judge::Memory* memory = memory_of(grab.rule_id);
    if (memory != nullptr && grab.client.empty() && memory->check(grab.title, journal_.now)) {
      return journal_.settle_as_repeat(grab);
    }
    journal_.queue(grab);
    if (memory != nullptr) memory->remember(grab.title, grab.id);
  }

 private:
  struct Remembering {
    std::shared_ptr<const judge::Rule> rule;
    judge::Memory memory;
  };

  // Only the episodes count: a person's choice overrides ignore days, and ends any wait.
  judge::Memory* memory_of(std::optional<store::Id> id) {
    const auto rule = journal_.rules.find(journal_.sql, id);
    if (!rule || !rule->takes_episodes_once()) return nullptr;
    if (!rules_.contains(*id)) {
      auto memory = memory_with_grabs(journal_.sql, *id, *rule, store::history_of(journal_.sql, *id), journal_.now);
      memory.last_match.reset();
      memory.end_waits(Time::max());
      rules_.emplace(*id, Remembering{rule, std::move(memory)});
    }
    return &rules_.at(*id).memory;
  }

  Journal& journal_;
  std::map<store::Id, Remembering> rules_;
};

}  // namespace

void decide(Journal& journal, store::Grab& grab, Decision decision) { Reviewer(journal).decide(grab, decision); }

Result<store::Grab> decide_one(Outbox& outbox, store::Id id, Decision decision) {
  return outbox.transact([&](Journal& journal) -> Result<store::Grab> {
    auto grab = store::find_grab(journal.sql, id);
    if (!grab) return fail(Errc::not_found, "no grab {}", id);
    if (grab->state != store::GrabState::review) return fail(Errc::conflict, "grab {} is not waiting for review", id);
    decide(journal, *grab, decision);
    return *grab;
  });
}

Result<std::size_t> decide_all(Outbox& outbox, const store::GrabFilter& filter, Decision decision) {
  return outbox.transact([&](Journal& journal) {
    auto grabs = store::grabs_within(journal.sql, store::GrabState::review, filter);
    Reviewer reviewer(journal);
    for (store::Grab& grab : grabs) reviewer.decide(grab, decision);
    return grabs.size();
  });
}

}  // namespace weir::delivery
