#include "mocks/command_line.hpp"
#include "mocks/download_client.hpp"

namespace mocks {
namespace {

int run_client(const Arguments& arguments) {
  DownloadClient client(Address::parse(arguments.text("--listen")), arguments.text("--program"));
  client.on("/_mock/offered", [&](const Request&) { return typed("application/json", Json(client.offered()).dump()); });
  serve_until_stopped(client.url());
}

const Subcommand client_command({
    .name = "client",
    .help = std::string("Play a download client, with the login ") + DownloadClient::username + ":" +
            DownloadClient::password + " and the key " + DownloadClient::api_key,
    .options = {{"--listen", "HOST:PORT", "Where to listen", "127.0.0.1:8192"},
                {"--program", "NAME", join(DownloadClient::programs(), ", "), DownloadClient::programs().front()}},
    .examples = "  weir-mocks client --program sabnzbd-5.0.0\n  curl http://127.0.0.1:8192/_mock/offered",
    .run = run_client,
});

}  // namespace
}  // namespace mocks
