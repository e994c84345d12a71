#pragma once

#include <functional>
#include <map>

#include "mocks/text.hpp"

namespace mocks {

struct Option {
  std::string name;   // "--listen", or a bare word for a positional argument
  std::string value;  // what it takes, such as "HOST:PORT"; "" for a flag. With "..." at the end it may be repeated
  std::string help;
  std::string fallback;
};

// The values given for each option, by name.
struct Arguments {
  std::map<std::string, Strings> values;

  bool has(const std::string& name) const { return !all(name).empty(); }
  const Strings& all(const std::string& name) const { return values.at(name); }
  std::string text(const std::string& name) const { return has(name) ? all(name).back() : ""; }
  // Throws std::runtime_error unless it is a whole number of at least `least`.
  int number(const std::string& name, int least = 0) const;
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::string examples;
  std::function<int(const Arguments&)> run;
};

// A file adds a subcommand to its program by defining one of these.
struct Subcommand {
  explicit Subcommand(Command command);
};

// Runs the subcommand that the arguments name. Bad usage or an exception is reported on stderr, with status 2.
int run_program(const std::string& name, const std::string& help, int argc, char** argv);

// Prints "listening on URL", and blocks until SIGINT or SIGTERM ends the process.
[[noreturn]] void serve_until_stopped(const std::string& url);

}  // namespace mocks
