#include <algorithm>
#include <filesystem>
#include <mutex>

#include "base/crypto.hpp"
#include "clients/remote.hpp"

namespace weir::clients {
namespace {

class Transmission final : public Remote {
 public:
  using Remote::Remote;

  bool takes(payload::Kind kind) const override { return kind != payload::Kind::nzb; }

  Result<Receipt> add(const Handover& handover) override {
    Json arguments{{"bandwidthPriority", static_cast<int>(handover.options.priority) - 1}};
    if (handover.payload.kind == payload::Kind::magnet) arguments["filename"] = handover.payload.bytes;
    if (handover.payload.kind == payload::Kind::torrent) arguments["metainfo"] = to_base64(handover.payload.bytes);
    if (handover.options.paused) arguments["paused"] = *handover.options.paused;
    if (const std::string folder = TRY(folder_for(handover)); !folder.empty()) arguments["download-dir"] = folder;
    const Json answer = TRY(call("torrent-add", arguments));
    if (answer.contains("torrent-duplicate")) return Receipt::already_there;
    if (!answer.contains("torrent-added")) return not_like("Transmission");
    TRY(set_labels(handover));
    return Receipt::added;
  }

  Result<bool> has(const Handover& handover) override {
    const Json query{{"ids", {handover.payload.info_hash}}, {"fields", {"hashString", "labels"}}};
    const Json answer = TRY(call("torrent-get", query));
    if (!value_at(answer, "/torrents").is_array()) return not_like("Transmission");
    if (value_at(answer, "/torrents").empty()) return false;
    if (value_at(answer, "/torrents/0/labels").empty()) TRY(set_labels(handover));  // the add was cut off before them
    return true;
  }

  Result<std::string> test() override { return session_value("/version"); }

 private:
  // Transmission takes absolute folders only, and has no option for a subfolder.
  Result<std::string> folder_for(const Handover& handover) {
    std::filesystem::path folder = handover.options.save_path;
    if (handover.subfolder && handover.payload.single_file) {
      folder /= file_name_for(std::filesystem::path(file_name_for(handover.payload.name)).stem().string());
    }
    const bool is_on_windows = folder.string().starts_with("\\\\") || folder.string().find(':') == 1;
    if (folder.empty() || folder.is_absolute() || is_on_windows) return folder.string();
    const std::filesystem::path default_folder = TRY(session_value("/download-dir"));
    return (default_folder / folder).string();
  }

  // A call of its own, because 3.00 ignores labels on an add. It refuses commas and repeats.
  Result<> set_labels(const Handover& handover) {
    Strings labels;
    for (auto& label : split_list(handover.options.category + ',' + join(handover.options.tags, ","), ",")) {
      if (std::ranges::count(labels, label) == 0) labels.push_back(std::move(label));
    }
    if (!labels.empty()) TRY(call("torrent-set", {{"ids", {handover.payload.info_hash}}, {"labels", labels}}));
    return {};
  }

  Result<std::string> session_value(const char* pointer) {
    std::string value = text_at(TRY(call("session-get", Json::object())), pointer);
    if (value.empty()) return not_like("Transmission");
    return value;
  }

  Result<Json> call(const char* method, const Json& arguments) {
    constexpr const char* session_header = "X-Transmission-Session-Id";
    auto request = json_request("/transmission/rpc", {{"method", method}, {"arguments", arguments}});
    const std::lock_guard lock(mutex_);
    request.headers.emplace_back(session_header, session_);
    auto response = TRY(send(request));
    if (response.status == 409) {
      request.headers.back().second = session_ = response.header(session_header);
      response = TRY(send(std::move(request)));
    }
    const Json answer = TRY(json_of(response));
    const std::string result = text_at(answer, "/result");
    if (result == "success") return value_at(answer, "/arguments");
    if (result.empty()) return not_like("Transmission");
    const bool is_rejected = result == "invalid or corrupt torrent file" || result == "unrecognized info";
    return fail(is_rejected ? Errc::invalid : Errc::failed, "Transmission says: {}", truncate(result, 200));
  }

  std::mutex mutex_;
  std::string session_;
};

}  // namespace

std::unique_ptr<Client> make_transmission(const config::ClientSettings& settings, net::Fetcher& fetcher) {
  config::ClientSettings own = settings;  // people copy the address of the web page
  own.url.resize(std::min(own.url.size(), own.url.find("/transmission/web", own.url.find("://") + 3)));
  return std::make_unique<Transmission>(std::move(own), fetcher);
}

}  // namespace weir::clients
