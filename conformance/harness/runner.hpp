#pragma once

#include "conformance/harness/case.hpp"
#include "conformance/harness/result.hpp"
#include "conformance/harness/stage.hpp"

namespace conform {

struct Job {
  CaseInfo info;
  Level level = Level::must;
  Json fault;
};

// Runs one case in this process, as a GoogleTest test, keeping its files in `folder`. Call it once per process.
// The verdict is pass, fail, unsupported or setup error.
Result run_here(const Job& job, const RunOptions& options, const std::string& folder);

// Runs each job in a child process, options.jobs at a time, and gives the results in the order of the jobs.
// `finished` sees each result as it comes, and may change it. After SIGINT or SIGTERM, the running cases end and no
// more start.
std::vector<Result> run_jobs(const std::vector<Job>& jobs, const RunOptions& options,
                             const std::function<void(const Job&, Result&)>& finished);

// Starts the server or reaches it, signs in, and gives its version. Throws SetupError, with the server's last words.
std::string probe_version(const RunOptions& options);

}  // namespace conform
