#pragma once

#include "conformance/harness/case.hpp"

namespace conform {

// The requirement that run --feeds checks, with cases that exist only then.
inline constexpr const char* replayed_requirement = "QB-REPLAY-1";

// The lines of a folder's expected.jsonl; none without that file.
std::vector<Json> read_expectations(const std::string& folder);
// One case for each feed of a folder of recordings.
std::vector<CaseInfo> replay_cases(const std::string& folder);

}  // namespace conform
