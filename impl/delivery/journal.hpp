#pragma once

#include "delivery/notifier.hpp"
#include "delivery/rule_cache.hpp"
#include "store/events.hpp"
#include "store/grabs.hpp"

namespace weir::delivery {

// What a transaction has to announce once it is on disk.
struct Effects {
  struct Ended {
    store::Grab grab;
    std::optional<Error> error;
  };

  std::vector<Notice> notices;
  std::vector<Ended> attempts;         // that settled a grab, or failed
  std::vector<store::Grab> abandoned;  // as they were while they had an intent, for the client to clear up
  bool fills_outbox = false;
  bool frees_articles = false;  // some source needs judging again
};

// Every change of a grab's state, with all that follows from it: the ledger, the article, the rule's history and the
// activity log. It lives for one transaction.
class Journal {
 public:
  // A new grab, or one from review.
  void queue(store::Grab& grab);
  // It is not fetched before then, so that a better copy can replace it.
  void queue_for_later(store::Grab& grab, Time due);
  // The waiting grab leaves no trace in the ledger, so its article can still be taken if the better one fails.
  void replace(store::Id waiting, const store::Grab& better);
  // Announces nothing, so that a caller who holds many can say so once.
  void hold(store::Grab& grab, store::Hold hold, std::string reason);
  void announce_held(const std::vector<store::Grab>& grabs);
  void hold_all(std::vector<store::Grab> grabs, store::Hold hold, const std::string& reason);

  // Keeps the payload, unless another grab has claimed the same content. A suspect one waits in review.
  void accept_payload(store::Grab& grab, const payload::Payload& payload);
  // Settles it as a duplicate if a grab that holds one of these keys has been delivered, or still may be.
  bool settle_if_duplicate(store::Grab& grab, const std::string& ledger_keys);
  // Its rule has taken another copy of the episode while it waited in review.
  void settle_as_repeat(store::Grab& grab);
  void settle_delivered(store::Grab& grab, bool was_there);
  // The client does not have it, or that no longer matters.
  void withdraw_intent(store::Grab& grab);
  // It will be fetched again.
  void forget_payload(store::Grab& grab);
  void dismiss(store::Grab& grab);
  // Errc::invalid refuses it for good. After any other error a manual download is dropped, and the rest wait.
  void fail_attempt(store::Grab& grab, const Error& error, Time next_attempt);

  store::Sql& sql;
  RuleCache& rules;
  const Time now;
  Effects& effects;

 private:
  void settle(store::Grab& grab, store::GrabState state, std::string reason);
  void remember_for_rule(const store::Grab& grab);
  void release_episode(const store::Grab& grab);
  void log(const store::Grab& grab, store::Outcome outcome, const std::string& detail);
};

}  // namespace weir::delivery
