#include "polling/rules.hpp"

#include <algorithm>

#include "base/secret.hpp"
#include "judge/memory.hpp"
#include "store/rules.hpp"

namespace weir::polling {
namespace {

Result<std::string> clean_rule_name(std::string_view name) {
  constexpr std::size_t longest_name = 512;
  if (trim(name).empty()) return fail(Errc::invalid, "a rule needs a name");
  if (name.size() > longest_name || !is_utf8(name)) {
    return fail(Errc::invalid, "a rule's name must be UTF-8 of at most {} bytes", longest_name);
  }
  return std::string(trim(name));
}

Result<store::StoredRule> stored_rule(store::Sql& sql, const std::string& name) {
  if (auto stored = store::rule_named(sql, std::string(trim(name)))) return *stored;
  return fail(Errc::not_found, "no rule \"{}\"", one_line(name));
}

// What has not been delivered goes by the rule as it is now, so mending a save path mends what is stuck on it.
void update_waiting_grabs(delivery::Journal& journal, const store::StoredRule& stored) {
  for (const auto state : {store::GrabState::queued, store::GrabState::review}) {
    for (auto& grab : store::grabs_of_rule(journal.sql, stored.id, state)) {
      const AddOptions options = judge::options_for(stored.rule, grab.title);
      const auto waits_until = grab.waits_until(journal.now);
      if (!waits_until && grab.options != options) grab.next_attempt = {};
      grab.rule = stored.rule.name;
      grab.options = options;
      store::save_grab(journal.sql, grab);
      if (const Time end = grab.created_at + stored.rule.preference.wait; waits_until > end) {
        journal.queue_for_later(grab, end);
      }
      journal.effects.fills_outbox = true;
    }
  }
}

void hold_queued_grabs(delivery::Journal& journal, store::Id rule, const std::string& reason) {
  journal.hold_all(store::grabs_of_rule(journal.sql, rule, store::GrabState::queued), store::Hold::orphaned, reason);
}

}  // namespace

std::vector<judge::RuleDocument> list_rules(store::Sql& sql) {
  std::vector<judge::RuleDocument> documents;
  for (auto& stored : store::all_rules(sql)) {
    documents.push_back({std::move(stored.rule), store::history_of(sql, stored.id)});
  }
  std::ranges::sort(documents, {},
                    [](const auto& document) { return std::tie(document.rule.priority, document.rule.name); });
  return documents;
}

Result<judge::RuleDocument> find_rule(store::Sql& sql, const std::string& name) {
  const auto stored = TRY(stored_rule(sql, name));
  return judge::RuleDocument{stored.rule, store::history_of(sql, stored.id)};
}

Result<judge::RuleDocument> read_draft(store::Sql& sql, const std::string& name, const nlohmann::json& document) {
  return judge::read_rule(
      document, find_rule(sql, name).value_or(judge::RuleDocument{.rule = {.name = std::string(trim(name))}}));
}

Result<judge::RuleDocument> save_rule(Pipeline& pipeline, const std::string& name, const nlohmann::json& document) {
  const auto clean_name = TRY(clean_rule_name(name));
  const auto draft =
      TRY(pipeline.context.db.read([&](store::Sql& sql) { return read_draft(sql, clean_name, document); }));
  TRY(judge::CompiledRule::compile(draft.rule));  // before the write, which others wait for
  return pipeline.outbox.transact([&](delivery::Journal& journal) -> Result<judge::RuleDocument> {
    store::Sql& sql = journal.sql;
    auto stored = store::rule_named(sql, clean_name).value_or(store::StoredRule{.rule = {.name = clean_name}});
    auto saved = TRY(read_draft(sql, clean_name, document));
    register_secret(saved.rule.add.password);
    stored.rule = saved.rule;
    stored.last_old_item = store::last_item_id(sql);
    store::save_rule(sql, stored);
    store::replace_history(sql, stored.id, saved.history);
    update_waiting_grabs(journal, stored);
    if (stored.rule.enabled) {
      store::mark_feeds_of(sql, stored.rule);
      journal.effects.frees_articles = !store::sources_to_judge(sql).empty();
    } else {
      hold_queued_grabs(journal, stored.id, "its rule was disabled");
    }
    return saved;
  });
}

Result<std::string> rename_rule(Pipeline& pipeline, const std::string& name, const std::string& new_name) {
  const auto clean_name = TRY(clean_rule_name(new_name));
  return pipeline.outbox.transact([&](delivery::Journal& journal) -> Result<std::string> {
    auto stored = TRY(stored_rule(journal.sql, name));
    if (clean_name != stored.rule.name && store::rule_named(journal.sql, clean_name)) {
      return fail(Errc::conflict, "a rule named \"{}\" already exists", clean_name);
    }
    stored.rule.name = clean_name;
    store::save_rule(journal.sql, stored);
    update_waiting_grabs(journal, stored);
    return clean_name;
  });
}

Result<> remove_rule(Pipeline& pipeline, const std::string& name) {
  return pipeline.outbox.transact([&](delivery::Journal& journal) {
    return stored_rule(journal.sql, name).map([&](const store::StoredRule& stored) {
      store::remove_rule(journal.sql, stored.id);
      hold_queued_grabs(journal, stored.id, "its rule was deleted");
    });
  });
}

Result<std::vector<FeedMatches>> preview_rule(store::Sql& sql, const judge::RuleDocument& document) {
  const auto compiled = TRY(judge::CompiledRule::compile(document.rule));
  const judge::Memory memory(document.rule, document.history);
  std::vector<FeedMatches> matches;
  for (const auto& source : store::all_sources(sql)) {
    if (!document.rule.watches(source.url)) continue;
    auto& articles = matches.emplace_back(FeedMatches{source}).articles;
    for (const auto& [id, date, title] : store::headlines_of(sql, source.id)) {
      if (compiled->check_title(title) || memory.check(title, date)) continue;
      store::Item item = store::find_item(sql, id).value();
      if (!compiled->check_item(item.entry)) articles.push_back(with_grab(sql, source, std::move(item)));
    }
  }
  return matches;
}

}  // namespace weir::polling
