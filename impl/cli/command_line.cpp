#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "base/secret.hpp"
#include "base/text.hpp"
#include "cli/inspect.hpp"
#include "cli/serve.hpp"

namespace weir::cli {

int run(int argc, char** argv) {
  CLI::App app("Weir follows feeds, and hands what your rules want to a download client exactly once.", "weir");
  app.set_version_flag("--version", "weir " WEIR_VERSION);
  app.require_subcommand(1);
  app.failure_message(CLI::FailureMessage::help);
  Result<> result;

  ServeOptions serving;
  auto* serve_command = app.add_subcommand("serve", "Run the daemon");
  serve_command
      ->add_option("--config", serving.config, "Settings (default: weir.toml in the data folder or in ~/.config/weir)")
      ->type_name("FILE");
  serve_command->add_option("--data-dir", serving.data_dir, "Where everything is stored (default: ~/.local/share/weir)")
      ->type_name("DIR");
  serve_command->add_option("--listen", serving.listen, "The address of the API (default: 127.0.0.1:8199)")
      ->type_name("HOST:PORT");
  serve_command
      ->add_flag("--search-only", serving.search_only,
                 "Be a stateless Newznab replica on Redis (default: /config/*.yaml and 0.0.0.0:5076)")
      ->excludes("--data-dir");
  serve_command->callback([&] { result = serve(serving); });

  InspectOptions inspecting;
  auto* inspect = app.add_subcommand("inspect", "Show how Weir reads something")->require_subcommand(1);
  auto* feed = inspect->add_subcommand("feed", "List the items of a feed");
  feed->add_option("source", inspecting.source, "A file, an http(s) address, or - for standard input")
      ->required()
      ->type_name("FILE|URL");
  feed->add_option("--config", inspecting.config,
                   "Settings whose route and site credentials an address is fetched with")
      ->type_name("FILE");
  feed->add_flag("--json", inspecting.json, "Print JSON");
  feed->callback([&] { result = inspect_feed(inspecting); });

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!result) fmt::print(stderr, "weir: {}\n", one_line(mask(result.error().message)));
  return result ? 0 : 1;
}

}  // namespace weir::cli
