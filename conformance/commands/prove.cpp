#include <fmt/core.h>

#include <algorithm>

#include "conformance/commands/fuzz.hpp"
#include "conformance/commands/selection.hpp"
#include "conformance/harness/data.hpp"
#include "conformance/harness/reports.hpp"
#include "conformance/harness/tamper.hpp"

namespace conform {
namespace {

// Each fault must make its case fail. A case that fails without the fault would prove nothing, so it also runs
// behind a proxy that changes nothing.
int prove_faults(const std::vector<Job>& selected, const RunOptions& options, const Spec& spec) {
  std::vector<Job> jobs;
  std::set<std::string> controlled;
  for (const Json& fault : load_faults()) {
    const std::string id = fault["caught_by"].str();
    if (std::ranges::count(all_cases(), id, &CaseInfo::id) == 0) {
      throw std::runtime_error("a fault names no case: " + id);
    }
    const auto guard = std::ranges::find_if(selected, [&](const Job& job) { return job.info.id == id; });
    if (guard == selected.end()) continue;
    jobs.insert(jobs.begin(), {guard->info, guard->level, fault});
    if (controlled.insert(id).second) jobs.push_back({guard->info, guard->level, Json::object()});
  }
  int caught = 0;
  int wrong = 0;
  run_jobs(jobs, options, [&](const Job& job, const Result& result) {
    const bool seeded = job.fault["about"].exists();
    const bool as_expected = result.verdict == (seeded ? Verdict::fail : Verdict::pass);
    const bool skipped = result.verdict == Verdict::unsupported;
    const char* word = as_expected ? "caught" : "MISSED";
    if (seeded) fmt::print("{:<7} {}: {}\n", skipped ? "skipped" : word, result.id, job.fault["about"].str());
    if (seeded && as_expected) ++caught;
    if (!as_expected && !skipped) ++wrong;
    if ((!as_expected && !skipped) || options.verbose) {
      fmt::print("{} the fault, {}\n", seeded ? "With" : "Without", details(result, spec));
    }
  });
  fmt::print("{} seeded faults caught, {} runs not as expected\n", caught, wrong);
  return wrong == 0 && caught > 0 ? 0 : 1;
}

int prove_none_passes(const std::vector<Job>& jobs, const RunOptions& options) {
  const Report report{.results = run_jobs(jobs, options, [](const Job&, const Result& result) {
                        if (result.verdict == Verdict::pass) fmt::print("passes by accident: {}\n", result.id);
                      })};
  fmt::print("{}\n", summary_line(report));
  return report.count(Verdict::pass) == 0 && report.count(Verdict::fail) > 0 ? 0 : 1;
}

// The server is made to die, or to freeze, when it lists a character that only the mutator can have put into a feed.
int prove_fuzzer(RunOptions options) {
  const std::string seed = "<rss><channel><item><title>A title</title><guid>1</guid></item></channel></rss>";
  const std::string planted = "霧";
  const TempFolder folder;
  const auto saved_by = [&](const FuzzPlan& plan) {
    const auto finding = fuzz_feeds(plan, options);
    const std::string saved = finding && finding->stands_alone ? mocks::read_file(finding->file) : "";
    fmt::print("with {}, it saved {}\n", plan.fault.dump(), printable(excerpt(saved)));
    return saved;
  };
  FuzzPlan plan{
      .seeds = {seed}, .time = std::chrono::minutes(5), .folder = folder.path, .fault = {{"dies_on", planted}}};
  const std::string crash = saved_by(plan);
  // Each try that hangs takes all the patience, so this one starts from the crash, and is cut only once.
  options.patience = std::min<std::chrono::milliseconds>(options.patience, std::chrono::seconds(5));
  plan.seeds = {crash};
  plan.cuts = 1;
  plan.fault = {{"hangs_on", planted}};
  const bool crash_is_shrunk = mocks::contains(crash, planted) && crash.size() < seed.size();
  return crash_is_shrunk && mocks::contains(saved_by(plan), planted) ? 0 : 1;
}

int prove(const mocks::Arguments& arguments) {
  const Spec spec = Spec::load(data_path("spec"));
  RunOptions options = run_options(arguments, spec);
  if (options.target.attached()) throw std::runtime_error("prove needs a server that it can start");
  auto jobs = select_jobs(all_cases(), spec, options.target.profiles, arguments.all("--only"));
  const std::string proof = arguments.text("proof");
  if (proof == "fuzzer") return prove_fuzzer(options);
  if (proof == "agreeable") {
    const Json stub = {{"command", {"weir-mocks", "stub", "--listen", "${host}:${port}"}}};
    options.target.file = options.target.file.merged(Json::object().with("server", stub));
    options.patience = std::min<std::chrono::milliseconds>(options.patience, std::chrono::seconds(2));
    options.jobs *= 4;
  } else if (proof == "dying") {
    for (Job& job : jobs) job.fault = {{"dies_on", ""}};
    options.patience = std::min<std::chrono::milliseconds>(options.patience, std::chrono::seconds(2));
    options.jobs *= 2;
  } else if (proof != "faults") {
    throw std::runtime_error("the proofs are faults, agreeable, dying and fuzzer");
  }
  probe_version(options);
  return proof == "faults" ? prove_faults(jobs, options, spec) : prove_none_passes(jobs, options);
}

const mocks::Subcommand prove_command({
    .name = "prove",
    .help = "Show that the cases can fail",
    .options = target_options({{"proof", "PROOF",
                                "faults: each seeded fault fails its case. agreeable: nothing passes on a server that "
                                "answers 200 {} to everything. dying: nor on one that dies after its first answer. "
                                "fuzzer: fuzz finds and shrinks a planted crash and a hang"}}),
    .examples = "  weir-conform prove faults --target weir --only rss/",
    .run = prove,
});

}  // namespace
}  // namespace conform
