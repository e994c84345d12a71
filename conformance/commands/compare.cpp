#include <fmt/core.h>

#include "conformance/harness/reports.hpp"
#include "conformance/harness/transcript.hpp"
#include "mocks/command_line.hpp"

namespace conform {
namespace {

int compare_reports(const mocks::Arguments& arguments) {
  std::vector<Report> reports;
  for (const std::string& file : arguments.all("results")) {
    const std::string text = mocks::read_file(file);
    try {
      reports.push_back(Report::from_json(Json::parse(text)));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(file + " is not a result of run --json\n" + printable(error.what()));
    }
  }
  if (reports.empty()) throw std::runtime_error("give one or more files that run --json wrote");
  fmt::print("{}", markdown_table(reports, arguments.has("--all")));
  return 0;
}

const mocks::Subcommand compare_command({
    .name = "compare",
    .help = "Print several targets' results side by side, as Markdown",
    .options = {{"results", "FILE...", "Files that run --json wrote"},
                {"--all", "", "Also give a row to cases that pass everywhere"}},
    .examples = "  weir-conform compare weir.json qbittorrent.json",
    .run = compare_reports,
});

}  // namespace
}  // namespace conform
