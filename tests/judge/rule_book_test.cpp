#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <re2/re2.h>

#include "judge/judge.hpp"

namespace weir::judge {
namespace {

using Compiled = std::vector<std::shared_ptr<const CompiledRule>>;

// Letters that fold oddly (the Kelvin sign, the long s, the final sigma), in every width of UTF-8.
const Strings title_pieces{"moor", "MOOR", "1080p", "s",  "ſ", "K", "k", "ΟΣ", "ος", "Гавань", "ГАВ", "İ", "ı",
                           "ß",    "ẞ",    "灯",    "🦊", "𐐀", "𐐨", "é", "É",  "1",  " ",      ".",   "ǅ", "ǆ"};

rc::Gen<std::string> text_of(const Strings& extra, int most) {
  Strings pieces = title_pieces;
  pieces.insert(pieces.end(), extra.begin(), extra.end());
  return rc::gen::exec([=] {
    std::string text;
    for (int left = *rc::gen::resize(100, rc::gen::inRange(0, most)); left > 0; --left) {
      text += *rc::gen::elementOf(pieces);
    }
    return text;
  });
}

Strings names_of(const std::vector<const CompiledRule*>& rules) {
  Strings names;
  for (const auto* rule : rules) names.push_back(rule->rule().name);
  return names;
}

RC_GTEST_PROP(RuleBook, AgreesWithThePlainLoop, ()) {
  const Strings regex_pieces{"|",   "?", ".*",    "+",     "(moor|гав)", "[kσ]", "\\d",
                             "\\b", "^", "(?-i)", "(?!s)", "(ß|)",       "{2}"};
  Compiled rules;
  for (int number = 100; number < 130; ++number) {
    const bool use_regex = number % 2 == 0;
    auto rule = CompiledRule::compile({.name = std::to_string(number),
                                       .use_regex = use_regex,
                                       .must_contain = *text_of(use_regex ? regex_pieces : Strings{"|", "*", "?"}, 6),
                                       .feeds = {"feed"}});
    if (rule) rules.push_back(*rule);
  }
  const auto selection = RuleBook(rules).for_feed("feed");
  for (int round = 0; round < 30; ++round) {
    const std::string title = *text_of({}, 30);
    Strings passing;
    for (const auto& rule : rules) {
      if (!rule->check_title(title)) passing.push_back(rule->rule().name);
    }
    RC_ASSERT(names_of(selection.candidates(title)) == passing);
  }
}

RC_GTEST_PROP(Words, AWildcardWordAgreesWithItsRegularExpression, ()) {
  const std::string word = replace_all(*text_of({"*", "?", "*", "?"}, 5), " ", "");
  const RE2 regex("(?i)" + replace_all(replace_all(RE2::QuoteMeta(word), "\\*", ".*"), "\\?", "."));
  const auto words = compile_words(word, BlankAlternative::everything);
  for (int round = 0; round < 30; ++round) {
    const std::string title = *text_of({}, 20);
    RC_ASSERT((words->match(Title(title)) == Match::yes) == RE2::PartialMatch(title, regex));
  }
}

TEST(RuleBook, OffersTheEnabledRulesOfAFeedByPriorityThenName) {
  Compiled rules;
  for (const Rule& rule : std::vector<Rule>{{.name = "b", .feeds = {"one"}},
                                            {.name = "a", .feeds = {"one", "two"}},
                                            {.name = "z", .priority = -1, .feeds = {"one"}},
                                            {.name = "off", .enabled = false, .feeds = {"one", "three"}}}) {
    rules.push_back(CompiledRule::compile(rule).value());
  }
  const RuleBook book(rules);
  EXPECT_EQ(names_of(book.for_feed("one").candidates("x")), (Strings{"z", "a", "b"}));
  EXPECT_EQ(book.for_feed("two").first()->rule().name, "a");
  EXPECT_TRUE(book.for_feed("three").empty());
  EXPECT_TRUE(book.for_feed("three").candidates("x").empty());
}

TEST(Regex, GivesTheIndexEachLiteralThatAMatchNeeds) {
  auto literals = compile_regex(R"(^(Moorland|Quillhaven)\W.*1080p(web)?)").value()->literals().at(0);
  std::ranges::sort(literals);
  EXPECT_EQ(literals, (AllOf{{"1080p"}, {"moorland", "quillhaven"}}));
}

TEST(Regex, AVeryLongOneIsTriedOnEveryTitleInsteadOfBeingAnalysed) {
  std::string text = "moor";
  for (int number = 0; number < 2000; ++number) text += fmt::format("|show{}", number);
  const auto rule = CompiledRule::compile({.use_regex = true, .must_contain = text, .feeds = {"feed"}}).value();
  EXPECT_EQ(rule->must_contain().literals(), std::vector<AllOf>(1));
  EXPECT_EQ(RuleBook({rule}).for_feed("feed").candidates("Moor").size(), 1);
}

}  // namespace
}  // namespace weir::judge
