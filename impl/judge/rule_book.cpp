#include <algorithm>
#include <mutex>
#include <tuple>
#include <unordered_map>

#include "judge/judge.hpp"
#include "judge/literal_index.hpp"

namespace weir::judge {

class RuleBook::Contents {
 public:
  explicit Contents(std::vector<std::shared_ptr<const CompiledRule>> rules) : rules_(std::move(rules)) {}

  // Which positions name the feed. Null if none does.
  const std::vector<bool>* members(std::string_view url) {
    std::call_once(ordered_, [&] { order(); });
    const auto found = members_.find(url);
    if (found != members_.end()) return &found->second;
    return everywhere_.empty() ? nullptr : &everywhere_;
  }

  // These two come after members().
  const CompiledRule& at(std::size_t position) const { return *rules_[position]; }
  const LiteralIndex& index() {
    std::call_once(indexed_, [&] {
      std::vector<const Pattern*> patterns;
      patterns.reserve(rules_.size());
      for (const auto& rule : rules_) patterns.push_back(&rule->must_contain());
      index_ = std::make_unique<LiteralIndex>(patterns);
    });
    return *index_;
  }

 private:
  void order() {
    std::erase_if(rules_, [](const auto& rule) { return !rule->rule().enabled; });
    std::ranges::sort(rules_, {}, [](const auto& rule) { return std::tie(rule->rule().priority, rule->rule().name); });
    std::vector<bool> everywhere;
    everywhere.reserve(rules_.size());
    for (const auto& rule : rules_) everywhere.push_back(rule->rule().all_feeds);
    if (std::find(everywhere.begin(), everywhere.end(), true) != everywhere.end()) everywhere_ = everywhere;
    for (std::size_t position = 0; position < rules_.size(); ++position) {
      for (const std::string& url : at(position).rule().feeds) {
        members_.try_emplace(url, everywhere).first->second[position] = true;
      }
    }
  }

  std::vector<std::shared_ptr<const CompiledRule>> rules_;
  std::once_flag ordered_, indexed_;
  std::unordered_map<std::string_view, std::vector<bool>> members_;  // the keys point into rules_
  std::vector<bool> everywhere_;  // for a feed that no rule names; empty if no rule watches all feeds
  std::unique_ptr<const LiteralIndex> index_;
};

RuleBook::RuleBook(std::vector<std::shared_ptr<const CompiledRule>> rules)
    : contents_(std::make_shared<Contents>(std::move(rules))) {}

RuleBook::Selection RuleBook::for_feed(std::string_view url) const {
  Selection selection;
  selection.contents_ = contents_;
  selection.members_ = contents_->members(url);
  return selection;
}

const CompiledRule* RuleBook::Selection::first() const {
  if (empty()) return nullptr;
  return &contents_->at(std::find(members_->begin(), members_->end(), true) - members_->begin());
}

std::vector<const CompiledRule*> RuleBook::Selection::candidates(std::string_view title) const {
  std::vector<const CompiledRule*> found;
  if (empty()) return found;
  const Title folded(title);
  for (const std::uint32_t position : contents_->index().find(folded.folded)) {
    const CompiledRule& rule = contents_->at(position);
    if ((*members_)[position] && rule.must_contain().match(folded) != Match::no) found.push_back(&rule);
  }
  return found;
}

}  // namespace weir::judge
