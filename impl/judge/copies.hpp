#pragma once

#include "judge/rejection.hpp"
#include "judge/rule.hpp"

// Which copy of an episode or film a rule takes, when it compares copies.
namespace weir::judge {

// A release as one copy of some episodes or of a film.
struct Copy {
  enum class Unit { episode, absolute, day, film };

  std::string title;
  std::string series;
  Unit unit{};
  int season = 0;
  int first = 0;  // in that unit; a film is known by its year
  int last = 0;
  std::size_t rank = 0;  // among the rule's qualities: 0 is the best
  int revision = 1;
  bool mends_others = false;  // PROPER or REPACK, where a v2 mends only its group's own
  std::string group;
  std::int64_t id = 0;              // for whoever keeps it
  std::optional<Time> waits_until;  // for a better one
};

// The title as this rule numbers it: with anime numbering, absolute numbers become a season and episodes.
release::Name name_for(const Rule& rule, std::string_view title);
// Nothing if the title does not say what it is a copy of.
std::optional<Copy> copy_of(const Rule& rule, std::string_view title);

bool overlap(const Copy& a, const Copy& b);
// Nothing if it brings an episode that is missing, an upgrade that the rule wants, or a repair.
std::optional<Rejection> check_copy(const Rule& rule, const std::vector<Copy>& had, const Copy& copy);

// What taking a copy comes to.
struct Taking {
  std::optional<Time> waits_until;     // for a better one
  std::vector<std::int64_t> replaces;  // the ids of the waiting copies that it beats
};
// The wait runs from when the first copy of the episode was seen.
Taking plan_taking(const Rule& rule, const std::vector<Copy>& had, const Copy& copy, Time seen, Time now);

}  // namespace weir::judge
