#include "conformance/cases/support/matching_properties.hpp"

namespace conform {
namespace {

CASE("qbittorrent/properties/word-filters", "QB-MATCH-1 QB-MATCH-2 QB-MATCH-3 QB-MATCH-4 QB-MATCH-6 QB-MATCH-7") {
  Qbit qb(c);
  check_word_filters(qb, true);
}

CASE("qbittorrent/properties/episode-filters", "QB-MATCH-11 QB-MATCH-12 QB-MATCH-13 QB-MATCH-14") {
  Qbit qb(c);
  check_episode_filters(qb, true);
}

}  // namespace
}  // namespace conform
