#include "conformance/harness/server.hpp"
#include "conformance/harness/stage.hpp"
#include "mocks/tcp.hpp"

namespace conform {

struct Sidecar::State {
  Stage& stage;
  std::string name;
  int port;
  std::unique_ptr<Process> process;
};

Sidecar::Sidecar(Stage& stage, const std::string& name) : state_(new State{stage, name, free_port(stage.host)}) {
  stage.variables[name + ".port"] = std::to_string(port());
  start();
}

Sidecar::~Sidecar() = default;

void Sidecar::start() {
  auto& [stage, name, port, process] = *state_;
  const std::string log_file = stage.folder + "/" + name + ".log";
  stage.transcript.add("(" + name + " starts)");
  process = std::make_unique<Process>(
      stage.launch(stage.target().file["sidecars"][name]["command"], stage.variables, log_file));
  const auto settled = [this] { return state_->process->status() || mocks::Socket::connect(host(), state_->port); };
  if (!wait_for(settled, stage.options.patience) || process->status()) {
    throw SetupError(name + " did not start: " + excerpt(mocks::read_file(log_file)));
  }
}

void Sidecar::stop() {
  state_->stage.transcript.add("(" + state_->name + " is killed)");
  state_->process.reset();
}

void Sidecar::signal(const std::string& name) { state_->process->signal(name); }
std::string Sidecar::host() const { return state_->stage.host; }
int Sidecar::port() const { return state_->port; }

}  // namespace conform
