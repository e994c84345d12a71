#pragma once

#include "judge/rule_document.hpp"
#include "polling/dry_run.hpp"
#include "polling/pipeline.hpp"

namespace weir::polling {

// An article that one version of a rule takes and the other does not.
struct Difference {
  Prospect taken;
  std::string taken_instead_by;               // another rule, beside the version that does not take it
  std::optional<judge::Rejection> rejection;  // by that version
};

// Each list is in the order of the articles' dates.
struct Replay {
  std::size_t articles = 0;
  // Had the draft been in force all along, in place of the saved rule:
  std::vector<Difference> gained;
  std::vector<Difference> lost;
  std::vector<Prospect> kept;
  // What saving it would set off now, by any rule, given all that has really been taken.
  std::vector<Prospect> on_save;
};

// The history costs two passes over every stored article.
enum class ReplayPart { all, on_save };

// The draft is named after the rule that it would replace or create. Nothing is changed.
Result<Replay> replay_rule(Pipeline& pipeline, store::Sql& sql, const judge::RuleDocument& draft,
                           ReplayPart part = ReplayPart::all);

}  // namespace weir::polling
