#include "mocks/proxy.hpp"

#include "mocks/command_line.hpp"

namespace mocks {
namespace {

int run_proxy(const Arguments& arguments) {
  Proxy proxy(Address::parse(arguments.text("--listen")), arguments.text("--login"));
  for (const std::string& name : arguments.all("--name")) proxy.know(name, "127.0.0.1");
  serve_until_stopped(proxy.url("socks5h"));
}

const Subcommand proxy_command({
    .name = "proxy",
    .help = "Be a SOCKS5 and HTTP proxy that reaches loopback only, from its own address",
    .options = {{"--listen", "HOST:PORT", "Where to listen", "127.0.0.2:8193"},
                {"--login", "USER:PASSWORD", "Demand this login"},
                {"--name", "NAME...", "Resolve this name to 127.0.0.1"}},
    .examples = "  weir-mocks proxy --name tracker.test",
    .run = run_proxy,
});

}  // namespace
}  // namespace mocks
