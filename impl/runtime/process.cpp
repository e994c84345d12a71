#include "runtime/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>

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

struct Ending {
  int spawn_error = 0;
  int status = SIGKILL;  // as from waitpid
};

// Kills and reaps whatever is below this process. As a subreaper it inherits every orphan, whatever its group or
// session.
void end_descendants() {
  for (bool has_killed = true; std::exchange(has_killed, false);) {
    std::array<char, 4096> list{};
    const Fd children(::open("/proc/thread-self/children", O_RDONLY));
    const char* end = list.data() + std::max<ssize_t>(::read(children.get(), list.data(), list.size()), 0);
    pid_t child = 0;
    for (auto read = std::from_chars(list.data(), end, child); read.ptr < end;
         read = std::from_chars(read.ptr + 1, end, child)) {
      has_killed |= ::kill(child, SIGKILL) == 0 && ::waitpid(child, nullptr, 0) == child;
    }
  }
}

// The keeper is a fork of the daemon that stands between it and the program, so it must not allocate or lock. It ends
// the program when `line` closes, which the daemon's death does too, and then writes the Ending to it.
[[noreturn]] void keep(const char* folder, char* const* arguments, char* const* environment,
                       std::array<int, 3> out_errors_line) {
  constexpr int line = 3;
  sigset_t signals;
  sigfillset(&signals);
  ::pthread_sigmask(SIG_SETMASK, &signals, nullptr);
  ::setsid();
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::prctl(PR_SET_NAME, "weir-keeper");
  ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
  for (int target = STDOUT_FILENO; const int source : out_errors_line) ::dup2(source, target++);
  ::fcntl(line, F_SETFD, FD_CLOEXEC);
  ::closefrom(line + 1);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);  // with no signal blocked
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  Ending ending{
      ::chdir(folder) != 0 ? errno : posix_spawnp(&child, arguments[0], nullptr, &attributes, arguments, environment)};
  if (ending.spawn_error == 0) {
    pollfd closing{line, POLLIN};
    siginfo_t state{};  // it is not reaped yet, so that its id still names its group
    while (::waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) == 0 && state.si_pid == 0 &&
           ::poll(&closing, 1, 20) <= 0) {
    }
    ::kill(-child, SIGKILL);
    ::waitpid(child, &ending.status, 0);
    end_descendants();
  }
  ::send(line, &ending, sizeof ending, MSG_NOSIGNAL);
  ::_exit(0);
}

pid_t start_keeper(Command command, std::array<int, 3> out_errors_line) {
  for (const char* name : {"PATH", "HOME", "TZ", "TMPDIR", "LANG", "LC_ALL"}) {
    if (const char* value = std::getenv(name)) command.environment.emplace_back(name, value);
  }
  Strings assignments;
  for (const auto& [name, value] : command.environment) assignments.push_back(name + '=' + value);
  const auto arguments = pointers_to(command.arguments), environment = pointers_to(assignments);
  const pid_t keeper = ::fork();
  if (keeper == 0) keep(command.folder.c_str(), arguments.data(), environment.data(), out_errors_line);
  return keeper;
}

}  // namespace

Result<std::string> run_command(const Command& command, std::stop_token stop) {
  Pipe out;
  Pipe errors;
  std::array<int, 2> ends{-1, -1};
  const bool has_files =
      out.is_open && errors.is_open && ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  const Fd line(ends[0]);
  const auto cannot_start = [&](int error) {
    return fail(Errc::failed, "cannot be started: {}: {}", command.arguments.front(),
                std::generic_category().message(error));
  };
  const pid_t keeper =
      has_files ? start_keeper(command, {out.writer.get(), errors.writer.get(), Fd(ends[1]).get()}) : -1;
  if (keeper < 0) return cannot_start(errno);

  const auto end = std::chrono::steady_clock::now() + command.time_limit;
  const auto floods = [&] { return out.text.size() > command.most_output_bytes; };
  const auto read_errors = [&] {
    errors.read_some();
    errors.text.erase(0, errors.text.size() - std::min(errors.text.size(), kept_error_bytes));
  };
  std::string fault;
  std::array<pollfd, 3> waits{{{out.reader.get(), POLLIN}, {errors.reader.get(), POLLIN}, {line.get(), POLLIN}}};
  while (fault.empty() && !floods() && waits.back().revents == 0) {
    ::poll(waits.data(), waits.size(), 20);
    out.read_some();
    read_errors();
    if (stop.stop_requested()) fault = "was stopped";
    if (std::chrono::steady_clock::now() >= end) {
      fault = fmt::format("timed out after {:g} s", command.time_limit / 1.0s);
    }
  }
  ::shutdown(line.get(), SHUT_WR);
  while (::waitpid(keeper, nullptr, 0) < 0 && errno == EINTR) {
  }
  Ending ending;
  ::recv(line.get(), &ending, sizeof ending, MSG_DONTWAIT);
  if (ending.spawn_error != 0) return cannot_start(ending.spawn_error);
  const int status = ending.status;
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
