// Times a rule book of 500 rules, or as many as the argument says, against 40,000 titles.
#include <sys/resource.h>

#include <array>
#include <random>

#include "judge/judge.hpp"

namespace {

using namespace weir;

// Few syllables make the names alike, which is the hard case for an index.
std::string show_name(std::size_t number) {
  constexpr std::array syllables{"ka", "ren", "mo", "shi", "tor", "vel", "an", "dus", "lo", "qui", "ber", "ny", "ost"};
  std::mt19937 random(number);
  std::string name;
  for (int left = 6; left > 0; --left) {
    name += std::string(left == 3 ? "." : "") + syllables[random() % syllables.size()];
  }
  return name;
}

// Six in ten are words, one has wildcards, one an episode filter, and two are regular expressions.
judge::Rule rule_number(std::size_t number) {
  const std::string show = show_name(number);
  judge::Rule rule{
      .name = show, .must_contain = replace_all(show, ".", " ") + " 1080p", .must_not_contain = "cam|hdts"};
  rule.feeds = {"feed"};
  rule.use_regex = number % 10 < 2;
  if (rule.use_regex) rule.must_contain = "^" + replace_all(show, ".", "[. ]") + R"(\.S\d+E\d+.*(1080|2160)p)";
  if (number % 10 == 2) rule.must_contain = replace_all(show, ".", "?") + "*1080p";
  if (number % 10 == 3) rule.episode_filter = "1x5-;";
  return rule;
}

template <class Work>
double milliseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

}  // namespace

int main(int argc, char** argv) {
  const std::size_t count = argc > 1 ? parse_number<std::size_t>(argv[1]).value() : 500;
  Strings titles(40'000);
  for (std::size_t at = 0; at < titles.size(); ++at) {
    const std::size_t show = at % 100 == 0 ? at / 100 % count : count + at;
    titles[at] = fmt::format("{}.S01E{:02}.1080p.WEB-DL.DDP5.1.H.264-GROUP", show_name(show), at % 23);
  }
  const long before = peak_kilobytes();
  std::vector<std::shared_ptr<const judge::CompiledRule>> rules;
  const double compiling = milliseconds([&] {
    while (rules.size() < count) rules.push_back(judge::CompiledRule::compile(rule_number(rules.size())).value());
  });
  judge::RuleBook::Selection selection;
  const auto index = [&] { (selection = judge::RuleBook(rules).for_feed("feed")).candidates(""); };
  const double indexing = milliseconds(index), reindexing = milliseconds(index);
  int taken = 0;
  const double judging = milliseconds([&] {
    for (const std::string& title : titles) {
      for (const auto* rule : selection.candidates(title)) taken += rule->check_title(title) ? 0 : 1;
    }
  });
  fmt::print("{} rules: compile {:.1f} ms, index {:.1f} ms (again {:.1f} ms), {:.2f} us a title, {} taken, {} KB\n",
             count, compiling, indexing, reindexing, judging * 1000 / static_cast<double>(titles.size()), taken,
             peak_kilobytes() - before);
}
