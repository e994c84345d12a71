#pragma once

#include <set>

#include "polling/jury.hpp"

namespace weir::polling {

// What a rule would do with an article.
struct Prospect {
  store::Id item = 0;
  store::Id feed = 0;
  std::string title;
  Time date;
  std::string rule;
  bool is_held = false;  // by the backlog limit
  std::optional<Time> waits_until;
  std::string save_path;
};

// A pass that writes nothing, and notes what the live one would do.
class DryRun : public Jury {
 public:
  using Jury::Jury;

  // By item.
  const std::map<store::Id, Prospect>& prospects() const { return prospects_; }

 protected:
  bool is_known(const store::Source& source, const store::Item& item) override;
  store::Id take(const Verdict& verdict) override;
  // Whether this grab's claim in the ledger counts.
  virtual bool stands(const store::Grab& grab) { return !replaced_.contains(grab.id); }

 private:
  void claim(const store::Source& source, const store::Item& item, store::Id holder);

  std::map<store::Id, Prospect> prospects_;
  std::map<std::string, store::Id> claims_;  // what the live pass would add to the ledger
  std::set<store::Id> replaced_;
};

}  // namespace weir::polling
