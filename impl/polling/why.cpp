#include "polling/why.hpp"

#include <algorithm>

#include "polling/dry_run.hpp"
#include "store/hits.hpp"
#include "store/ledger.hpp"
#include "store/titles.hpp"

namespace weir::polling {
namespace {

constexpr std::size_t longest_text = 1024;
constexpr std::size_t most_rejections = 20;

class TitleSearch {
 public:
  explicit TitleSearch(std::string_view text)
      : wanted_(release::parse_plain_name(text)), words_(words_of(text)), series_(words_of(wanted_.title)) {}

  bool operator()(std::string_view text) const {
    const judge::Title title(text);
    if (words_->match(title) == judge::Match::yes) return true;
    if (wanted_.episodes.empty() || wanted_.title.empty() || series_->match(title) != judge::Match::yes) return false;
    const release::Name name = release::parse_name(text);
    const auto has_it = [&](const std::vector<int>& numbers) {
      return std::ranges::count(numbers, wanted_.episodes.front()) > 0;
    };
    return name.season.value_or(1) == wanted_.season &&
           (has_it(name.episodes) || has_it(name.absolute) || name.season_pack);
  }

 private:
  static std::unique_ptr<const judge::Pattern> words_of(std::string_view text) {
    return judge::compile_words(join(split_list(text, " ._|"), " "), judge::BlankAlternative::everything);
  }

  release::Name wanted_;
  std::unique_ptr<const judge::Pattern> words_, series_;
};

std::pair<Stage, std::string> state_of(const store::Grab& grab, Time now) {
  using enum store::GrabState;
  const std::string when = format_rfc3339(grab.changed_at);
  switch (grab.state) {
    case queued:
      if (grab.waits_until(now)) return {Stage::waiting, grab.reason};
      if (grab.attempts == 0) return {Stage::queued, "in the outbox since " + when};
      return {Stage::queued,
              fmt::format("in the outbox since {}; attempt {} failed: {}", when, grab.attempts, grab.reason)};
    case review: return {Stage::review, "waits in review: " + grab.reason};
    case delivered:
      return {Stage::delivered, fmt::format("delivered at {} to client {}{}{}", when, grab.client,
                                            grab.client_path.empty() ? "" : ", into ", grab.client_path)};
    case already: return {Stage::duplicate, "not added: " + grab.reason};
    case refused: return {Stage::refused, fmt::format("refused at {}: {}", when, grab.reason)};
    case dismissed: break;
  }
  return {Stage::dismissed, "dismissed at " + when};
}

// A rule that is about something else says least.
void nearest_first(std::vector<RuleRejection>& rejections) {
  std::ranges::stable_partition(
      rejections, [](const auto& one) { return one.rejection.field != "mustContain" || one.rejection.is_error; });
  if (rejections.size() > most_rejections) rejections.resize(most_rejections);
}

// How many of the rule's words the title has, which tells the rule that was meant among many that miss.
std::ptrdiff_t words_in_common(const judge::Rule& rule, const std::string& folded_title) {
  return std::ranges::count_if(
      split_list(fold_case(rule.must_contain), " |*?.\\()[]^$+"),
      [&](const std::string& word) { return word.size() > 2 && folded_title.find(word) != std::string::npos; });
}

class Inquiry {
 public:
  Inquiry(Pipeline& pipeline, store::Sql& sql)
      : sql_(sql),
        now_(pipeline.context.clock.now()),
        settings_(pipeline.context.settings),
        rules_(pipeline.outbox.rules().current(sql)),
        jury_(sql, *rules_, settings_.rss.backlog_limit, now_) {}

  Finding of_item(store::Id id) {
    const store::Item item = store::find_item(sql_, id).value();
    const store::Source source = store::find_source(sql_, item.source_id).value();
    Finding finding{.title = item.entry.title, .source = source.path, .date = item.date};
    auto holders = store::ledger::holders(sql_, store::ledger::keys_of(source, item.entry));
    if (holders.empty()) {
      ask_rules(finding, source, item);
      return finding;
    }
    const auto own = std::ranges::find_if(holders, [&](const store::Grab& grab) { return is_grab_of(grab, item); });
    own != holders.end() ? follow(finding, *own) : call_duplicate(finding, holders.front());
    return finding;
  }

  Finding of_grab(const store::Grab& grab) const {
    const auto source = store::find_source(sql_, grab.source_id.value_or(0));
    Finding finding{.title = grab.title, .source = source ? source->path : "", .date = grab.created_at};
    follow(finding, grab);
    return finding;
  }

  // A subscription judges an item once, so its verdict is the stored one.
  Finding of_hit(const store::Hit& hit, Time date) const {
    const std::string name = store::find_source(sql_, hit.source_id).value().path;
    Finding finding{.title = hit.entry.title, .source = name, .date = date};
    if (const auto grab = store::find_grab(sql_, hit.grab_id.value_or(0))) {
      follow(finding, *grab);
      return finding;
    }
    finding.rejections = {{name, {hit.reason, hit.wanted, hit.got.empty() ? hit.entry.title : hit.got}}};
    finding.summary =
        fmt::format("skipped by subscription {}: {}", name, judge::describe(finding.rejections[0].rejection));
    return finding;
  }

  void try_as_title(Why& why, const std::string& title) const {
    for (const RuleSet::Entry* entry : rules_by_likeness(title)) {
      const judge::Rule& rule = entry->compiled->rule();
      if (!rule.enabled) continue;
      const auto rejection = entry->compiled->check_title(title);
      rejection ? why.rejections.push_back({rule.name, *rejection}) : why.matching_rules.push_back(rule.name);
    }
    nearest_first(why.rejections);
  }

 private:
  // A grab that waits moves on to the newest article with its link, whatever that is called.
  bool is_grab_of(const store::Grab& grab, const store::Item& item) const {
    const auto named = store::find_item(sql_, grab.item_id.value_or(0));
    return grab.title == item.entry.title && (!named || named->id == item.id || named->entry.title != grab.title);
  }

  void follow(Finding& finding, const store::Grab& grab) const {
    std::tie(finding.stage, finding.summary) = state_of(grab, now_);
    finding.rule = grab.rule;
    finding.grab = grab;
    if (grab.state != store::GrabState::already) return;
    for (const store::Grab& holder : store::ledger::holders(sql_, store::ledger::keys_of_info_hash(grab.info_hash))) {
      if (holder.id != grab.id) finding.duplicate_of = holder.title;
    }
  }

  void call_duplicate(Finding& finding, const store::Grab& original) const {
    finding.stage = Stage::duplicate;
    finding.duplicate_of = original.title;
    finding.grab = original;
    finding.summary = fmt::format("a duplicate of \"{}\" ({})", original.title, state_of(original, now_).second);
  }

  std::vector<const RuleSet::Entry*> rules_by_likeness(const std::string& title) const {
    std::multimap<std::ptrdiff_t, const RuleSet::Entry*> ranked;
    const std::string folded = fold_case(title);
    for (const auto& entry : rules_->entries) ranked.emplace(-words_in_common(entry.compiled->rule(), folded), &entry);
    std::vector<const RuleSet::Entry*> entries;
    entries.reserve(ranked.size());
    for (const auto& [likeness, entry] : ranked) entries.push_back(entry);
    return entries;
  }

  void ask_rules(Finding& finding, const store::Source& source, const store::Item& item) {
    const RuleSet::Entry* wanting = nullptr;
    for (const RuleSet::Entry* entry : rules_by_likeness(finding.title)) {
      const auto out_of_scope = entry->compiled->check_scope(source.url);
      if (out_of_scope && entry->compiled->check_title(finding.title)) continue;
      const auto rejection = out_of_scope ? out_of_scope : jury_.check(*entry, item);
      if (rejection) finding.rejections.push_back({entry->compiled->rule().name, *rejection});
      if (!rejection && (wanting == nullptr || entry < wanting)) wanting = entry;
    }
    nearest_first(finding.rejections);
    if (wanting != nullptr) return call_wanted(finding, wanting->compiled->rule(), item);
    if (finding.rejections.empty()) {
      finding.stage = Stage::unwatched;
      finding.summary = "no enabled rule watches its feed";
      return;
    }
    const auto& [rule, nearest] = finding.rejections.front();
    finding.summary = fmt::format("rejected by rule {}: {}", rule, judge::describe(nearest));
    if (const auto original = earlier_copy(finding)) call_duplicate(finding, *original);
  }

  void call_wanted(Finding& finding, const judge::Rule& rule, const store::Item& item) const {
    finding.rule = rule.name;
    finding.stage = item.read ? Stage::read : Stage::wanted;
    finding.summary = fmt::format("rule {} wants it, {}", rule.name,
                                  item.read               ? "but it was marked as read"
                                  : settings_.rss.enabled ? "and it has not been judged since that is so"
                                                          : "but [rss] enabled is false");
  }

  // The best grab of the same episode, if a rule's memory is what turned the title down.
  std::optional<store::Grab> earlier_copy(const Finding& finding) const {
    using enum store::GrabState;
    for (const auto& entry : rules_->entries) {
      const judge::Rule& rule = entry.compiled->rule();
      const auto is_its = [&](const RuleRejection& one) { return one.rule == rule.name && one.rejection.is_repeat; };
      const auto repeat = std::ranges::find_if(finding.rejections, is_its);
      if (repeat == finding.rejections.end()) continue;
      for (const auto state : {delivered, queued, review, dismissed, already}) {
        for (const store::Grab& grab : store::grabs_of_rule(sql_, entry.id, state)) {
          if ((state == review || state == dismissed) && grab.hold != store::Hold::backlog) continue;
          judge::Memory alone(rule);
          alone.remember(grab.title, grab.id, grab.waits_until(now_));
          if (alone.check(finding.title, finding.date)) return grab;
        }
      }
    }
    return std::nullopt;
  }

  store::Sql& sql_;
  const Time now_;
  const config::Settings& settings_;
  const std::shared_ptr<const RuleSet> rules_;
  DryRun jury_;
};

}  // namespace

Result<Why> explain(Pipeline& pipeline, store::Sql& sql, std::string_view text, std::size_t limit) {
  if (split_list(text, " ._|").empty()) return fail(Errc::invalid, "give a title, or some words of one");
  if (text.size() > longest_text || !is_utf8(text)) {
    return fail(Errc::invalid, "the text must be UTF-8 of at most {} bytes", longest_text);
  }
  const TitleSearch search(text);
  Inquiry inquiry(pipeline, sql);
  std::multimap<std::pair<Time, store::Id>, std::function<Finding()>, std::greater<>> newest_first;
  for (const auto& row : store::find_titles(sql, store::Titled::item, std::cref(search))) {
    newest_first.emplace(std::pair(row.date, row.id), [&, id = row.id] { return inquiry.of_item(id); });
  }
  std::set<store::Id> grabs_of_hits;
  for (const auto& row : store::find_titles(sql, store::Titled::hit, std::cref(search))) {
    grabs_of_hits.insert(store::hit_in_row(sql, row.id)->grab_id.value_or(0));
    newest_first.emplace(std::pair(row.date, row.id),
                         [&, row] { return inquiry.of_hit(*store::hit_in_row(sql, row.id), row.date); });
  }
  for (const auto& row : store::find_titles(sql, store::Titled::grab, std::cref(search))) {
    const store::Grab grab = store::find_grab(sql, row.id).value();
    const auto item = store::find_item(sql, grab.item_id.value_or(0));
    if (grabs_of_hits.contains(grab.id) || (item && search(item->entry.title))) continue;
    newest_first.emplace(std::pair(row.date, row.id),
                         [&, id = row.id] { return inquiry.of_grab(*store::find_grab(sql, id)); });
  }

  Why why{.total = newest_first.size(), .failing_sources = store::every_source(sql)};
  std::erase_if(why.failing_sources,
                [](const store::Source& source) { return source.failures == 0 && source.primed && source.enabled; });
  for (const auto& [when, find] : newest_first) {
    if (why.findings.size() < limit) why.findings.push_back(find());
  }
  if (why.total == 0) inquiry.try_as_title(why, std::string(text));
  return why;
}

}  // namespace weir::polling
