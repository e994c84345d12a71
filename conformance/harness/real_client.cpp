#include "conformance/harness/real_client.hpp"

#include <fmt/core.h>

#include "conformance/harness/target.hpp"

namespace conform {
namespace {

constexpr std::chrono::seconds client_patience(60);

constexpr const char* nzbget_settings = R"(MainDir={0}
DestDir={0}/done
NzbDir={0}/nzb
QueueDir={0}/queue
TempDir={0}/tmp
LogFile={0}/log
LockFile={0}/lock
ControlIP=127.0.0.1
ControlPort={1}
ControlUsername={2}
ControlPassword={3}
OutputMode=log
)";

// Writes the program's settings, and gives its command.
Strings prepare_client(const std::string& type, const std::string& folder, const std::string& port) {
  const std::string user = mocks::DownloadClient::username, password = mocks::DownloadClient::password;
  if (type == "transmission") {
    Strings command = mocks::split("transmission-daemon -f -t -M -O -Y --no-utp -r 127.0.0.1 -i 127.0.0.1 -I ::1", ' ');
    command.insert(command.end(), {"-g", folder, "-w", folder + "/downloads", "-p", port, "-u", user, "-v", password});
    return command;
  }
  if (type == "nzbget") {
    mocks::write_file(folder + "/nzbget.conf", fmt::format(nzbget_settings, folder, port, user, password));
    return {"nzbget", "-c", folder + "/nzbget.conf", "-s"};
  }
  const Json server = Target::load("qbittorrent").file["server"];  // its password is the same
  const Variables values{{"dir", folder}, {"host", "127.0.0.1"}, {"port", port}, {"username", user}};
  for (const std::string& name : server["files"].keys()) {
    mocks::write_file(folder + "/" + name, expand_lines(server["files"][name].str(), values));
  }
  return expand_words(server["command"].strings(), values);
}

}  // namespace

RealClient::RealClient(const std::string& type, const std::string& folder, const Strings& more_arguments)
    : type_(type) {
  const std::string port = std::to_string(free_port("127.0.0.1"));
  api_.base_url = "http://127.0.0.1:" + port;
  launch_ = {
      prepare_client(type, folder, port), {{"HOME", folder}, {"LANG", "C.UTF-8"}}, folder, folder + "/output.log"};
  launch_.command.insert(launch_.command.end(), more_arguments.begin(), more_arguments.end());
  mocks::write_file(launch_.log_file, "");
  start();
}

void RealClient::restart() {
  process_->signal("TERM");
  process_->wait(client_patience);
  start();
}

void RealClient::start() {
  const Fields login{{"username", mocks::DownloadClient::username}, {"password", mocks::DownloadClient::password}};
  api_.headers = {{"Authorization", "Basic " + mocks::base64(login[0].second + ":" + login[1].second)}};
  process_ = std::make_unique<Process>(launch_);
  Response answer;
  const auto is_up = [&] {
    try {
      answer = type_ == "qbittorrent" ? api_.form("/api/v2/auth/login", login) : api_.get("/transmission/rpc");
      return true;
    } catch (const std::runtime_error&) {
      return process_->status().has_value();
    }
  };
  if (!wait_for(is_up, client_patience) || process_->status()) {
    if (process_->status() == 127) throw Unsupported(launch_.command.front());
    throw SetupError(type_ + " did not start: " + mocks::read_file(launch_.log_file));
  }
  if (type_ == "qbittorrent") api_.headers = {{"Cookie", mocks::split(answer.header("Set-Cookie"), ';').at(0)}};
  if (type_ == "transmission") {
    api_ = api_.with_header("X-Transmission-Session-Id", answer.header("X-Transmission-Session-Id"));
  }
}

Json RealClient::call(const std::string& method, const Json& arguments) const {
  if (type_ == "nzbget") return api_.post("/jsonrpc", {{"method", method}, {"params", arguments}}).json()["result"];
  return api_.post("/transmission/rpc", {{"method", method}, {"arguments", arguments}}).json()["arguments"];
}

std::vector<Json> RealClient::nzbget_jobs() const {
  std::map<std::int64_t, Json> by_id;  // a job may move between the two calls
  for (const Json& list : {call("listgroups", Json::parse("[0]")), call("history", Json::parse("[false]"))}) {
    for (const Json& job : list.items()) by_id.emplace(job["NZBID"].integer(), job);
  }
  std::vector<Json> jobs;
  for (const auto& [id, job] : by_id) {
    if (!Json{"DELETED/COPY", "DELETED/DUPE", "FAILURE/SCAN"}.includes(job["Status"])) jobs.push_back(job);
  }
  return jobs;
}

std::vector<mocks::Download> RealClient::downloads() const {
  std::vector<mocks::Download> found;
  if (type_ == "qbittorrent") {
    for (const Json& row : api_.get("/api/v2/torrents/info").json().items()) {
      found.push_back({row["hash"].str(), row["category"].str(), row["save_path"].str(),
                       mocks::split(mocks::replace_all(row["tags"].str(), ", ", ","), ','),
                       row["state"].includes("paused") || row["state"].includes("stopped")});
    }
  } else if (type_ == "transmission") {
    const Strings fields{"hashString", "downloadDir", "labels", "status", "bandwidthPriority"};
    for (const Json& row : call("torrent-get", {{"fields", fields}})["torrents"].items()) {
      found.push_back({row["hashString"].str(), "", row["downloadDir"].str(), row["labels"].strings(),
                       row["status"] == 0, static_cast<int>(row["bandwidthPriority"].integer())});
    }
  } else {
    for (const Json& job : nzbget_jobs()) {
      found.push_back({.id = job["NZBName"].str(),
                       .category = job["Category"].str(),
                       .paused = job["Status"] == "PAUSED",
                       .priority = static_cast<int>(job["MaxPriority"].otherwise(0).integer() / 50),
                       .password = job["Parameters"].find("Name", "*Unpack:Password")["Value"].otherwise("").str()});
    }
  }
  return found;
}

void RealClient::remove(const std::string& id) const {
  if (type_ == "qbittorrent") {
    api_.form("/api/v2/torrents/delete", {{"hashes", id}, {"deleteFiles", "true"}}).required();
  } else if (type_ == "transmission") {
    call("torrent-remove", {{"ids", Strings{id}}});
  } else {
    const Json job = Json(nzbget_jobs()).find("NZBName", id)["NZBID"];
    call("editqueue", std::vector<Json>{"GroupFinalDelete", "", std::vector<Json>(1, job)});
  }
}

}  // namespace conform
