#include "mocks/command_line.hpp"
#include "mocks/http.hpp"

namespace mocks {
namespace {

int run_stub(const Arguments& arguments) {
  HttpServer server(Address::parse(arguments.text("--listen")));
  server.serve("*", typed(arguments.text("--type"), arguments.text("--body"), arguments.number("--status", 200)));
  serve_until_stopped(server.url());
}

const Subcommand stub_command({
    .name = "stub",
    .help = "Give one answer to every request",
    .options = {{"--listen", "HOST:PORT", "Where to listen", "127.0.0.1:8191"},
                {"--status", "N", "The status", "200"},
                {"--type", "TYPE", "The Content-Type", "application/json"},
                {"--body", "TEXT", "The body", "{}"}},
    .examples = "  weir-mocks stub --status 503 --body down",
    .run = run_stub,
});

}  // namespace
}  // namespace mocks
