#pragma once

#include "cli/call.hpp"

namespace weir::cli {

// One option for each field of a rule.
const Options& rule_options();
// The rule's document with those options applied. One that names no feeds gets them all.
Result<Json> edited_rule(Call& call, Json rule);

}  // namespace weir::cli
