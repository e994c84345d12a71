#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "judge/judge.hpp"
#include "judge/rule_document.hpp"

// A title on the first line, then a rule document.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir::judge;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string title = weir::one_line(input.substr(0, input.find('\n')));
  auto document = read_rule(nlohmann::json::parse(input.substr(input.find('\n') + 1), nullptr, false));
  if (!document) return 0;
  const auto again = read_rule(write_rule(*document));
  if (!again || again->rule.filter != document->rule.filter) std::abort();
  options_for(document->rule, title);
  remember(document->rule, document->history, title, 1);
  check_history(document->rule, document->history, title, {});

  document->rule.enabled = true;
  document->rule.feeds = {"feed"};
  const auto rule = CompiledRule::compile(document->rule);
  if (!rule || (*rule)->check_title(title)) return 0;
  (*rule)->check_item({.title = title, .description = title, .size = 1 << 20});
  if (RuleBook({*rule}).for_feed("feed").candidates(title).empty()) std::abort();
  return 0;
}
