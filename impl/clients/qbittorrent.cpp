#include <algorithm>
#include <mutex>

#include "base/url.hpp"
#include "clients/remote.hpp"

namespace weir::clients {
namespace {

class Qbittorrent final : public Remote {
 public:
  using Remote::Remote;

  bool takes(payload::Kind kind) const override { return kind != payload::Kind::nzb; }

  Result<Receipt> add(const Handover& handover) override {
    const auto response = TRY(call({.url = endpoint("/api/v2/torrents/add"), .parts = form_for(handover)}));
    if (response.status == 415) return fail(Errc::invalid, "qBittorrent rejects it as not a valid torrent");
    // A duplicate and a failure get the same answer: "Fails.", or 409 from 5.2 on.
    if (response.status == 409 || (response.ok() && response.body == "Fails.")) {
      // A hybrid torrent that began as a v1 magnet is listed under a hash that the magnet does not have.
      if (TRY(has(handover)) || TRY(lists(handover.payload, ""))) return Receipt::already_there;
      return fail(Errc::failed, "qBittorrent did not add it; its own log says why");
    }
    if (response.ok() && response.body == "Ok.") return Receipt::added;
    const Json counts = TRY(json_of(response));
    if (value_at(counts, "/success_count") == 1 || value_at(counts, "/pending_count") == 1) return Receipt::added;
    return not_like("qBittorrent");
  }

  Result<bool> has(const Handover& handover) override {
    const payload::Payload& payload = handover.payload;
    return lists(payload, "?hashes=" + payload.info_hash + (payload.v2_hash.empty() ? "" : "%7C" + payload.v2_hash));
  }

  Result<std::string> test() override {
    const auto response = TRY(call({.url = endpoint("/api/v2/app/version")}, Login::always));
    if (!response.ok()) return unexpected_status(response);
    if (!response.body.starts_with('v') || response.body.size() > 40) return not_like("qBittorrent");
    return one_line(trim(response.body).substr(1));
  }

 private:
  enum class Login { sparingly, always };

  static std::vector<net::FormPart> form_for(const Handover& handover) {
    const auto& [category, save_path, tags, paused, priority, password] = handover.options;
    const bool is_file = handover.payload.kind == payload::Kind::torrent;
    std::vector<net::FormPart> form{
        {is_file ? "torrents" : "urls", handover.payload.bytes, is_file ? "a.torrent" : ""}};
    if (!category.empty()) form.push_back({"category", category});
    if (!tags.empty()) form.push_back({"tags", join(tags, ",")});
    if (!save_path.empty()) form.insert(form.end(), {{"savepath", save_path}, {"autoTMM", "false"}});
    for (const char* name : {"paused", "stopped"}) {  // 5.0 renamed it, and each version ignores the other name
      if (paused) form.push_back({name, *paused ? "true" : "false"});
    }
    if (priority == Priority::high) form.push_back({"addToTopOfQueue", "true"});
    if (handover.subfolder) form.push_back({"contentLayout", "Subfolder"});
    return form;
  }

  Result<bool> lists(const payload::Payload& payload, const std::string& query) {
    const Json torrents = TRY(call({.url = endpoint("/api/v2/torrents/info") + query}).and_then(json_of));
    if (!torrents.is_array()) return not_like("qBittorrent");
    return std::ranges::any_of(torrents, [&](const Json& torrent) {
      const std::string hash = text_at(torrent, "/hash");
      return hash == payload.info_hash || text_at(torrent, "/infohash_v1") == payload.info_hash ||
             (!hash.empty() && hash == payload.v2_hash);
    });
  }

  // 403 means that there is no session, and that nothing was done.
  Result<net::Response> call(net::Request request, Login login = Login::sparingly) {
    if (!settings().api_key.empty()) {
      request.headers = {{"Authorization", "Bearer " + settings().api_key}};
      return send(std::move(request));
    }
    const std::lock_guard lock(mutex_);
    request.headers = {{"Cookie", cookie_}};
    auto response = send(request);
    if (!response || response->status != 403) return response;
    TRY(log_in(login));
    request.headers = {{"Cookie", cookie_}};
    return send(std::move(request));
  }

  // Five refusals in a row get the address banned, and the user's browser may share it. So three are followed by a
  // rest.
  Result<> log_in(Login login) {
    const auto refused = fail(Errc::unavailable, "qBittorrent refuses the username or password");
    const auto now = std::chrono::steady_clock::now();
    if (login == Login::sparingly && refusals_ >= 3 && now < last_refusal_ + 1h) return refused;
    const auto form = encode_query({{"username", settings().username}, {"password", settings().password}});
    const auto response = TRY(send({.url = endpoint("/api/v2/auth/login"), .body = form}));
    if (response.status == 403) return fail(Errc::unavailable, "qBittorrent has banned this address for failed logins");
    if (response.status == 401 || response.body == "Fails.") {
      ++refusals_;
      last_refusal_ = now;
      return refused;
    }
    if (!response.ok()) return unexpected_status(response);
    Strings cookies;  // the name is SID, QBT_SID_<port> or the user's choice
    for (const auto& [name, value] : response.headers) {
      if (iequals(name, "Set-Cookie")) cookies.push_back(value.substr(0, value.find(';')));
    }
    cookie_ = join(cookies, "; ");
    refusals_ = 0;
    return {};
  }

  std::mutex mutex_;
  std::string cookie_;
  int refusals_ = 0;
  std::chrono::steady_clock::time_point last_refusal_;
};

}  // namespace

std::unique_ptr<Client> make_qbittorrent(const config::ClientSettings& settings, net::Fetcher& fetcher) {
  return std::make_unique<Qbittorrent>(settings, fetcher);
}

}  // namespace weir::clients
