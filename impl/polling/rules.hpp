#pragma once

#include "judge/rule_document.hpp"
#include "polling/articles.hpp"

namespace weir::polling {

// By priority, then name.
std::vector<judge::RuleDocument> list_rules(store::Sql& sql);
Result<judge::RuleDocument> find_rule(store::Sql& sql, const std::string& name);

// The rule as it would be if this document were saved under the name.
Result<judge::RuleDocument> read_draft(store::Sql& sql, const std::string& name, const nlohmann::json& document);
// Creates or replaces it. The unread articles of its feeds are then offered to the rules again.
Result<judge::RuleDocument> save_rule(Pipeline& pipeline, const std::string& name, const nlohmann::json& document);
// Returns the new name as it is stored.
Result<std::string> rename_rule(Pipeline& pipeline, const std::string& name, const std::string& new_name);
Result<> remove_rule(Pipeline& pipeline, const std::string& name);

struct FeedMatches {
  store::Source feed;
  std::vector<Article> articles;  // newest first
};

// The stored articles that this rule alone would take, whether it is enabled and they are read or not.
Result<std::vector<FeedMatches>> preview_rule(store::Sql& sql, const judge::RuleDocument& document);

}  // namespace weir::polling
