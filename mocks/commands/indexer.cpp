#include "mocks/indexer.hpp"

#include <fmt/core.h>

#include "mocks/command_line.hpp"

namespace mocks {
namespace {

int run_indexer(const Arguments& arguments) {
  const Strings& quirks = arguments.all("--quirk");
  Indexer indexer(Address::parse(arguments.text("--listen")),
                  {.quirks = {quirks.begin(), quirks.end()}, .key = arguments.text("--key")});
  const std::int64_t start = unix_now() / 3600 * 3600;
  const int number = arguments.number("--number");
  for (int at = 0; at < arguments.number("--items"); ++at) {
    const int season = at / 20 + 1, episode = at % 20 + 1;
    const std::int64_t date = start - at * 600 - number;
    indexer.add({.title = fmt::format("Vexmoor.The.Show.S{:02}E{:02}.1080p.WEB-DL.DDP5.1.H.264-GRUB{}", season, episode,
                                      number),
                 .date = date,
                 .size = 1'500'000'000 + at,
                 .attributes = {{"files", "42"},
                                {"poster", "poster@example.org (Poster)"},
                                {"group", "alt.binaries.test"},
                                {"grabs", std::to_string(at)},
                                {"usenetdate", rfc2822(date)},
                                {"tvdbid", "990001"},
                                {"season", std::to_string(season)},
                                {"episode", std::to_string(episode)}}});
  }
  if (arguments.has("--fault")) indexer.spoil_searches(parse_fault(arguments.text("--fault")));
  serve_until_stopped(indexer.url("/api"));
}

std::string describe_quirks() {
  std::string text = "Quirks:";
  for (const auto& [name, effect] : indexer_quirks()) text += fmt::format("\n    {:<16} {}", name, effect);
  return text;
}

const Subcommand indexer_command({
    .name = "indexer",
    .help = "Serve a Newznab or Torznab API of made-up releases at /api",
    .options = {{"--listen", "HOST:PORT", "Where to listen; port 0 takes a free one", "127.0.0.1:8192"},
                {"--key", "KEY", "The API key that it demands", IndexerTraits().key},
                {"--items", "N", "How many releases it has", "100"},
                {"--number", "N", "Indexers with different numbers have different titles and interleaved dates", "0"},
                {"--quirk", "NAME...", "Behave like some real indexer; see below"},
                {"--fault", "FAULT", "Spoil every search, as with tracker --fault"}},
    .examples = "  weir-mocks indexer --quirk torrents --quirk no-total\n\n" + describe_quirks(),
    .run = run_indexer,
});

}  // namespace
}  // namespace mocks
