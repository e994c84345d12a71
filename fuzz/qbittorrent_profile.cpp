#include "base/json_reader.hpp"
#include "imports/rule_changes.hpp"
#include "judge/rule_document.hpp"
#include "support/target.hpp"

namespace weir::fuzz {

// An array of qBittorrent's tree of feeds and one of its rules.
void check(std::string_view input) {
  const auto both = parse_json(input, "the input");
  if (!both || !both->is_array() || both->size() != 2) return;
  const auto tree = imports::read_tree(both->at(0)).map_error(require_readable).value_or(imports::Tree());
  for (const imports::Feed& feed : tree.feeds) {
    const auto sent = imports::read_feed(imports::write_feed(feed));
    require(sent && sent->path == feed.path && sent->interval == feed.interval, "a feed reaches the daemon as it is");
    require_equal(imports::write_feed(*sent).at("articles").dump(), imports::write_feed(feed).at("articles").dump(),
                  "its articles reach the daemon as they are");
  }
  const imports::AdoptedRule adopted = imports::adopt_rule(both->at(1), tree);
  require(adopted.document.is_null() ? !adopted.changes.empty() : judge::read_rule(adopted.document).has_value(),
          "a rule is adopted in a form that can be saved, or refused with a reason");
  require(std::ranges::all_of(adopted.changes, is_utf8), "the changes are told in UTF-8");
}

}  // namespace weir::fuzz
