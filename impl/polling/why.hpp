#pragma once

#include "polling/pipeline.hpp"

namespace weir::polling {

// How far a title got.
enum class Stage {
  unwatched,
  rejected,
  read,
  wanted,
  duplicate,
  waiting,
  review,
  queued,
  delivered,
  refused,
  dismissed
};

struct RuleRejection {
  std::string rule;
  judge::Rejection rejection;
};

// One stored title, and what became of it.
struct Finding {
  std::string title;
  std::string source;  // its feed or subscription, while that exists
  Time date;
  Stage stage = Stage::rejected;
  std::string summary;  // one sentence
  std::string rule;     // that took or wants it
  std::string duplicate_of;
  std::vector<RuleRejection> rejections;  // those that came nearest to taking it first
  std::optional<store::Grab> grab;        // its own, or that of what it is a duplicate of
};

struct Why {
  std::size_t total = 0;
  std::vector<Finding> findings;               // the newest first
  std::vector<store::Source> failing_sources;  // also those that are off, or have not been fetched yet
  // With no findings: what the rules make of the text as a title.
  Strings matching_rules;
  std::vector<RuleRejection> rejections;
};

// Looks for titles that hold all the words of the text. An episode such as S01E05 is also found in other spellings.
Result<Why> explain(Pipeline& pipeline, store::Sql& sql, std::string_view text, std::size_t limit);

}  // namespace weir::polling
