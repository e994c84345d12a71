#include "conformance/harness/runner.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace conform {
namespace {

volatile std::sig_atomic_t interrupted = 0;

struct Child {
  std::size_t job;
  std::unique_ptr<TempFolder> folder;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};

[[noreturn]] void be_child(const Job& job, const RunOptions& options, const std::string& folder) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGINT, SIG_IGN);  // so that it gets to remove what it made
  std::signal(SIGTERM, SIG_DFL);
  std::signal(SIGPIPE, [](int) {});
  alarm(static_cast<unsigned>(300 + 10 * options.patience.count() / 1000));
  try {
    mocks::write_file(folder + "/result.json", run_here(job, options, folder).to_json().dump());
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", job.info.id, error.what());
    _exit(1);
  }
  _exit(0);
}

Result collect(const Job& job, const Child& child, int status) {
  Result result;
  if (status == 0) {
    result = Result::from_json(Json::parse(mocks::read_file(child.folder->path + "/result.json")));
  } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
    result.message = "the case did not end in time";
  } else {
    result.message = fmt::format("the case's own process ended with wait status {}", status);
  }
  result.id = job.info.id;
  result.requirements = job.info.requirements;
  result.level = job.level;
  result.milliseconds = (std::chrono::steady_clock::now() - child.started) / std::chrono::milliseconds(1);
  return result;
}

}  // namespace

std::vector<Result> run_jobs(const std::vector<Job>& jobs, const RunOptions& options,
                             const std::function<void(const Job&, Result&)>& finished) {
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int number) {
      interrupted = 1;
      std::signal(number, SIG_DFL);
    });
  }
  std::vector<Result> results(jobs.size());
  std::map<pid_t, Child> children;
  for (std::size_t next = 0; (next < jobs.size() && interrupted == 0) || !children.empty();) {
    if (next < jobs.size() && interrupted == 0 && std::ssize(children) < options.jobs) {
      auto folder = std::make_unique<TempFolder>();
      std::fflush(nullptr);
      const pid_t pid = fork();
      if (pid < 0) throw std::runtime_error(std::string("cannot fork: ") + std::strerror(errno));
      if (pid == 0) be_child(jobs[next], options, folder->path);
      children.emplace(pid, Child{next++, std::move(folder)});
      continue;
    }
    int status = 0;
    const auto ended = children.extract(wait(&status));
    if (ended.empty()) continue;
    const std::size_t index = ended.mapped().job;
    results[index] = collect(jobs[index], ended.mapped(), status);
    finished(jobs[index], results[index]);
  }
  if (interrupted != 0) throw std::runtime_error("interrupted");
  return results;
}

std::string probe_version(const RunOptions& options) {
  const std::string prefix = "(version ";
  RunOptions verbose = options;
  verbose.verbose = true;
  const Job probe{{.id = "probe", .body = [](Case& c) { c.note("version " + c.server().version()); }}};
  const Result result = run_jobs({probe}, verbose, [](const Job&, Result&) {}).front();
  if (result.verdict != Verdict::pass) {
    throw SetupError(mocks::trim(result.message + "\n" + mocks::join(result.log, "\n")));
  }
  const std::string& note = result.exchange.back();
  return note.substr(prefix.size(), note.size() - prefix.size() - 1);
}

}  // namespace conform
