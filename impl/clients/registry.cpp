#include "clients/client.hpp"
#include "clients/folder.hpp"

namespace weir::clients {

Result<std::unique_ptr<Client>> make_client(const config::ClientSettings& settings, net::Fetcher& /*fetcher*/) {
  if (settings.type == "folder") {
    if (!Path(settings.path).is_absolute()) return fail(Errc::invalid, "a folder needs a path that starts with /");
    return std::make_unique<Folder>(settings.path);
  }
  return fail(Errc::invalid, "the type \"{}\" is not known", settings.type);
}

}  // namespace weir::clients
