#pragma once

#include <nlohmann/json_fwd.hpp>

#include "polling/pipeline.hpp"
#include "store/definitions.hpp"

namespace weir::subscribing {

using polling::Pipeline;

Result<store::StoredSiteRule> known_site_rule(store::Sql& sql, const std::string& id);
// Replaces the rule `id`, or with an empty one makes a new rule. Returns its id.
Result<std::string> save_site_rule(Pipeline& pipeline, const std::string& id, const nlohmann::json& document,
                                   bool enabled);
Result<> remove_site_rule(Pipeline& pipeline, const std::string& id);
// The files that a draft rule finds on a page, each with its mirrors. Nothing is downloaded.
Result<std::vector<Strings>> try_site_rule(Pipeline& pipeline, const nlohmann::json& document, const std::string& url,
                                           bool may_reach_local);

}  // namespace weir::subscribing
