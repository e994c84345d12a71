#include <fmt/core.h>

#include <algorithm>

#include "conformance/commands/replay.hpp"
#include "conformance/commands/selection.hpp"
#include "conformance/harness/data.hpp"

namespace conform {
namespace {

int list_cases(const mocks::Arguments& arguments) {
  const Spec spec = Spec::load(data_path("spec"));
  const Strings& chosen = arguments.all("--profile");
  const auto profiles = chosen.empty() ? spec.profiles : std::set(chosen.begin(), chosen.end());
  std::vector<Json> listed;
  for (const auto& [info, level, fault] : select_jobs(all_cases(), spec, profiles, arguments.all("--only"))) {
    listed.push_back(
        {{"id", info.id}, {"level", level_name(level)}, {"requirements", info.requirements}, {"needs", info.needs}});
    if (arguments.has("--json")) continue;
    fmt::print("{:<66} {:<6} {}{}\n", info.id, level_name(level), mocks::join(info.requirements, " "),
               info.needs.empty() ? "" : "  (needs " + mocks::join(info.needs, ", ") + ")");
  }
  if (arguments.has("--json")) fmt::print("{}\n", Json(listed).dump(1));
  return 0;
}

// The cases of each requirement. What is wrong with a case goes into `problems`.
std::map<std::string, Strings> cases_by_requirement(const Spec& spec, Strings& problems) {
  std::map<std::string, Strings> cases{{replayed_requirement, {"run --feeds"}}};
  std::set<std::string> seen;
  for (const CaseInfo& info : all_cases()) {
    if (!seen.insert(info.id).second) problems.push_back("two cases are named " + info.id);
    if (!spec.profiles.contains(info.profile())) problems.push_back(info.id + " is in no profile of spec/");
    if (info.requirements.empty()) problems.push_back(info.id + " cites no requirement");
    for (const std::string& id : info.requirements) {
      cases[id].push_back(info.id);
      if (!spec.requirements.contains(id)) problems.push_back(info.id + " cites the unknown id " + id);
    }
  }
  return cases;
}

int show_coverage(const mocks::Arguments& arguments) {
  const Spec spec = Spec::load(data_path("spec"));
  Strings problems;
  auto cases = cases_by_requirement(spec, problems);
  std::map<std::string, std::map<Level, std::pair<int, int>>> tally;
  for (const std::string& id : spec.ids) {
    const Requirement& requirement = spec.requirements.at(id);
    auto& [covered, total] = tally[requirement.profile][requirement.level];
    ++total;
    if (!cases[id].empty()) ++covered;
    if (cases[id].empty() && requirement.level == Level::must) problems.push_back(id + " is a MUST with no case");
    if (arguments.has("--all") || cases[id].empty()) {
      fmt::print("{:<20} {:<6} {}\n", id, level_name(requirement.level),
                 cases[id].empty() ? "no case" : mocks::join(cases[id], ", "));
    }
  }
  fmt::print("{:<14} {:>9} {:>9} {:>9} {:>6}\n", "With a case", "MUST", "SHOULD", "check", "Cases");
  for (auto& [profile, levels] : tally) {
    fmt::print("{:<14}", profile);
    for (const Level level : {Level::must, Level::should, Level::check}) {
      fmt::print(" {:>9}", fmt::format("{}/{}", levels[level].first, levels[level].second));
    }
    fmt::print(" {:>6}\n", std::ranges::count(all_cases(), profile, &CaseInfo::profile));
  }
  for (const std::string& problem : problems) fmt::print(stderr, "error: {}\n", problem);
  return problems.empty() ? 0 : 1;
}

const mocks::Subcommand list_command({
    .name = "list",
    .help = "List the cases, with their requirements and what they need",
    .options = {{"--profile", "NAME...", "Only this profile"},
                {"--only", "PREFIX...", "Only cases whose id, or one of whose requirements, starts with this"},
                {"--json", "", "Print JSON"}},
    .run = list_cases,
});

const mocks::Subcommand coverage_command({
    .name = "coverage",
    .help = "Count the requirements that have a case. Exits with 1 on an unknown id or a MUST with no case",
    .options = {{"--all", "", "Name the cases of every requirement"}},
    .run = show_coverage,
});

}  // namespace
}  // namespace conform
