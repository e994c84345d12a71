#include <gmock/gmock.h>
#include <wordexp.h>

#include "cli/command_line.hpp"
#include "cli/help.hpp"
#include "config/settings.hpp"
#include "support/files.hpp"

namespace weir::cli {
namespace {

void expect_usable(const std::string& line) {
  wordexp_t expanded{};
  if (::wordexp(line.substr(0, line.find(" #")).c_str(), &expanded, WRDE_NOCMD) != 0) return;  // a pipeline
  Strings words(expanded.we_wordv + 1, expanded.we_wordv + expanded.we_wordc);
  ::wordfree(&expanded);
  const Command* command = take_command(words);
  ASSERT_NE(command, nullptr) << line;
  const auto arguments = parse_arguments(*command, words);
  EXPECT_TRUE(arguments.has_value()) << line << ": " << arguments.error().message;
}

}  // namespace

TEST(Commands, EachIsReachableAndHasExamplesThatParse) {
  for (const Command& command : all_commands()) {
    Strings words = split_list(command.path, " ");
    EXPECT_EQ(take_command(words), &command) << command.path;
    if (command.run == nullptr) continue;
    EXPECT_THAT(command.examples, testing::HasSubstr(fmt::format("weir {}", command.path)));
    for (const std::string& line : split_list(command.examples, "\n")) expect_usable(line);
  }
}

TEST(Commands, ThoseInTheManualParse) {
  int found = 0;
  for (const auto& page : std::filesystem::directory_iterator(test::source_dir / "docs")) {
    bool is_shell = false;
    for (const std::string& line : split_list(test::contents_of(page), "\n")) {
      if (line.starts_with("```")) is_shell = line == "```sh";
      if (!is_shell || !line.starts_with("weir ") || line.ends_with('\\')) continue;
      expect_usable(line);
      ++found;
    }
  }
  EXPECT_GT(found, 10);
}

TEST(Commands, TakeBracketsAndDashesInAListAsText) {
  Strings words{"search", "[a,b]", "--limit", "3", "c", "--", "-d"};
  const Command* search = take_command(words);
  EXPECT_EQ(parse_arguments(*search, words).value(), (Arguments{{"WORD", {"[a,b]", "c", "-d"}}, {"--limit", {"3"}}}));
  EXPECT_FALSE(parse_arguments(*search, {"a", "--limt"}).has_value());
}

TEST(ExampleSettings, AreValidAsShippedAndWithEveryLineSwitchedOn) {
  const std::string shipped = test::contents_of(test::source_dir / "impl/deploy/package/weir.toml");
  std::string all_on;
  for (const auto& line : split_list(shipped, "\n")) {
    all_on += line.substr(line.starts_with('#') && line[1] != ' ' ? 1 : 0) + '\n';
  }
  EXPECT_TRUE(config::parse_settings(shipped, "shipped").value().clients.empty());
  const auto settings = config::parse_settings(all_on, "weir.toml");
  ASSERT_TRUE(settings.has_value()) << settings.error().message;
  EXPECT_EQ(settings->clients.size(), 3);
}

}  // namespace weir::cli
