#include <algorithm>

#include "runtime/process.hpp"
#include "sources/kind.hpp"
#include "subscription/tool_output.hpp"

// The links that one of the operator's scripts prints.
namespace weir::sources {
namespace {

constexpr std::string_view script_prefix = "script:";

Result<Path> find_script(const delivery::Context& context, std::string_view url) {
  const auto name = url.starts_with(script_prefix) ? url.substr(script_prefix.size()) : url;
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-'; };
  if (name.empty() || name.size() > 128 || name.starts_with('.') || !std::ranges::all_of(name, in_name)) {
    return fail_as("subscription.script_name_invalid", Errc::invalid,
                   "a script's name is up to 128 letters, digits, ., _ and -, with no dot first");
  }
  if (lower(name).ends_with(".bat") || lower(name).ends_with(".cmd")) {
    return fail_as("subscription.script_name_invalid", Errc::invalid, "Windows batch files are not supported");
  }
  std::error_code missing;
  if (std::filesystem::is_regular_file(context.scripts / name, missing)) return context.scripts / name;
  return fail_as("subscription.script_not_found", Errc::invalid, "there is no script {} in {}", name,
                 context.scripts.string());
}

Strings command_for(const Path& script) {
  const std::string ending = lower(script.extension().string());
  if (ending == ".sh") return {"sh", script};
  if (ending == ".py") return {"python3", script};
  if (ending == ".ps1") return {"pwsh", "-NoProfile", "-NonInteractive", "-File", script};
  return {script};
}

Result<Candidates> run_script(Poll& poll) {
  const Path script = TRY(find_script(poll.context, poll.subscription.url));
  Command command{.arguments = command_for(script),
                  .environment = {{"RD_KIND", "subscription"},
                                  {"RD_SCRIPT_DIR", poll.context.scripts},
                                  {"RD_SUBSCRIPTION_ID", poll.source.uid},
                                  {"RD_SUBSCRIPTION_NAME", poll.subscription.name}},
                  .folder = poll.context.scripts,
                  .time_limit = poll.context.settings.script_timeout,
                  .most_output_bytes = 64 << 10};
  command.arguments.insert(command.arguments.end(), poll.subscription.script_arguments.begin(),
                           poll.subscription.script_arguments.end());
  const auto output = run_command(command, poll.stop);
  if (!output) return fail(Errc::failed, "the script {}", output.error().message);
  poll.source.is_local = true;
  return subscription::read_script_output(*output);
}

Result<delivery::Retrieved> retrieve_link(delivery::Retrieval& retrieval) {
  retrieval.grab.link = subscription::as_web_address(retrieval.grab.link);
  return retrieval.link_or_mirror(true);
}

Result<> check_script(const delivery::Context& context, subscription::Subscription& subscription,
                      std::string& /*secret*/) {
  subscription.url = std::string(script_prefix) + TRY(find_script(context, subscription.url)).filename().string();
  return {};
}

}  // namespace

extern const Kind script_kind{.name = "script",
                              .check = check_script,
                              .poll = run_script,
                              .retrieve = retrieve_link,
                              .has_backlog = false,
                              .runs_programs = true};

}  // namespace weir::sources
