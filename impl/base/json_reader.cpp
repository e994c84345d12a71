#include "base/json_reader.hpp"

namespace weir {

Result<nlohmann::json> parse_json(std::string_view text, std::string_view what) {
  constexpr int deepest = 32;  // copying a value recurses
  bool too_deep = false;
  const auto watch_depth = [&](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) {
    return !(too_deep |= depth > deepest);
  };
  auto json = nlohmann::json::parse(text, watch_depth, false);
  if (too_deep) return fail(Errc::invalid, "{} nests deeper than {} levels", what, deepest);
  if (json.is_discarded()) return fail(Errc::invalid, "{} is not JSON", what);
  return json;
}

}  // namespace weir
