#include "mocks/download_client.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "mocks/torrent.hpp"

namespace mocks {

struct DownloadClient::State {
  enum class Outcome { added, duplicate, invalid };

  std::string type;
  std::string version;
  std::mutex mutex;  // held for the whole of a request
  int session = 1;
  std::vector<Download> downloads;
  std::vector<Json> history;  // NZBGet's
  Strings offered;
  std::set<std::string> rejected{""};
  Fault add_fault;
  bool carries_out = true;
  Fault due_fault;  // for the reply that is being made

  // Of the four, only the torrent clients refuse duplicates whatever their settings.
  Outcome add(const Download& download) {
    due_fault = std::exchange(add_fault, nullptr);
    if (due_fault && !carries_out) return Outcome::added;
    if (rejected.contains(download.id)) return Outcome::invalid;
    offered.push_back(download.id);
    if (type != "nzbget" && type != "sabnzbd" && find(download.id) != nullptr) return Outcome::duplicate;
    downloads.push_back(download);
    return Outcome::added;
  }

  Download* find(const std::string& id) {
    const auto found = std::ranges::find(downloads, id, &Download::id);
    return found == downloads.end() ? nullptr : &*found;
  }
};

namespace {

using ClientState = DownloadClient::State;
using Outcome = ClientState::Outcome;

Reply plain(int status, std::string text = "") { return typed("text/plain", std::move(text), status); }
Reply as_json(const Json& value, int status = 200) { return typed("application/json", value.dump(), status); }

// The parameters of the query and of a form of either kind.
Fields form_of(const Request& request) {
  Fields fields = request.query;
  const Strings boundary = regex_find(request.header("Content-Type"), R"(boundary=([^;]+))");
  if (boundary.empty()) {
    std::ranges::copy(decode_form(request.body), std::back_inserter(fields));
    return fields;
  }
  const std::string& body = request.body;
  for (std::size_t at = 0, end = 0; (end = body.find("\r\n--" + boundary[1], at)) != std::string::npos; at = end + 2) {
    const auto content = body.find("\r\n\r\n", at) + 4;
    fields.emplace_back(regex_find(body.substr(at, content - at), R"re(\bname="([^"]*)")re").at(1),
                        body.substr(content, end - content));
  }
  return fields;
}

bool has_basic_login(const Request& request) {
  return request.header("Authorization") ==
         "Basic " + base64(fmt::format("{}:{}", DownloadClient::username, DownloadClient::password));
}

Reply qbittorrent_add(ClientState& state, const Fields& form) {
  const std::string file = field(form, "torrents");
  const Download download{.id = info_hash_of(file.empty() ? field(form, "urls") : file),
                          .category = field(form, "category"),
                          .save_path = field(form, "savepath"),
                          .tags = split(field(form, "tags"), ','),
                          .paused = field(form, state.version < "5" ? "paused" : "stopped") == "true",
                          .priority = field(form, "addToTopOfQueue") == "true" ? 1 : 0};
  const Outcome outcome = state.add(download);
  if (outcome == Outcome::invalid && !file.empty()) return plain(415, "Error: it is not a valid torrent file.");
  if (state.version < "5.2") return plain(200, outcome == Outcome::added ? "Ok." : "Fails.");
  if (outcome != Outcome::added) return plain(409, "Conflict");
  return as_json(
      {{"success_count", 1}, {"failure_count", 0}, {"pending_count", 0}, {"added_torrent_ids", Strings{download.id}}});
}

Reply qbittorrent(ClientState& state, const Request& request) {
  const bool is_new = state.version >= "5.2";
  const Fields form = form_of(request);
  const std::string cookie = fmt::format("{}=s{}s", is_new ? "QBT_SID_8080" : "SID", state.session);
  if (request.path == "/api/v2/auth/login") {
    if (field(form, "username") != DownloadClient::username || field(form, "password") != DownloadClient::password) {
      return is_new ? plain(401, "Unauthorized") : plain(200, "Fails.");
    }
    return {.status = is_new ? 204 : 200,
            .headers = {{"set-cookie", cookie + "; HttpOnly; path=/"}},
            .body = is_new ? "" : "Ok."};
  }
  const bool has_key = is_new && request.header("Authorization") == std::string("Bearer ") + DownloadClient::api_key;
  if (!has_key && !contains(request.header("Cookie"), cookie)) return plain(403, "Forbidden");
  if (request.path == "/api/v2/app/version") return plain(200, "v" + state.version);
  if (request.path == "/api/v2/torrents/add") return qbittorrent_add(state, form);
  if (request.path != "/api/v2/torrents/info") return plain(404);
  const std::string wanted = field(form, "hashes");
  std::vector<Json> rows;
  for (const Download& download : state.downloads) {
    if (wanted.empty() || contains(wanted, download.id)) {
      rows.push_back({{"hash", download.id}, {"category", download.category}});
    }
  }
  return as_json(rows);
}

Reply transmission(ClientState& state, const Request& request) {
  if (request.path != "/transmission/rpc") return plain(404);
  if (!has_basic_login(request)) return typed("text/html", "<h1>401: Unauthorized</h1>", 401);
  const std::string header = "X-Transmission-Session-Id", session = std::to_string(state.session);
  if (request.header(header) != session) return {.status = 409, .headers = {{header, session}}};
  const Json call = Json::parse(request.body), arguments = call["arguments"];
  const auto answer = [](const Json& values, const char* result = "success") {
    return as_json({{"result", result}, {"arguments", values}});
  };
  if (call["method"] == "session-get") return answer({{"version", state.version}, {"download-dir", "/downloads"}});
  if (call["method"] == "torrent-add") {
    const Download download{
        .id = info_hash_of(arguments["filename"].otherwise(unbase64(arguments["metainfo"].otherwise("").str())).str()),
        .save_path = arguments["download-dir"].otherwise("/downloads").str(),
        .tags = arguments["labels"].otherwise(Json::list()).strings(),
        .paused = arguments["paused"] == true,
        .priority = static_cast<int>(arguments["bandwidthPriority"].otherwise(0).integer())};
    if (!download.save_path.starts_with('/')) return answer(Json::object(), "download directory path is not absolute");
    const Outcome outcome = state.add(download);
    if (outcome == Outcome::invalid) return answer(Json::object(), "unrecognized info");
    return answer({{outcome == Outcome::added ? "torrent-added" : "torrent-duplicate", {{"hashString", download.id}}}});
  }
  Download* download = state.find(arguments["ids"].at(0).str());
  if (download != nullptr && call["method"] == "torrent-set") download->tags = arguments["labels"].strings();
  std::vector<Json> rows;
  if (download != nullptr) rows.push_back({{"hashString", download->id}, {"labels", download->tags}});
  return answer({{"torrents", rows}});
}

Reply nzbget(ClientState& state, const Request& request) {
  if (request.path != "/jsonrpc") return plain(404);
  if (!has_basic_login(request)) return plain(401);
  const Json call = Json::parse(request.body), parameters = call["params"];
  const auto answer = [](const Json& result) { return as_json({{"version", "1.1"}, {"result", result}}); };
  if (call["method"] == "version") return answer(state.version);
  if (call["method"] == "scan") return answer(true);
  if (call["method"] == "history") return answer(state.history);
  if (call["method"] == "listgroups") {
    std::vector<Json> rows;
    rows.reserve(state.downloads.size());
    for (const Download& job : state.downloads) {
      rows.push_back({{"NZBID", rows.size() + 1}, {"DupeKey", job.key}, {"Status", "QUEUED"}});
    }
    return answer(rows);
  }
  if (call["method"] == "editqueue" && parameters.at(0) == "GroupSetParameter") {
    state.downloads.at(parameters.at(2).at(0).integer() - 1).password =
        regex_replace(parameters.at(1).str(), R"(^\*Unpack:Password=)", "");
    return answer(true);
  }
  if (call["method"] != "append") return as_json({{"error", {{"code", 1}, {"message", "Invalid procedure"}}}});
  const bool is_nzb = contains(unbase64(parameters.at(1).str()), "<segment ");
  const Json extras = parameters.at(parameters.at(9).type() == "boolean" ? 10 : 9);  // AutoCategory may come first
  const Download download{.id = is_nzb ? regex_replace(parameters.at(0).str(), R"(^.*/|\.nzb$)", "") : "",
                          .category = parameters.at(2).str(),
                          .paused = parameters.at(5).boolean(),
                          .priority = static_cast<int>(parameters.at(3).integer() / 50),
                          .password = extras.at(0)["*Unpack:Password"].otherwise("").str(),
                          .key = parameters.at(6).str()};
  if (state.add(download) == Outcome::added) return answer(state.downloads.size());
  state.history.push_back(
      {{"NZBID", 1'000'000 + state.history.size()}, {"DupeKey", download.key}, {"Status", "FAILURE/SCAN"}});
  return answer(state.history.back()["NZBID"]);
}

Reply sabnzbd_add(ClientState& state, const Fields& form) {
  const std::string name = field(form, "nzbname"), priority = field(form, "priority");
  Download download{.id = contains(field(form, "name") + field(form, "nzbfile"), "<segment ") ? name : "",
                    .category = field(form, "cat"),
                    .paused = priority == "-2",
                    .priority = priority == "1" || priority == "-1" ? std::stoi(priority) : 0,
                    .password = field(form, "password")};
  if (download.password.empty()) download.id = regex_replace(download.id, R"((/|\{\{|password=).*)", "");
  const bool is_added = state.add(download) == Outcome::added;
  return as_json({{"status", is_added}, {"nzo_ids", is_added ? Strings{"SABnzbd_nzo_mock"} : Strings{}}});
}

// Jobs stay in the queue only while paused. Any other has finished, and all but the newest are archived.
Reply sabnzbd(ClientState& state, const Request& request) {
  if (!request.path.ends_with("/api")) return plain(404);
  const Fields form = form_of(request);
  const std::string mode = field(form, "mode");
  if (mode == "version") return as_json({{"version", state.version}});
  if (field(form, "apikey") != DownloadClient::api_key) return plain(403, "API Key Incorrect");
  if (mode == "addfile") return sabnzbd_add(state, form);
  std::vector<Json> slots;
  for (const Download& job : state.downloads) {
    const bool is_archived = &job != &state.downloads.back();
    const bool is_listed = mode == "queue" ? job.paused : !job.paused && is_archived == (field(form, "archive") == "1");
    if (is_listed && contains(job.id, field(form, "search"))) {
      slots.push_back({{mode == "queue" ? "filename" : "name", job.id}});
    }
  }
  return as_json({{mode, {{"version", state.version}, {"slots", slots}}}});
}

}  // namespace

std::string make_nzb(const std::string& name) {
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<nzb xmlns="http://www.newzbin.com/DTD/2003/nzb"><file poster="a@example.org" date="1790000000" subject="{0}.bin">
<groups><group>alt.binaries.test</group></groups>
<segments><segment bytes="1000" number="1">{0}@example.org</segment></segments></file></nzb>
)",
                     hex(sha1(name)));
}

const Strings& DownloadClient::programs() {
  static const Strings all{"qbittorrent-4.6.7",  "qbittorrent-5.0.4", "qbittorrent-5.2.3",
                           "transmission-4.0.6", "nzbget-26.0",       "sabnzbd-5.0.0"};
  return all;
}

DownloadClient::DownloadClient(const Address& address, const std::string& program)
    : HttpServer(address), state_(std::make_shared<State>()) {
  if (std::ranges::count(programs(), program) == 0) {
    throw std::runtime_error(program + " is none of " + join(programs(), ", "));
  }
  state_->type = split(program, '-').front();
  state_->version = split(program, '-').back();
  const std::map<std::string, decltype(&nzbget)> protocols{
      {"qbittorrent", qbittorrent}, {"transmission", transmission}, {"nzbget", nzbget}, {"sabnzbd", sabnzbd}};
  on("*", [state = state_, protocol = protocols.at(type())](const Request& request) {
    const std::lock_guard lock(state->mutex);
    Reply reply = protocol(*state, request);
    if (const Fault fault = std::exchange(state->due_fault, nullptr)) fault(reply);
    return reply;
  });
}

const std::string& DownloadClient::type() const { return state_->type; }

std::vector<Download> DownloadClient::downloads() const {
  const std::lock_guard lock(state_->mutex);
  return state_->downloads;
}

Strings DownloadClient::offered() const {
  const std::lock_guard lock(state_->mutex);
  return state_->offered;
}

void DownloadClient::clear() {
  const std::lock_guard lock(state_->mutex);
  state_->downloads.clear();
}

void DownloadClient::forget_sessions() {
  const std::lock_guard lock(state_->mutex);
  ++state_->session;
}

void DownloadClient::reject(const std::string& id) {
  const std::lock_guard lock(state_->mutex);
  state_->rejected.insert(id);
}

void DownloadClient::spoil_add(Fault fault, bool carried_out) {
  const std::lock_guard lock(state_->mutex);
  state_->add_fault = std::move(fault);
  state_->carries_out = carried_out;
}

}  // namespace mocks
