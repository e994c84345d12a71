#include "imports/rule_changes.hpp"

#include <algorithm>
#include <set>

#include "base/json_reader.hpp"
#include "judge/judge.hpp"
#include "judge/memory.hpp"
#include "judge/rule_document.hpp"

namespace weir::imports {
namespace {

using Json = nlohmann::json;

struct Findings {
  Strings changes;
  bool was_dormant = false;

  void note(bool applies, std::string change) {
    if (applies) changes.push_back(std::move(change));
  }
  void note_dormant(bool applies, const std::string& cause) {
    note(applies, cause + ", so it took nothing in qBittorrent; it comes in switched off");
    was_dormant |= applies;
  }
};

bool holds_any(std::string_view text, std::initializer_list<std::string_view> pieces) {
  return std::ranges::any_of(pieces, [&](auto piece) { return text.find(piece) != std::string_view::npos; });
}

void compare_words(const judge::Rule& rule, Findings& findings) {
  const auto is_blank = [](std::string_view alternative) { return trim(alternative).empty(); };
  const auto never_hit = [](std::string_view alternative) {
    const auto bracket = alternative.rfind('[');
    return holds_any(alternative, {"\\"}) ||
           (bracket != std::string_view::npos && !holds_any(alternative.substr(bracket), {"]"}));
  };
  findings.note_dormant(
      !rule.must_not_contain.empty() && std::ranges::any_of(split(rule.must_not_contain, '|'), is_blank),
      "a blank alternative in mustNotContain turned every title down");
  findings.note_dormant(std::ranges::all_of(split(rule.must_contain, '|'), never_hit),
                        "a backslash or an unclosed [ in mustContain never matched");
  for (const auto& [field, text] :
       Fields{{"mustContain", rule.must_contain}, {"mustNotContain", rule.must_not_contain}}) {
    findings.note(holds_any(text, {"["}), field + ": [abc] is plain text here, but was any one of a, b and c");
    findings.note(holds_any(text, {"\\"}), field + ": a backslash is plain text here, but never matched");
    findings.note(holds_any(text, {"\u00a0", "\u3000"}),
                  field + ": a no-break or ideographic space separates words here");
  }
}

void compare_expressions(const judge::Rule& rule, Findings& findings) {
  for (const auto& [field, text] :
       Fields{{"mustContain", rule.must_contain}, {"mustNotContain", rule.must_not_contain}}) {
    const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    findings.note(
        !is_ascii && holds_any(text, {"\\b", "\\w", "\\d", "\\s", "\\B", "\\W"}) && !text.starts_with("(*UCP)"),
        field + R"(: \b, \w, \d and \s know all of Unicode here, but knew ASCII only)");
  }
}

void compare_episodes(const judge::Rule& rule, Findings& findings) {
  const std::string& filter = rule.episode_filter;
  if (filter.empty()) return;
  const auto cross = filter.find_first_not_of("0123456789");
  const bool was_readable = cross >= 1 && cross <= 4 && filter[cross] == 'x' && filter.ends_with(';');
  findings.note_dormant(!was_readable, "episodeFilter is not of the form 1x2;8-15; with its closing ;");
  findings.note(was_readable,
                "episodeFilter: numbers compare as numbers here, so 1x5; takes 01x05 and not S10E05, and 1920x1080 is "
                "no episode");
}

void compare_taking(const judge::Rule& rule, const Json& document, Findings& findings) {
  findings.note(
      rule.smart_filter,
      "smartFilter: every REPACK and PROPER passes, not one of each, and episodes taken from now on count per show");
  findings.note(rule.ignore_days > 0, "ignoreDays counts from the download here, not from the article's date");
  const Json& params = member_of(document, "torrentParams");
  Strings dropped;
  if (!member_of(document, "torrentContentLayout").is_null() || !member_of(params, "content_layout").is_null()) {
    dropped.emplace_back("the content layout");
  }
  for (const char* key :
       {"download_limit", "upload_limit", "ratio_limit", "seeding_time_limit", "inactive_seeding_time_limit"}) {
    if (member_of(params, key).is_number() && member_of(params, key) >= 0) dropped.emplace_back(key);
  }
  for (const char* key : {"skip_checking", "add_to_top_of_queue", "use_download_path", "use_auto_tmm"}) {
    if (member_of(params, key) == true) dropped.emplace_back(key);
  }
  findings.note(!dropped.empty(), "not kept: " + join(dropped, ", "));
}

Result<> check_rule(const Json& document) {
  TRY(judge::CompiledRule::compile(TRY(judge::read_rule(document)).rule));
  return {};
}

// Spells what qBittorrent understood in a way that Weir takes.
void respell(Json& document, Findings& findings) {
  const std::string filter = text_member(document, "episodeFilter");
  const auto zeros = filter.find_first_not_of('0');
  if (zeros > 0 && zeros != std::string::npos && filter[zeros] == 'x') {
    document["episodeFilter"] = "S00E" + filter.substr(zeros + 1);
  }
  const std::string excluded = text_member(document, "mustNotContain");
  if (member_of(document, "useRegex") != true || check_rule({{"useRegex", true}, {"mustNotContain", excluded}})) return;
  findings.note(
      true, fmt::format("mustNotContain is left out: {} is not a valid expression, and excluded nothing", excluded));
  document["mustNotContain"] = "";
}

std::size_t count_wanted(const judge::RuleDocument& adopted, const Tree& tree) {
  const auto compiled = judge::CompiledRule::compile(adopted.rule).value();
  judge::Memory memory(adopted.rule, adopted.history);
  std::set<std::string_view> links;
  for (const Feed& feed : tree.feeds) {
    if (!adopted.rule.enabled || std::ranges::count(adopted.rule.feeds, feed.url) == 0) continue;
    for (const auto& [entry, read] : feed.articles) {
      if (read || compiled->check_title(entry.title) || memory.check(entry.title, entry.published.value_or(Time()))) {
        continue;
      }
      links.insert(entry.download_url);
      memory.remember(entry.title, 0);
    }
  }
  return links.size();
}

}  // namespace

AdoptedRule adopt_rule(Json document, const Tree& tree) {
  Findings findings;
  const auto original = judge::read_rule(document);
  if (original) respell(document, findings);
  if (const auto usable = check_rule(document); !usable) return {nullptr, {usable.error().message}};
  const judge::Rule& rule = original->rule;
  rule.use_regex ? compare_expressions(rule, findings) : compare_words(rule, findings);
  compare_episodes(rule, findings);
  compare_taking(rule, document, findings);
  if (findings.was_dormant) document["enabled"] = false;
  const auto wanted = count_wanted(judge::read_rule(document).value(), tree);
  return {std::move(document), std::move(findings.changes), wanted};
}

}  // namespace weir::imports
