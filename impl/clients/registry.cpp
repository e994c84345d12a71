#include <map>

#include "base/url.hpp"
#include "clients/client.hpp"
#include "clients/folder.hpp"
#include "clients/remote.hpp"

namespace weir::clients {

Result<std::unique_ptr<Client>> make_client(const config::ClientSettings& settings, net::Fetcher& fetcher) {
  if (settings.type == "folder") {
    if (!Path(settings.path).is_absolute()) return fail(Errc::invalid, "a folder needs a path that starts with /");
    return std::make_unique<Folder>(settings.path);
  }
  const std::map<std::string, decltype(&make_nzbget)> makers{{"qbittorrent", make_qbittorrent},
                                                             {"transmission", make_transmission},
                                                             {"nzbget", make_nzbget},
                                                             {"sabnzbd", make_sabnzbd}};
  const auto maker = makers.find(settings.type);
  if (maker == makers.end()) {
    return fail(Errc::invalid, "the type \"{}\" is none of qbittorrent, transmission, nzbget, sabnzbd and folder",
                settings.type);
  }
  if (!is_http_url(settings.url)) {
    return fail(Errc::invalid, "{} needs a url that starts with http:// or https://", settings.type);
  }
  if (settings.type == "sabnzbd" && settings.api_key.empty()) return fail(Errc::invalid, "sabnzbd needs an api_key");
  return maker->second(settings, fetcher);
}

}  // namespace weir::clients
