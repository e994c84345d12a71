#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "judge/episode_filter.hpp"
#include "judge/pattern.hpp"
#include "judge/rule.hpp"

// Everything here is pure, and safe to use from several threads once it is built.
namespace weir::judge {

// A rule with its title filters compiled.
class CompiledRule {
 public:
  // Errc::invalid names the field and the fault.
  static Result<std::shared_ptr<const CompiledRule>> compile(Rule rule);

  const Rule& rule() const { return rule_; }
  // Whether it is enabled and watches this feed.
  std::optional<Rejection> check_scope(const std::string& url) const;
  // Must contain, must not contain and the episode filter. Nothing means that the title passes.
  std::optional<Rejection> check_title(std::string_view title) const;
  // The item filter and the qualities.
  std::optional<Rejection> check_item(const feed::Item& item) const;
  const Pattern& must_contain() const { return *must_contain_; }

 private:
  Rule rule_;
  std::unique_ptr<const Pattern> must_contain_;
  std::unique_ptr<const Pattern> must_not_contain_;
  EpisodeFilter episodes_;
};

// The rule's add options, with the save path filled in.
AddOptions options_for(const Rule& rule, std::string_view title);

// The enabled rules, indexed so that a title costs about the same however many there are.
// Making or copying one is cheap: the index is built when it is first needed.
class RuleBook {
  class Contents;

 public:
  explicit RuleBook(std::vector<std::shared_ptr<const CompiledRule>> rules);

  // The enabled rules that name one feed. It keeps them alive.
  class Selection {
   public:
    bool empty() const { return members_ == nullptr; }
    // By priority, then name. Null if there is none.
    const CompiledRule* first() const;
    // In order of priority, then name: the rules that may pass this title. Every other one certainly rejects it.
    std::vector<const CompiledRule*> candidates(std::string_view title) const;

   private:
    friend RuleBook;
    std::shared_ptr<Contents> contents_;
    const std::vector<bool>* members_ = nullptr;
  };
  Selection for_feed(std::string_view url) const;

 private:
  std::shared_ptr<Contents> contents_;
};

}  // namespace weir::judge
