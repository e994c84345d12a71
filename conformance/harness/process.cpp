#include "conformance/harness/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <thread>

#include "mocks/tcp.hpp"

namespace conform {
namespace {

std::vector<char*> c_strings(Strings& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

bool wait_for(const std::function<bool()>& condition, std::chrono::milliseconds patience,
              std::chrono::microseconds longest_pause) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + patience;
  for (std::chrono::microseconds pause(2000);; pause = pause * 3 / 2) {
    pause = std::min(pause, longest_pause);
    const bool last_try = Clock::now() >= deadline;
    if (condition()) return true;
    if (last_try) return false;
    std::this_thread::sleep_for(pause);
  }
}

Process::Process(const Launch& launch) {
  if (launch.command.empty()) throw SetupError("the target gives no command to run");
  Strings words = launch.command;
  Strings assignments;
  for (const auto& [name, value] : launch.environment) assignments.push_back(name + "=" + value);
  const auto arguments = c_strings(words);
  const auto environment = c_strings(assignments);
  const std::string complaint = "cannot run " + words[0] + ": is it installed and on PATH?\n";
  pid_ = fork();
  if (pid_ < 0) throw SetupError(std::string("cannot fork: ") + std::strerror(errno));
  setpgid(pid_, pid_);  // on both sides, so that neither has to wait for the other
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGINT, SIG_DFL);
  const int log = open(launch.log_file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  if (chdir(launch.folder.c_str()) == 0) execvpe(arguments[0], arguments.data(), environment.data());
  _exit(write(log, complaint.data(), complaint.size()) > 0 ? 127 : 126);
}

Process::~Process() {
  signal("KILL");
  if (!status_) waitpid(pid_, nullptr, 0);
}

void Process::signal(const std::string& name) const {
  static const std::map<std::string, int> numbers{{"TERM", SIGTERM}, {"KILL", SIGKILL}, {"INT", SIGINT},
                                                  {"HUP", SIGHUP},   {"QUIT", SIGQUIT}, {"STOP", SIGSTOP},
                                                  {"CONT", SIGCONT}};
  if (!numbers.contains(name)) throw SetupError("unknown signal " + name);
  if (!status_) kill(-pid_, numbers.at(name));
}

std::optional<int> Process::status() {
  siginfo_t ended{};
  if (status_ || waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == 0) return status_;
  signal("KILL");  // whatever it left behind, while the group's id is still ours
  waitpid(pid_, nullptr, 0);
  return status_ = ended.si_status + (ended.si_code == CLD_EXITED ? 0 : 128);
}

std::optional<int> Process::wait(std::chrono::milliseconds patience) {
  wait_for([&] { return status().has_value(); }, patience, std::chrono::microseconds(500));
  return status_;
}

std::int64_t kilobytes_of(int pid, const std::string& name) {
  const std::string status = mocks::read_file(fmt::format("/proc/{}/status", pid));
  return std::stoll(mocks::regex_find(status, name + R"(:\s*(\d+))").at(1));
}

std::size_t allow_most_open_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  return files.rlim_max;
}

void enter_private_network() {
  const auto user = getuid();
  const auto group = getgid();
  if (unshare(CLONE_NEWNET) != 0) {
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) {
      throw SetupError(std::string("cannot make a private network namespace: ") + std::strerror(errno));
    }
    mocks::write_file("/proc/self/setgroups", "deny");
    mocks::write_file("/proc/self/uid_map", fmt::format("0 {} 1", user));
    mocks::write_file("/proc/self/gid_map", fmt::format("0 {} 1", group));
  }
  const mocks::Socket control(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq loopback{};
  std::memcpy(loopback.ifr_name, "lo", 3);
  loopback.ifr_flags = IFF_UP;
  if (ioctl(control.descriptor(), SIOCSIFFLAGS, &loopback) != 0) {
    throw SetupError(std::string("cannot bring loopback up: ") + std::strerror(errno));
  }
}

int free_port(const std::string& host) {
  return mocks::TcpServer({host}, [](mocks::Socket&) {}).port();
}

TempFolder::TempFolder() : path(std::filesystem::temp_directory_path() / "weir-conform-XXXXXX") {
  if (mkdtemp(path.data()) == nullptr) throw SetupError("cannot make " + path + ": " + std::strerror(errno));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

std::string program_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

}  // namespace conform
