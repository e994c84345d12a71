#pragma once

#include <nlohmann/json_fwd.hpp>

#include "feed/feed.hpp"
#include "judge/rejection.hpp"
#include "release/name.hpp"

namespace weir::judge {

// What rules and subscriptions can ask of an item besides words in its title. Zero and empty ask nothing.
// An unknown size or seeder count passes. A title that names no resolution, source or group is on no list.
struct ItemFilter {
  std::int64_t min_size = 0;
  std::int64_t max_size = 0;
  int min_seeders = 0;
  bool freeleech_only = false;
  std::string description_contains;  // words, as in mustContain
  std::string description_excludes;
  std::vector<int> resolutions;
  std::vector<release::Source> sources;
  Strings groups;
  Strings excluded_groups;

  bool operator==(const ItemFilter&) const = default;
};

// How the fields are named in JSON and in a Rejection: minSize in a rule, min_size in a subscription.
enum class KeyStyle { camel_case, snake_case };

// Nothing means that the item passes.
std::optional<Rejection> check_item(const ItemFilter& filter, const feed::Item& item, KeyStyle style);
std::optional<Rejection> check_size(const ItemFilter& filter, std::int64_t bytes, KeyStyle style);

// A field that the object omits keeps its value in `stored`, and null clears it. Other keys are left alone.
Result<ItemFilter> read_item_filter(const nlohmann::json& object, KeyStyle style, ItemFilter stored = {});
// An object of the fields that ask something.
nlohmann::json write_item_filter(const ItemFilter& filter, KeyStyle style);

}  // namespace weir::judge
