#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>

#include "conformance/harness/errors.hpp"

namespace conform {

using Variables = std::map<std::string, std::string>;

// Tries a condition until it holds, pausing a little longer each time; false when the time is up.
bool wait_for(const std::function<bool()>& condition, std::chrono::milliseconds patience,
              std::chrono::microseconds longest_pause = std::chrono::milliseconds(100));

struct Launch {
  Strings command;
  Variables environment;
  std::string folder;
  std::string log_file;  // stdout and stderr are appended to it
};

// A child in a process group of its own. It dies with this object, or with the thread that started it.
class Process {
 public:
  explicit Process(const Launch& launch);
  Process(const Process&) = delete;
  ~Process();

  int pid() const { return pid_; }
  // Sends "TERM", "KILL", "INT", "HUP", "QUIT", "STOP" or "CONT" to the group.
  void signal(const std::string& name) const;
  // Nothing while it runs; then its exit status, or 128 plus the signal that ended it.
  std::optional<int> status();
  std::optional<int> wait(std::chrono::milliseconds patience);

 private:
  int pid_;
  std::optional<int> status_;
};

// A figure of a process's status in /proc, such as VmRSS.
std::int64_t kilobytes_of(int pid, const std::string& name);
// Lets this process open as many files as the system allows, and gives that number.
std::size_t allow_most_open_files();
// Moves this process, which must have one thread, into a network that holds only loopback. Throws SetupError.
void enter_private_network();
int free_port(const std::string& host);

// A new empty folder, which goes with this object.
struct TempFolder {
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  ~TempFolder();

  std::string path;
};

// The folder that holds this program.
std::string program_folder();

}  // namespace conform
