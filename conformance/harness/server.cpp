#include "conformance/harness/server.hpp"

#include <fmt/core.h>

#include <atomic>
#include <filesystem>

#include "conformance/harness/stage.hpp"
#include "conformance/harness/tamper.hpp"

namespace conform {

struct Server::State {
  Stage& stage;
  Json file = stage.target().file["server"];
  Json auth = stage.target().file["auth"];
  Variables variables = stage.variables;
  Variables files;
  Variables environment;
  Variables clock;
  std::string url = stage.target().attached_url;
  std::mutex control;  // held while the process is started or ended
  std::unique_ptr<Process> process;
  std::atomic<bool> running = false;
  int starts = 0;
  std::mutex signing_in;
  std::string cookie;
  std::unique_ptr<TamperingProxy> proxy;

  std::string output_file() const { return variables.at("dir") + ".log"; }
  std::string auth_value(const char* key, const char* fallback) const { return auth[key].otherwise(fallback).str(); }
  // Straight to the server, and off the record.
  Client direct() const { return {.base_url = url, .timeout = stage.options.patience}; }

  // Without a ready path, any answer will do.
  bool answers(bool ready) const {
    try {
      const Response response = direct().get(file["ready"].otherwise("/").str());
      return !ready || !file["ready"].exists() || response.ok();
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  // Runs a command to its end. Gives its exit status, or nothing when it had to be killed, and its output.
  std::pair<std::optional<int>, std::string> run(const Json& command) const {
    const std::string output = stage.folder + "/command.out";
    mocks::write_file(output, "");
    const auto status = Process(launch(command, output)).wait(stage.options.patience);
    return {status, mocks::trim(mocks::read_file(output))};
  }

  Launch launch(const Json& command, const std::string& output) const {
    Launch launch = stage.launch(command, variables, output);
    for (const std::string& name : file["env"].otherwise(Json::object()).keys()) {
      if (const auto value = conform::expand(file["env"][name].str(), variables)) launch.environment[name] = *value;
    }
    return launch;
  }

  Launch prepare() const {
    Variables contents;
    for (const std::string& name : file["files"].otherwise(Json::object()).keys()) {
      const std::string text = expand_lines(file["files"][name].str(), variables);
      if (!text.empty()) contents[name] = text;
    }
    for (const auto& [name, text] : files) contents[name] = text;
    for (const auto& [name, text] : contents) mocks::write_file(variables.at("dir") + "/" + name, text);
    Launch launch = this->launch(file["command"], output_file());
    for (const Variables& more : {environment, clock}) {
      for (const auto& [name, value] : more) launch.environment[name] = value;
    }
    // A sanitizer's runtime otherwise refuses to be loaded after libfaketime.
    if (!clock.empty()) launch.environment["ASAN_OPTIONS"].insert(0, "verify_asan_link_order=0:");
    return launch;
  }

  // `how` is a signal's name or a command. Gives the exit status, or nothing when it had to be killed.
  std::optional<int> end(const Json& how, const std::string& note) {
    const std::lock_guard lock(control);
    if (!running.exchange(false)) return 0;
    stage.transcript.add(note);
    if (const auto status = process->status()) {
      throw std::runtime_error(fmt::format("expected: a running server\nactual:   it ended with status {}", *status));
    }
    if (how.type() == "string") {
      process->signal(how.str());
    } else {
      run(how);
    }
    const auto status = process->wait(stage.options.patience);
    process.reset();
    return status;
  }

  std::string sign_in(const Client& client) {
    const std::lock_guard lock(signing_in);
    if (!cookie.empty()) return cookie;
    const Response response = client.form(auth_value("login", "/api/v2/auth/login"),
                                          {{"username", variables["username"]}, {"password", variables["password"]}});
    const std::string header = response.header("Set-Cookie");
    if (header.empty()) throw SetupError(fmt::format("cannot sign in: {} {}", response.status, excerpt(response.body)));
    cookie = header.substr(0, header.find(';'));
    stage.transcript.add_secret(cookie.substr(cookie.find('=') + 1));
    return cookie;
  }
};

Server::Server(Stage& stage, const std::string& name) : state_(new State{stage}) {
  Variables& variables = state_->variables;
  variables["dir"] = stage.folder + "/" + name;
  std::filesystem::create_directories(variables["dir"]);
  for (const std::string key : {"api_key", "username", "password"}) {
    if (!state_->auth[key].exists()) continue;
    const std::string value = state_->auth[key].str();
    variables[key] = stage.target().attached() ? value : expand(value);
    if (key != "username") stage.transcript.add_secret(variables[key]);
  }
  if (stage.target().attached()) return;
  variables["port"] = std::to_string(free_port(stage.host));
  state_->url = expand(state_->file["url"].otherwise("http://${host}:${port}").str());
  if (!stage.fault.exists()) return;
  for (const std::string& key : stage.fault["settings"].otherwise(Json::object()).keys()) {
    variables[key] = stage.fault["settings"][key].text();
  }
  state_->proxy =
      std::make_unique<TamperingProxy>(stage.fault, state_->direct(), variables, [this](const std::string& signal) {
        const std::lock_guard lock(state_->control);
        if (!state_->process) return;
        state_->process->signal(signal);
        if (signal != "KILL") return;
        state_->process->wait(state_->stage.options.patience);
        state_->stage.transcript.add(TamperingProxy::death_note);
      });
}

Server::~Server() { state_->proxy.reset(); }

void Server::configure(const Json& settings) {
  for (const std::string& name : settings.keys()) {
    state_->stage.need("own-server");
    state_->stage.need("setting:" + name);
    if (state_->stage.fault["settings"][name].exists()) continue;
    state_->variables[name] = settings[name].text();
    if (settings[name] == nullptr) state_->variables.erase(name);
  }
  state_->stage.transcript.add("(the server is configured with " + excerpt(settings.dump()) + ")");
}

void Server::write_file(const std::string& name, const std::string& contents) {
  state_->stage.need("own-server");
  state_->files[name] = contents;
}

void Server::set_env(const std::string& name, const std::string& value) {
  state_->stage.need("own-server");
  state_->environment[name] = value;
}

void Server::set_clock(std::chrono::seconds ahead, int rate) {
  state_->stage.need("clock");
  const std::string setting = fmt::format("{:+}", ahead.count()) + (rate == 1 ? "" : fmt::format(" x{}", rate));
  state_->clock = {{"LD_PRELOAD", faketime_library()}, {"FAKETIME", setting}};
  if (rate == 1) state_->clock["FAKETIME_DONT_FAKE_MONOTONIC"] = "1";
  state_->stage.transcript.add("(the next start is under faketime -f '" + setting + "')");
}

bool Server::try_start() {
  State& state = *state_;
  state.stage.need("own-server");
  const std::lock_guard lock(state.control);
  if (state.running) return true;
  if (state.starts++ > 0 && state.stage.fault["before_restart"].exists()) {
    state.run(state.stage.fault["before_restart"]);
  }
  state.stage.transcript.add("(the server starts)");
  state.cookie.clear();
  state.process = std::make_unique<Process>(state.prepare());
  if (!state.stage.wait_for([&] { return state.process->status() || state.answers(true); }, 2)) {
    throw SetupError("the server did not become ready at " + state.url);
  }
  if (state.process->status() == 127) throw SetupError(mocks::trim(log()));
  state.running = !state.process->status();
  return state.running;
}

void Server::start() {
  if (try_start()) return;
  const std::string problem = fmt::format("the server ended at its start, with status {}", *state_->process->status());
  if (state_->starts > 1) throw std::runtime_error(problem);
  throw SetupError(problem);
}

void Server::stop() {
  state_->stage.need("own-server");
  const auto status = state_->end(state_->file["stop"].otherwise("TERM"), "(the server is stopped)");
  if (status != 0 && state_->file["clean_exit"] == true) {
    throw std::runtime_error("expected: the server ends with status 0 when it is stopped\nactual:   " +
                             (status ? fmt::format("status {}", *status) : "it kept running"));
  }
}

void Server::kill() {
  state_->stage.need("own-server");
  state_->end(state_->file["kill"].otherwise("KILL"), "(the server is killed)");
}

void Server::restart() {
  stop();
  start();
}

bool Server::running() const { return state_->running; }

Client Server::anonymous() {
  if (state_->stage.target().attached()) {
    state_->running = true;
  } else if (state_->starts == 0) {
    start();
  }
  return {.base_url = state_->proxy ? state_->proxy->url() : state_->url,
          .timeout = 2 * state_->stage.options.patience,
          .transcript = &state_->stage.transcript};
}

Client Server::api() {
  Client client = anonymous();
  const std::string method = state_->auth_value("method", "none");
  if (method == "cookie") return client.with_header("Cookie", state_->sign_in(client));
  if (method == "bearer") return client.with_header("Authorization", "Bearer " + variable("api_key"));
  if (method == "header") return client.with_header(state_->auth_value("header", "X-Api-Key"), variable("api_key"));
  if (method == "query") client.query = {{"apikey", variable("api_key")}};
  return client;
}

std::string Server::version() {
  const Client client = api();
  const Json how = state_->file["version"].otherwise("/api/v2/app/version");
  if (how.type() == "array") {
    return mocks::replace_all(excerpt(state_->run(how).second, 80), how.at(0).str() + " ", "");  // "weir 0.1.0"
  }
  const Response response = client.get(how.str());
  // Stopping here keeps wrong credentials from being tried once for every case.
  const bool has_credentials = state_->auth_value("method", "none") != "none";
  if ((response.status == 401 || response.status == 403) && has_credentials) {
    throw SetupError(fmt::format("the server refuses the credentials: {} gave {}", response.request, response.status));
  }
  return response.ok() ? excerpt(response.body, 80) : "unknown";
}

std::string Server::command(Strings arguments) {
  state_->stage.need("commands");
  arguments.insert(arguments.begin(), state_->file["command"].at(0).str());
  auto [status, output] = state_->run(arguments);
  if (status == 0) return std::move(output);
  throw std::runtime_error(
      fmt::format("expected: exit status 0\nactual:   {} {}", status.value_or(-1), excerpt(output)));
}

std::string Server::log() const {
  state_->stage.need("own-server");
  std::string text;
  for (const std::string& file : {state_->output_file(), expand(state_->file["log"].otherwise("").str())}) {
    if (std::filesystem::exists(file)) text += mocks::read_file(file);
  }
  return text;
}

std::string Server::dir() const {
  state_->stage.need("own-server");
  return variable("dir");
}

int Server::pid() const {
  state_->stage.need("own-server");
  return state_->process ? state_->process->pid() : 0;
}

std::string Server::variable(const std::string& name) const {
  if (!state_->variables.contains(name)) throw Unsupported("a value for " + name);
  return state_->variables.at(name);
}

std::string Server::expand(const std::string& text) const {
  if (const auto expanded = conform::expand(text, state_->variables)) return *expanded;
  throw SetupError("something in " + text + " has no value");
}

void Server::finish() {
  if (!state_->running) return;
  const auto settled = [this] { return (state_->process && state_->process->status()) || state_->answers(false); };
  const bool answers = wait_for(settled, state_->stage.options.patience / 10);
  if (!state_->stage.target().attached()) {
    if (state_->file["clean_exit"] == true || state_->file["stop"].type() == "array") stop();
    kill();
  } else if (answers && !state_->cookie.empty()) {
    state_->direct().with_header("Cookie", state_->cookie).form(state_->auth_value("logout", "/api/v2/auth/logout"));
  }
  if (!answers) throw std::runtime_error("expected: the server still answers after the case\nactual:   it does not");
}

}  // namespace conform
