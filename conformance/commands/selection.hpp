#pragma once

#include "conformance/harness/runner.hpp"
#include "mocks/command_line.hpp"

namespace conform {

// The options that say which server is meant and how to run against it, followed by `more`.
std::vector<mocks::Option> target_options(const std::vector<mocks::Option>& more = {});
RunOptions run_options(const mocks::Arguments& arguments, const Spec& spec);

// For a command that only starts targets, and has --seed and --patience.
RunOptions started_target_options(const std::string& name_or_file, const mocks::Arguments& arguments);

// The cases of those profiles whose id, or one of whose requirements, starts with one of `only`.
std::vector<Job> select_jobs(const std::vector<CaseInfo>& cases, const Spec& spec,
                             const std::set<std::string>& profiles, const Strings& only);

}  // namespace conform
