#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "conformance/commands/replay.hpp"
#include "conformance/commands/selection.hpp"
#include "conformance/harness/data.hpp"
#include "conformance/harness/reports.hpp"

namespace conform {
namespace {

// The command for the same run, without its credentials, its selection and its reports.
std::string same_run(const mocks::Arguments& arguments, unsigned seed) {
  std::string command = "weir-conform run";
  for (const std::string option : {"--target", "--url", "--profile", "--username", "--mock-bind", "--mock-host",
                                   "--capability", "--set", "--feeds", "--known-failures"}) {
    for (const std::string& value : arguments.all(option)) command += " " + option + " " + shell_word(value);
  }
  if (arguments.has("--api-key")) command += " --api-key \"$WEIR_CONFORM_API_KEY\"";
  if (arguments.has("--password")) command += " --password \"$WEIR_CONFORM_PASSWORD\"";
  if (arguments.has("--allow-adds")) {
    command += " --allow-adds --save-root " + shell_word(arguments.text("--save-root"));
  }
  return seed == 1 ? command : fmt::format("{} --seed {}", command, seed);
}

std::map<std::string, Json> known_failures_of(const mocks::Arguments& arguments, const Target& target) {
  const std::string file =
      arguments.has("--known-failures") ? arguments.text("--known-failures") : target.known_failures;
  if (file.empty()) return {};
  auto entries = read_known_failures(file);
  for (const auto& entry : entries) {
    const std::string& id = entry.first;
    if (!id.starts_with("replay/") && std::ranges::count(all_cases(), id, &CaseInfo::id) == 0) {
      throw std::runtime_error(fmt::format("{}: there is no case {}", file, id));
    }
  }
  return entries;
}

void write_reports(const mocks::Arguments& arguments, const Report& report, const Spec& spec) {
  for (const auto& [option, text] : Fields{{"--json", report.to_json().dump(1) + "\n"},
                                           {"--junit", junit_report(report, spec)},
                                           {"--markdown", markdown_table({report}, true)},
                                           {"--write-known-failures", known_failures_for(report)}}) {
    if (arguments.has(option)) mocks::write_file(arguments.text(option), text);
  }
}

int run_suite(const mocks::Arguments& arguments) {
  const Spec spec = Spec::load(data_path("spec"));
  const RunOptions options = run_options(arguments, spec);
  const Strings& only = arguments.all("--only");
  const auto jobs = arguments.has("--feeds")
                        ? select_jobs(replay_cases(arguments.text("--feeds")), spec, {"replay"}, only)
                        : select_jobs(all_cases(), spec, options.target.profiles, only);
  auto known = known_failures_of(arguments, options.target);
  Report report{options.target.name, "unknown", options.seed};
  try {
    report.version = probe_version(options);
  } catch (const SetupError& error) {
    for (const Job& job : jobs) {
      report.results.push_back({job.info.id, job.info.requirements, job.level, Verdict::setup_error, "", error.what()});
    }
    if (!arguments.has("--write-known-failures")) write_reports(arguments, report, spec);
    throw SetupError(fmt::format("setup error: cannot check {}: {}", report.target, error.what()));
  }

  fmt::print("Checking {} {}\n", report.target, report.version);
  if (options.target.file["untested"] == true) fmt::print("This target file has not been tried on the real server.\n");
  const bool colour = isatty(STDOUT_FILENO) == 1 && std::getenv("NO_COLOR") == nullptr;
  const auto started = std::chrono::steady_clock::now();
  int done = 0;
  report.results = run_jobs(jobs, options, [&](const Job&, Result& result) {
    judge(result, known[result.id], arguments.has("--strict"));
    if (result.verdict != Verdict::pass && result.verdict != Verdict::unsupported) {
      result.rerun = same_run(arguments, options.seed) + " --only " + shell_word(result.id) + " --verbose";
    }
    fmt::print("[{:3}/{}] {}\n", ++done, jobs.size(), progress_line(result, colour));
    std::fflush(stdout);
  });
  for (const Result& result : report.results) {
    const bool notable = is_unexpected(result.verdict) || result.verdict == Verdict::advisory;
    if (notable || options.verbose) fmt::print("\n{}", details(result, spec));
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
  fmt::print("\n{}, in {:.1f} s\n", summary_line(report), taken.count());
  write_reports(arguments, report, spec);
  if (report.count(Verdict::unsupported) == std::ssize(jobs)) throw SetupError("no case could run on this server");
  return report.has_unexpected() ? 1 : 0;
}

const mocks::Subcommand run_command({
    .name = "run",
    .help = "Check a server. Exits with 0 when nothing is unexpected, 1 when something is, 2 when it cannot run",
    .options = target_options({{"--strict", "", "Count a broken SHOULD as a failure"},
                               {"--feeds", "DIR", "Replay this folder of recorded feeds, in place of the cases"},
                               {"--known-failures", "FILE", "The known failures, in place of the target's"},
                               {"--write-known-failures", "FILE", "Write this run's failures as such a file"},
                               {"--json", "FILE", "Write the results as JSON"},
                               {"--junit", "FILE", "Write the results as JUnit XML"},
                               {"--markdown", "FILE", "Write the results as a Markdown table"}}),
    .examples = "  weir-conform run --target weir\n"
                "  weir-conform run --target my-server.toml --only rss/feeds --junit report.xml\n"
                "  weir-conform run --url http://127.0.0.1:8080 --profile qbittorrent --username admin --password PW",
    .run = run_suite,
});

}  // namespace
}  // namespace conform
