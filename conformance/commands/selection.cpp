#include "conformance/commands/selection.hpp"

#include <algorithm>
#include <random>
#include <thread>

namespace conform {
namespace {

Json credentials_of(const mocks::Arguments& arguments) {
  Json credentials = Json::object();
  for (const auto& [key, variable] : Fields{{"api_key", "WEIR_CONFORM_API_KEY"},
                                            {"username", "WEIR_CONFORM_USERNAME"},
                                            {"password", "WEIR_CONFORM_PASSWORD"}}) {
    const std::string option = "--" + mocks::replace_all(key, "_", "-");
    if (const char* value = std::getenv(variable.c_str())) credentials = credentials.with(key, value);
    if (arguments.has(option)) credentials = credentials.with(key, arguments.text(option));
  }
  if (credentials["password"].exists()) return credentials.with("username", credentials["username"].otherwise("admin"));
  return credentials;
}

Target target_of(const mocks::Arguments& arguments, const Spec& spec) {
  if (!arguments.has("--target") && !arguments.has("--url")) throw std::runtime_error("give --target or --url");
  Target target = arguments.has("--target") ? Target::load(arguments.text("--target")) : Target();
  if (arguments.has("--url")) {
    target = Target::attach(arguments.text("--url"), target, credentials_of(arguments), arguments.has("--allow-adds"));
  } else if (!target.capabilities.contains("own-server")) {
    throw std::runtime_error(target.name + " has no server.command: start the server yourself and add --url");
  }
  for (const std::string& capability : arguments.all("--capability")) {
    if (Json{"own-server", "adds", "clock"}.includes(capability)) {
      throw std::runtime_error(capability + " follows from the target and --allow-adds, and cannot be declared");
    }
    target.capabilities.insert(capability);
  }
  for (const std::string& assignment : arguments.all("--set")) {
    const auto equals = assignment.find('=');
    if (equals == std::string::npos) throw std::runtime_error("--set takes NAME=VALUE, not " + assignment);
    const Json setting = Json::object().with(assignment.substr(0, equals), assignment.substr(equals + 1));
    target.file = target.file.merged(Json::object().with("settings", setting));
  }
  const Strings& chosen = arguments.all("--profile");
  if (!chosen.empty()) target.profiles = {chosen.begin(), chosen.end()};
  for (const std::string& profile : chosen) target.capabilities.insert("profile:" + profile);
  const std::string known = mocks::join({spec.profiles.begin(), spec.profiles.end()}, ", ");
  if (target.profiles.empty()) throw std::runtime_error("give --profile: one or more of " + known);
  for (const std::string& profile : target.profiles) {
    if (!spec.profiles.contains(profile)) throw std::runtime_error("no profile " + profile + "; there are " + known);
  }
  return target;
}

unsigned seed_of(const mocks::Arguments& arguments) {
  return arguments.text("--seed") == "random" ? std::random_device()() % 1000000000 : arguments.number("--seed");
}

}  // namespace

RunOptions started_target_options(const std::string& name_or_file, const mocks::Arguments& arguments) {
  if (name_or_file.empty()) throw std::runtime_error("give --target");
  const Target target = Target::load(name_or_file);
  if (!target.capabilities.contains("own-server")) throw std::runtime_error(target.name + " has no server.command");
  return {target, std::chrono::seconds(arguments.number("--patience", 1)), seed_of(arguments)};
}

std::vector<mocks::Option> target_options(const std::vector<mocks::Option>& more) {
  std::vector<mocks::Option> options{
      {"--target", "NAME|FILE", "The server to start and check; with --url, the kind of server that runs there"},
      {"--url", "URL", "Check a server that is already running"},
      {"--profile", "NAME...", "The profiles to check, in place of the target's"},
      {"--only", "PREFIX...", "Only cases whose id, or one of whose requirements, starts with this"},
      {"--api-key", "KEY", "With --url: the API key (or WEIR_CONFORM_API_KEY)"},
      {"--username", "NAME", "With --url: the user to sign in as (or WEIR_CONFORM_USERNAME)"},
      {"--password", "PASSWORD", "With --url: that user's password (or WEIR_CONFORM_PASSWORD)"},
      {"--allow-adds", "", "With --url: let cases add paused torrents that have no tracker"},
      {"--save-root", "DIR", "With --url: the server's folder for those torrents", "/tmp/weir-conform"},
      {"--mock-bind", "ADDRESS", "Where the mocks listen, if loopback is out of the server's reach"},
      {"--mock-host", "HOST", "The name by which the server reaches --mock-bind, if it is another"},
      {"--capability", "NAME...", "Something more that the server can do"},
      {"--set", "NAME=VALUE...", "A value for ${NAME} in the target file"},
      {"--seed", "N|random", "The seed of generated inputs", "1"},
      {"--jobs", "N", "Cases at a time (default: 4 for each core, or 2 with --url)"},
      {"--patience", "SECONDS", "How long to wait for something that should happen", "30"},
      {"--verbose", "", "Show the whole exchange and log of every case"}};
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

RunOptions run_options(const mocks::Arguments& arguments, const Spec& spec) {
  if (arguments.has("--mock-host") && !arguments.has("--mock-bind")) {
    throw std::runtime_error("--mock-host needs --mock-bind");
  }
  if (arguments.text("--mock-bind") == "0.0.0.0" && !arguments.has("--mock-host")) {
    throw std::runtime_error("--mock-bind 0.0.0.0 needs --mock-host, the name to put in links");
  }
  const int cores = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  const int usual_jobs = arguments.has("--url") ? 2 : 4 * cores;
  RunOptions options{.target = target_of(arguments, spec),
                     .patience = std::chrono::seconds(arguments.number("--patience", 1)),
                     .seed = seed_of(arguments),
                     .jobs = arguments.has("--jobs") ? arguments.number("--jobs", 1) : usual_jobs,
                     .verbose = arguments.has("--verbose"),
                     .mock_bind = arguments.text("--mock-bind"),
                     .mock_host = arguments.text("--mock-host"),
                     .save_root = arguments.text("--save-root")};
  if (!options.mock_bind.empty()) free_port(options.mock_bind);  // throws now, rather than in every case
  return options;
}

std::vector<Job> select_jobs(const std::vector<CaseInfo>& cases, const Spec& spec,
                             const std::set<std::string>& profiles, const Strings& only) {
  std::vector<Job> jobs;
  std::set<std::string> unused(only.begin(), only.end());
  for (const CaseInfo& info : cases) {
    if (!profiles.contains(info.profile())) continue;
    bool wanted = only.empty();
    for (const std::string& prefix : only) {
      // A whole id means that one alone: RSS-FEED-1 does not bring RSS-FEED-10.
      const bool whole = spec.requirements.contains(prefix) || std::ranges::count(cases, prefix, &CaseInfo::id) > 0;
      const auto fits = [&](const std::string& id) { return whole ? id == prefix : id.starts_with(prefix); };
      if (!fits(info.id) && std::ranges::none_of(info.requirements, fits)) continue;
      wanted = true;
      unused.erase(prefix);
    }
    if (wanted) jobs.push_back({info, spec.level_of(info.requirements)});
  }
  if (!unused.empty()) throw std::runtime_error("no case fits --only " + *unused.begin() + "; see weir-conform list");
  if (jobs.empty()) throw std::runtime_error("there are no cases in those profiles");
  return jobs;
}

}  // namespace conform
