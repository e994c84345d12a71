#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "judge/rule.hpp"

// Everything here is pure, and safe to use from several threads once it is built.
namespace weir::judge {

// Why a rule does not take an article.
struct Rejection {
  std::string field;  // of the rule document, such as mustContain
  std::string wanted;
  std::string got;
  bool is_error = false;  // a pattern hit its match limit, so the answer is unknown
};

// A rule with its title filters compiled.
class CompiledRule {
 public:
  // Errc::invalid names the field and the fault.
  static Result<std::shared_ptr<const CompiledRule>> compile(Rule rule);

  const Rule& rule() const;
  // Must contain, must not contain and the episode filter. Nothing means that the title passes.
  std::optional<Rejection> check_title(std::string_view title) const;
};

// The smart filter and ignore days. Nothing means that the article passes.
std::optional<Rejection> check_history(const Rule& rule, const History& history, std::string_view title, Time date);
// What the smart filter records once this title is taken.
std::optional<EpisodeKey> episode_key(std::string_view title);

// The enabled rules, indexed so that a title costs about the same however many there are.
class RuleBook {
 public:
  explicit RuleBook(std::vector<std::shared_ptr<const CompiledRule>> rules);

  // The enabled rules that name one feed.
  class Selection {
   public:
    bool empty() const;
    // In order of priority, then name: the rules that may pass this title. Every other one certainly rejects it.
    std::vector<const CompiledRule*> candidates(std::string_view title) const;
  };
  Selection for_feed(std::string_view url) const;
};

}  // namespace weir::judge
