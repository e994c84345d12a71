#pragma once

#include "judge/rule.hpp"
#include "store/database.hpp"

namespace weir::store {

struct StoredRule {
  Id id = 0;
  Id last_old_item = 0;  // the newest item when the rule was last saved by its owner
  judge::Rule rule;
};
void read_row(Rows& rows, StoredRule& stored);

std::vector<StoredRule> all_rules(Sql& sql);
std::optional<StoredRule> find_rule(Sql& sql, Id id);
std::optional<StoredRule> rule_named(Sql& sql, const std::string& name);
// Inserts it if its id is 0.
void save_rule(Sql& sql, StoredRule& stored);
void remove_rule(Sql& sql, Id id);

// Marks the feeds that the rule watches for judging.
void mark_feeds_of(Sql& sql, const judge::Rule& rule);

// A revision is a random number that changes with each save, so equal ones mean equal contents even after a rollback.
std::int64_t rules_revision(Sql& sql);
std::vector<std::pair<Id, std::int64_t>> rule_revisions(Sql& sql);

judge::History history_of(Sql& sql, Id rule);
void replace_history(Sql& sql, Id rule, const judge::History& history);
void add_to_history(Sql& sql, Id rule, Time matched, const std::optional<judge::EpisodeKey>& episode);

}  // namespace weir::store
