#pragma once

#include "gateway/query.hpp"

namespace weir::api::newznab {

// Names in lower case and values trimmed. The first of a repeated name counts, and an empty value is none.
gateway::Parameters normalize(const Fields& query);
// The search that these parameters ask for. An error names the parameter that is wrong.
Result<gateway::Query> read_query(gateway::Parameters parameters, Time now);

}  // namespace weir::api::newznab
