#include "conformance/harness/case.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <list>
#include <random>

#include "conformance/harness/stage.hpp"
#include "conformance/harness/tamper.hpp"

namespace conform {
namespace {

std::vector<CaseInfo>& registry() {
  static std::vector<CaseInfo> cases;
  return cases;
}

std::string random_hex() { return fmt::format("{:08x}", std::random_device()()); }

void add_deliveries_in(const std::string& folder, std::vector<Delivery>& found) {
  for (const std::string suffix : {".torrent", ".magnet"}) {
    for (const std::string& file : mocks::files_below(folder, suffix)) {
      const std::string name = mocks::split(file, '/').back();
      if (name.starts_with(".")) continue;
      found.push_back({mocks::info_hash_of(mocks::read_file(file)), name.substr(0, name.size() - suffix.size())});
    }
  }
}

}  // namespace

const std::vector<CaseInfo>& all_cases() { return registry(); }

bool register_case(const char* file, int line, void (*body)(Case&), const char* id, const char* requirements,
                   const char* needs) {
  const auto place = std::find_if(registry().begin(), registry().end(), [&](const auto& next) { return next.id > id; });
  CaseInfo& info =
      *registry().insert(place, {id, mocks::split(requirements, ' '), mocks::split(needs, ' '), body, file, line});
  // A case in the folder of another profile than its own is about that profile's routes.
  const Strings path = mocks::split(file, '/');
  const std::string& folder = path.at(path.size() - 2);
  if (folder != info.profile()) info.needs.push_back("profile:" + folder);
  return true;
}

struct Case::State {
  Stage& stage;
  std::string tag = "conform" + random_hex();
  int addresses = 0;
  std::vector<std::shared_ptr<void>> mocks;
  mocks::Tracker* tracker = nullptr;
  std::map<std::string, Sidecar> sidecars;
  std::list<Server> servers;
  std::vector<std::function<void()>> clean_ups;
  std::optional<bool> answer;
};

Case::Case(Stage& stage) : state_(new State{stage}) {
  stage.variables = {{"host", stage.host}, {"tag", tag()}, {"random_key", random_hex() + random_hex() + random_hex()}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string assignment = *entry;
    const auto equals = assignment.find('=');
    stage.variables["env." + assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
  const Json settings = stage.target().file["settings"].otherwise(Json::object());
  for (const std::string& name : settings.keys()) stage.variables[name] = settings[name].text();
}

Case::~Case() {
  state_->servers.clear();
  while (!state_->mocks.empty()) state_->mocks.pop_back();
}

const std::string& Case::tag() const { return state_->tag; }
std::string Case::scratch() const { return state_->stage.folder; }
unsigned Case::seed() const { return state_->stage.options.seed; }
bool Case::has(const std::string& capability) const { return state_->stage.target().capabilities.contains(capability); }
void Case::need(const std::string& capability) const { state_->stage.need(capability); }
void Case::note(const std::string& text) { state_->stage.transcript.add("(" + text + ")"); }
void Case::answer(bool yes) { state_->answer = yes; }
std::optional<bool> Case::answered() const { return state_->answer; }
void Case::clean_up(std::function<void()> action) { state_->clean_ups.push_back(std::move(action)); }
void Case::keep(std::shared_ptr<void> mock) { state_->mocks.push_back(std::move(mock)); }

std::string Case::folder(const std::string& word) {
  return (has("own-server") ? server().dir() + "/saved" : state_->stage.options.save_root) + "/" + name(word);
}

Server& Case::server() { return state_->servers.empty() ? replica() : state_->servers.front(); }

Server& Case::replica() {
  if (!state_->servers.empty()) need("own-server");
  for (const std::string& name : state_->stage.target().file["sidecars"].otherwise(Json::object()).keys()) {
    sidecar(name);
  }
  return state_->servers.emplace_back(state_->stage, fmt::format("server{}", state_->servers.size() + 1));
}

Sidecar& Case::sidecar(const std::string& name) {
  need("sidecar:" + name);
  return state_->sidecars.try_emplace(name, state_->stage, name).first->second;
}

std::string Case::watch_folder() {
  need("watch-folder");
  return server().expand(state_->stage.target().file["deliveries"]["folder"].str());
}

std::vector<Delivery> Case::deliveries() {
  const Json route = state_->stage.target().file["deliveries"]["api"].otherwise("/api/v2/torrents/info");
  std::vector<Delivery> found;
  if (route == "") {
    // A rule's save path takes the place of the watch folder.
    for (const std::string& folder : {watch_folder(), server().dir() + "/saved"}) add_deliveries_in(folder, found);
    return found;
  }
  for (const Json& torrent : api().get(route.str()).json().items()) {
    found.push_back({torrent["hash"].str(), torrent["name"].str(), torrent});
  }
  return found;
}

mocks::Address Case::next_address() {
  const RunOptions& options = state_->stage.options;
  if (!options.mock_bind.empty()) return {options.mock_bind, 0, options.mock_host};
  const int pid = getpid();
  return {fmt::format("127.{}.{}.{}", 2 + pid / 256 % 60, pid % 256, 1 + state_->addresses++ % 250)};
}

mocks::Tracker& Case::tracker() {
  if (state_->tracker == nullptr) state_->tracker = &mock<mocks::Tracker>(tag());
  return *state_->tracker;
}

void Case::record(mocks::HttpServer& mock) {
  mock.observe([&stage = state_->stage, origin = mock.url()](const mocks::Request& request, mocks::Reply& reply) {
    tamper_upstream(stage.fault, request, reply);
    const bool is_text = !reply.body.starts_with("d") && mocks::field(reply.headers, "Content-Encoding").empty();
    const auto first_item = reply.body.find("<item");
    const std::string shown = first_item == std::string::npos ? reply.body : "..." + reply.body.substr(first_item, 999);
    stage.transcript.add(fmt::format("(the mock is asked {} {}{})", request.method, origin, excerpt(request.target)),
                         fmt::format("{} {}", reply.status, is_text ? excerpt(shown, 400) : "(binary)"));
  });
}

void Case::until(const std::string& what, const std::function<bool()>& condition) const {
  if (state_->stage.wait_for(condition)) return;
  const auto seconds = state_->stage.options.patience.count() / 1000;
  throw std::runtime_error(fmt::format("expected: {}\nactual:   not within {} s", what, seconds));
}

void Case::until_is(const std::string& what, const std::function<Json()>& actual, const Json& expected) const {
  Json last;
  if (state_->stage.wait_for([&] { return (last = actual()) == expected; })) return;
  throw std::runtime_error(fmt::format("{}\nexpected: {}\nactual:   {}", what, expected.dump(), excerpt(last.dump())));
}

void Case::finish() {
  if (state_->stage.target().attached()) {
    for (const auto& action : state_->clean_ups) action();
  }
  for (Server& server : state_->servers) server.finish();
}

}  // namespace conform
