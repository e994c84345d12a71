#pragma once

#include <functional>
#include <memory>

#include "conformance/harness/client.hpp"

namespace conform {

struct Stage;

// The server under test. It starts when it is first spoken to, in an empty folder, and belongs to one case.
// With --url it is somebody's running server instead, and whatever would control it throws Unsupported.
class Server {
 public:
  Server(Stage& stage, const std::string& name);
  ~Server();

  // These take effect at the next start.
  // Gives values to ${names} in the target file, such as {{"rss.max_articles", 5}}; null takes one away.
  void configure(const Json& settings);
  // A file below dir(), which wins over the target's own file of that name.
  void write_file(const std::string& name, const std::string& contents);
  void set_env(const std::string& name, const std::string& value);
  // The server's clock starts `ahead` of the real one and runs `rate` times as fast. Its time-outs shrink with it.
  void set_clock(std::chrono::seconds ahead, int rate = 1);

  void start();
  // False when the server exits instead of becoming ready.
  bool try_start();
  void stop();
  // As kill -9. Any thread may call it.
  void kill();
  void restart();
  // Whether it was started, and has not been told to end since.
  bool running() const;

  // Signed in as the target file says. A client does not outlive a restart: ask again.
  Client api();
  Client anonymous();
  std::string version();
  // Runs the server's program with other arguments, in its folder and environment. Gives the output, or throws.
  std::string command(Strings arguments);
  // All that it has logged, over all its starts.
  std::string log() const;
  std::string dir() const;
  int pid() const;
  // A value of the target's templates: api_key, username, password, host, port or a setting. Unsupported if unset.
  std::string variable(const std::string& name) const;
  std::string expand(const std::string& text) const;

  // Ends the case's use of it. Throws when the server has died, has stopped answering or does not stop cleanly.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A program that the target runs beside the server, such as a database. It listens on ${host}:${NAME.port}.
class Sidecar {
 public:
  Sidecar(Stage& stage, const std::string& name);
  ~Sidecar();

  void start();
  void stop();
  // "STOP" freezes it and "CONT" thaws it.
  void signal(const std::string& name);
  std::string host() const;
  int port() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace conform
