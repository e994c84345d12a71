#include "runtime/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/crypto.hpp"

namespace weir {
namespace {

constexpr std::size_t kept_error_bytes = 1024;

struct Pipe {
  std::array<int, 2> ends{-1, -1};
  bool is_open = ::pipe2(ends.data(), O_CLOEXEC) == 0 && ::fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
  Fd reader{ends[0]};
  Fd writer{ends[1]};
  std::string text;

  // Returns whether there was anything.
  bool read_some() {
    std::array<char, 65536> block{};
    const auto count = ::read(reader.get(), block.data(), block.size());
    if (count > 0) text.append(block.data(), count);
    return count > 0;
  }
};

std::vector<char*> pointers_to(Strings& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

Result<pid_t> spawn(Command command, const std::string& marker, const Pipe& out, const Pipe& errors) {
  Strings environment{marker};
  for (const char* name : {"PATH", "HOME", "TZ", "TMPDIR", "LANG", "LC_ALL"}) {
    if (const char* value = std::getenv(name)) command.environment.emplace_back(name, value);
  }
  for (const auto& [name, value] : command.environment) environment.push_back(name + '=' + value);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, out.writer.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors.writer.get(), STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&files, command.folder.c_str());
  posix_spawnattr_t attributes;
  sigset_t every_signal;
  sigfillset(&every_signal);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &every_signal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int status = posix_spawnp(&child, command.arguments.front().c_str(), &files, &attributes,
                                  pointers_to(command.arguments).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (status == 0) return child;
  return fail(Errc::failed, "cannot be started: {}: {}", command.arguments.front(),
              std::generic_category().message(status));
}

// Without reaping it, so that its id still names its group.
bool has_ended(pid_t child) {
  siginfo_t state{};
  return ::waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid == child;
}

// A descendant that left the process group still carries the marker in its environment.
void kill_descendants(pid_t child, const std::string& marker) {
  ::kill(-child, SIGKILL);
  std::error_code unreadable;
  for (const auto& process : std::filesystem::directory_iterator("/proc", unreadable)) {
    const auto id = parse_number<pid_t>(process.path().filename().string());
    if (id && read_file(process.path() / "environ").value_or("").find(marker) != std::string::npos)
      ::kill(*id, SIGKILL);
  }
}

}  // namespace

Result<std::string> run_command(const Command& command, std::stop_token stop) {
  Pipe out;
  Pipe errors;
  if (!out.is_open || !errors.is_open) return fail(Errc::failed, "cannot be started: too many files are open");
  const std::string marker = "WEIR_RUN=" + to_hex(random_bytes(16));
  const pid_t child = TRY(spawn(command, marker, out, errors));

  const auto end = std::chrono::steady_clock::now() + command.time_limit;
  const auto floods = [&] { return out.text.size() > command.most_output_bytes; };
  const auto read_errors = [&] {
    errors.read_some();
    errors.text.erase(0, errors.text.size() - std::min(errors.text.size(), kept_error_bytes));
  };
  std::string fault;
  while (fault.empty() && !floods() && !has_ended(child)) {
    std::array<pollfd, 2> waits{{{out.reader.get(), POLLIN}, {errors.reader.get(), POLLIN}}};
    ::poll(waits.data(), waits.size(), 20);
    out.read_some();
    read_errors();
    if (stop.stop_requested()) fault = "was stopped";
    if (std::chrono::steady_clock::now() >= end)
      fault = fmt::format("timed out after {:g} s", command.time_limit / 1.0s);
  }
  kill_descendants(child, marker);
  int status = 0;
  ::waitpid(child, &status, 0);
  while (!floods() && out.read_some()) {
  }
  read_errors();

  if (floods()) fault = fmt::format("printed more than {} KiB of output", command.most_output_bytes >> 10);
  if (fault.empty() && WIFSIGNALED(status)) fault = fmt::format("was ended by signal {}", WTERMSIG(status));
  if (fault.empty() && WEXITSTATUS(status) != 0) fault = fmt::format("exited with status {}", WEXITSTATUS(status));
  if (fault.empty()) return std::move(out.text);
  return fail(Errc::failed, "{}{}{}", fault, trim(errors.text).empty() ? "" : ": ", one_line(trim(errors.text)));
}

bool is_on_path(const std::string& program) {
  const char* path = std::getenv("PATH");
  return std::ranges::any_of(split_list(path != nullptr ? path : "/bin:/usr/bin", ":"), [&](const std::string& folder) {
    return ::access((Path(folder) / program).c_str(), X_OK) == 0;
  });
}

}  // namespace weir
