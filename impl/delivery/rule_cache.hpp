#pragma once

#include <mutex>
#include <unordered_map>

#include "base/engine.hpp"
#include "judge/judge.hpp"
#include "store/database.hpp"

namespace weir::delivery {

// The stored rules at one revision, compiled.
struct RuleSet {
  struct Entry {
    store::Id id;
    std::int64_t revision;
    store::Id last_old_item;
    std::shared_ptr<const judge::CompiledRule> compiled;
  };

  std::int64_t revision;
  std::vector<Entry> entries;  // by priority, then name
  std::unordered_map<const judge::CompiledRule*, std::size_t> positions;
  std::unordered_map<store::Id, std::shared_ptr<const judge::CompiledRule>> by_id;
  judge::RuleBook book;

  static std::shared_ptr<const RuleSet> of(std::vector<Entry> entries, std::int64_t revision = 0);
  const Entry& entry_of(const judge::CompiledRule* rule) const { return entries[positions.at(rule)]; }
  // That of the first enabled rule which names the feed.
  Engine engine_of_feed(store::Sql& sql, const std::string& url) const;
};

// Compiles each rule once per save. Thread-safe.
class RuleCache {
 public:
  // The rules as this transaction sees them.
  std::shared_ptr<const RuleSet> current(store::Sql& sql);
  // Null if there is no such rule.
  std::shared_ptr<const judge::Rule> find(store::Sql& sql, std::optional<store::Id> id);

 private:
  std::mutex mutex_;
  std::shared_ptr<const RuleSet> latest_;
};

}  // namespace weir::delivery
