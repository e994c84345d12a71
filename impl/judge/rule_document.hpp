#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/error.hpp"
#include "judge/rule.hpp"

// qBittorrent's rule document, which both APIs speak and the store keeps.
namespace weir::judge {

struct RuleDocument {
  Rule rule;
  History history;
};

// Reads a document that is saved over `stored`, which is a default one for a new rule. The name comes from `stored`,
// and so do the history, the tags and Weir's own fields where the document omits them. An episode key that `stored`
// already has keeps its series. Patterns are not compiled here.
Result<RuleDocument> read_rule(const nlohmann::json& document, const RuleDocument& stored = {});
// Without the name.
nlohmann::json write_rule(const RuleDocument& document);

}  // namespace weir::judge
