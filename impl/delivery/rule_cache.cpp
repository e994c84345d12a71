#include "delivery/rule_cache.hpp"

#include <algorithm>

#include "runtime/log.hpp"
#include "store/categories.hpp"
#include "store/rules.hpp"

namespace weir::delivery {
namespace {

std::vector<RuleSet::Entry> load_entries(store::Sql& sql, const RuleSet* earlier) {
  std::unordered_map<std::int64_t, const RuleSet::Entry*> by_revision;
  if (earlier != nullptr) {
    for (const auto& entry : earlier->entries) by_revision[entry.revision] = &entry;
  }
  std::vector<RuleSet::Entry> entries;
  for (const auto& [id, revision] : store::rule_revisions(sql)) {
    if (const auto same = by_revision.find(revision); same != by_revision.end()) {
      entries.push_back(*same->second);
      continue;
    }
    const store::StoredRule stored = store::find_rule(sql, id).value();
    if (const auto compiled = judge::CompiledRule::compile(stored.rule)) {
      entries.push_back({id, revision, stored.last_old_item, *compiled});
    } else {
      log::error("rule {} no longer compiles, and takes nothing: {}", stored.rule.name, compiled.error().message);
    }
  }
  return entries;
}

}  // namespace

std::shared_ptr<const RuleSet> RuleSet::of(std::vector<Entry> entries, std::int64_t revision) {
  std::ranges::sort(entries, {}, [](const auto& entry) {
    return std::tie(entry.compiled->rule().priority, entry.compiled->rule().name);
  });
  std::vector<std::shared_ptr<const judge::CompiledRule>> compiled;
  compiled.reserve(entries.size());
  for (const auto& entry : entries) compiled.push_back(entry.compiled);
  const std::shared_ptr<RuleSet> made(
      new RuleSet{.revision = revision, .entries = std::move(entries), .book = judge::RuleBook(compiled)});
  for (const auto& entry : made->entries) {
    made->positions.emplace(entry.compiled.get(), made->positions.size());
    made->by_id.emplace(entry.id, entry.compiled);
  }
  return made;
}

Engine RuleSet::engine_of_feed(store::Sql& sql, const std::string& url) const {
  const auto* first = book.for_feed(url).first();
  return first == nullptr ? Engine::race : store::category_or_default(sql, first->rule().add.category).mode;
}

std::shared_ptr<const RuleSet> RuleCache::current(store::Sql& sql) {
  const auto revision = store::rules_revision(sql);
  const std::lock_guard lock(mutex_);
  if (latest_ && latest_->revision == revision) return latest_;
  return latest_ = RuleSet::of(load_entries(sql, latest_.get()), revision);
}

std::shared_ptr<const judge::Rule> RuleCache::find(store::Sql& sql, std::optional<store::Id> id) {
  if (!id) return nullptr;
  const auto rules = current(sql);
  const auto found = rules->by_id.find(*id);
  if (found == rules->by_id.end()) return nullptr;
  return {found->second, &found->second->rule()};
}

}  // namespace weir::delivery
