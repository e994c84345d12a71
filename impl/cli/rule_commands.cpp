#include "cli/rule_commands.hpp"
#include "base/url.hpp"
#include "cli/lookups.hpp"
#include "polling/articles.hpp"

namespace weir::cli {
namespace {

std::string rule_route(const Json& rule) { return "/api/rss/rules/" + percent_encode(text_at(rule, "name")); }

Cell rule_state(const Json& rule) {
  return rule.value("enabled", true) ? Cell{"on", Style::green} : Cell{"off", Style::dim};
}

Result<> list_rules(Call& call) {
  const Json rules = TRY(call.get("/api/rss/rules"));
  return call.table(
      rules, rules,
      {{"RULE", "name"},
       {"STATE", rule_state},
       {"CONTAINS", "mustContain"},
       {"EXCLUDES", "mustNotContain"},
       {"CATEGORY", "assignedCategory"},
       {"FEEDS",
        [](const Json& rule) {
          return Cell{rule.value("allFeeds", false) ? "all" : std::to_string(rule.at("affectedFeeds").size())};
        }},
       {"MATCHED", "lastMatch", Form::when}},
      "No rules yet. Add one with \"weir rule add NAME --contains WORDS\".");
}

Result<> show_rule(Call& call) {
  const Json rule = TRY(find_rule(call, call.text("RULE")));
  Strings feeds = rule.at("affectedFeeds");
  for (const Json& feed : TRY(find_feeds(call, {}))) {
    std::ranges::replace(feeds, text_at(feed, "url"), text_at(feed, "path"));
  }
  Columns fields{{"rule", "name"}, {"feeds", [&](const Json&) { return Cell{join(feeds, ", ")}; }}};
  for (const Option& option : rule_options()) {
    if (option.field != nullptr && option.value != Value::secret && rule.contains(Json::json_pointer(option.field))) {
      fields.emplace_back(option.name + 2, option.field + 1);
    }
  }
  fields.insert(fields.end(), {{"last match", "lastMatch", Form::when}, {"episodes had", "previouslyMatchedEpisodes"}});
  return call.details(rule, fields);
}

// How many articles saving the rule would take.
Result<std::int64_t> count_taken(Call& call, const Json& rule) {
  return std::ssize(TRY(call.send("POST", "/api/v1/replay?only=on_save", rule)).at("on_save"));
}

// For up to three seconds, so that the next command sees what the rule did.
Result<> await_first_attempts(Call& call, const Json& rule) {
  const auto is_untried = [&](const Json& grab) {
    return grab.at("rule") == rule.at("name") && grab.at("attempts") == 0 && grab.at("next_attempt") == 0;
  };
  for (Millis waited{}; waited < 3s; waited += pause_after(waited)) {
    const bool is_judged = TRY(count_taken(call, rule)) == 0;
    const Json queued = TRY(call.get("/api/v1/outbox")).at("items");
    if (is_judged && std::none_of(queued.begin(), queued.end(), is_untried)) break;
    std::this_thread::sleep_for(pause_after(waited));
  }
  return {};
}

Result<> save_rule(Call& call, const Json& stored, const char* verb) {
  constexpr std::int64_t most_unasked = 10;
  Json rule = TRY(edited_rule(call, stored));
  const auto taken = rule.value("enabled", true) ? TRY(count_taken(call, rule)) : 0;
  if (taken > most_unasked && call.is_interactive()) {
    TRY(call.confirm(fmt::format("This rule takes {} that the feeds hold now. Save it?", counted(taken, "article"))));
  }
  for (const char* history : {"lastMatch", "previouslyMatchedEpisodes"}) {  // it may have grown since it was read
    if (rule.value(history, Json()) == stored.value(history, Json())) rule.erase(history);
  }
  const Json saved = TRY(call.send("PUT", rule_route(stored), rule));
  if (!saved.value("enabled", true)) {
    return call.done(saved, fmt::format("{} rule {}, switched off", verb, text_at(saved, "name")));
  }
  TRY(call.done(
      saved,
      fmt::format("{} rule {}: it watches {} and wants {} now", verb, text_at(saved, "name"),
                  saved.value("allFeeds", false) ? "all feeds" : counted(std::ssize(saved.at("affectedFeeds")), "feed"),
                  counted(taken, "article"))));
  if (taken == 0) return {};
  call.say("Next: weir activity", Style::dim);
  return await_first_attempts(call, saved);
}

Result<> add_rule(Call& call) {
  const std::string name(trim(call.text("NAME")));
  if (name.empty()) return call.stop(Exit::usage, "a rule needs a name");
  for (const Json& rule : TRY(call.get("/api/rss/rules"))) {
    if (text_at(rule, "name") == name) {
      return fail(Errc::conflict, "a rule named \"{}\" exists\nChange it with \"weir rule edit\".", name);
    }
  }
  if (number_at(TRY(call.get("/api/v1/status")), "feeds") == 0) {
    return fail(Errc::conflict, "there is no feed to watch\nAdd one first with \"weir feed add URL\".");
  }
  return save_rule(call, {{"name", name}}, "Added");
}

Result<> edit_rule(Call& call) { return save_rule(call, TRY(find_rule(call, call.text("RULE"))), "Saved"); }

template <bool Enabled>
Result<> switch_rule(Call& call) {
  Json rule = TRY(find_rule(call, call.text("RULE")));
  rule["enabled"] = Enabled;
  return save_rule(call, rule, "Saved");
}

Result<> preview_rule(Call& call) {
  const Json stored = call.has("RULE") ? TRY(find_rule(call, call.text("RULE"))) : Json::object();
  const Json preview = TRY(call.send("POST", "/api/rss/preview", TRY(edited_rule(call, stored))));
  Json articles = Json::array();
  for (const Json& feed : preview.at("feeds")) {
    for (Json article : feed.at("articles")) {
      article["id"] = polling::article_id(number_at(feed, "id"), text_at(article, "guid"));
      article["feed"] = feed.at("path");
      articles.push_back(std::move(article));
    }
  }
  const auto hidden = TRY(keep_first(call, articles));
  TRY(call.table(preview, articles, article_columns(preview.at("feeds").size() > 1), ""));
  call.say(fmt::format("{}, of which {} would be taken{}", counted(number_at(preview, "count"), "matching article"),
                       number_at(preview, "would_add"), hidden > 0 ? "; --limit 0 shows all" : ""));
  return {};
}

Result<> rename_rule(Call& call) {
  const Json renamed =
      TRY(call.send("POST", rule_route(TRY(find_rule(call, call.text("RULE")))) + "/rename", TRY(call.body())));
  return call.done(renamed, "Renamed it to " + text_at(renamed, "name"));
}

Result<> remove_rule(Call& call) {
  const Json rule = TRY(find_rule(call, call.text("RULE")));
  TRY(call.confirm(fmt::format("Remove rule {}, which remembers {}?", text_at(rule, "name"),
                               counted(std::ssize(rule.at("previouslyMatchedEpisodes")), "episode"))));
  return call.done(TRY(call.send("DELETE", rule_route(rule))), "Removed rule " + text_at(rule, "name"));
}

}  // namespace

const Options& rule_options() {
  using enum Value;
  static const Options options{
      {"--feed", list, "A feed to watch, by id or name (default for a new rule: --all-feeds)"},
      {"--all-feeds", flag, "Watch every feed, also those that are added later", "/allFeeds"},
      {"--add-feed", list, "A feed to watch as well"},
      {"--contains", text, "Words that the title must hold; | separates alternatives, * and ? are wildcards",
       "/mustContain"},
      {"--excludes", text, "Words that turn a title down", "/mustNotContain"},
      {"--regex", flag, "Read those two as regular expressions", "/useRegex"},
      {"--episodes", text, "Such as S01E01-S01E10;S02E05; or 1x2;8-15;", "/episodeFilter"},
      {"--smart", flag, "Take each episode once", "/smartFilter"},
      {"--quality", list, "A quality to take, the best first, such as '1080p webdl'; each episode is taken once",
       "/qualities"},
      {"--wait-minutes", number, "How long to wait for a better quality before taking the best one seen",
       "/qualityWaitMinutes"},
      {"--upgrade-until", text, "Take better copies later, until this quality is had", "/upgradeUntil"},
      {"--anime", flag, "Count absolute numbers, as in 'Show - 14', as episodes", "/animeNumbering"},
      {"--anime-season", number, "The season that they belong to (default: 1)", "/animeSeason"},
      {"--anime-offset", number, "Added to each: -12 makes number 13 episode 1", "/animeOffset"},
      {"--min-size", text, "Such as 700MB", "/minSize"},
      {"--max-size", text, "Such as 4GB", "/maxSize"},
      {"--min-seeders", number, "Where the feed counts them", "/minSeeders"},
      {"--freeleech", flag, "Take only what is freeleech", "/freeleechOnly"},
      {"--description", text, "Words that the description must hold", "/descriptionContains"},
      {"--description-excludes", text, "Words that turn a description down", "/descriptionExcludes"},
      {"--resolution", list, "A resolution to take, such as 1080p", "/resolutions"},
      {"--source", list, "A source to take: cam, tv, dvd, webrip, webdl or bluray", "/sources"},
      {"--group", list, "A release group to take", "/groups"},
      {"--exclude-group", list, "A release group to turn down", "/excludedGroups"},
      {"--ignore-days", number, "After a match, take nothing for this long", "/ignoreDays"},
      {"--priority", number, "Lower rules are tried first", "/priority"},
      {"--category", text, "The category of what it takes", "/torrentParams/category"},
      {"--save-path", path, "Where that goes, in place of the category's path; may hold {title}, {season} and {year}",
       "/torrentParams/save_path"},
      {"--tag", list, "A tag in the client", "/torrentParams/tags"},
      {"--paused", flag, "Add it paused", "/torrentParams/stopped"},
      {"--add-priority", text, "Its place in the client's queue", "/addPriority", "low|normal|high"},
      {"--archive-password", secret, "For the Usenet client to unpack with", "/archivePassword"},
      {"--enabled", flag, "Whether the rule runs", "/enabled"},
      set_option()};
  return options;
}

Result<Json> edited_rule(Call& call, Json rule) {
  for (const char* older_spelling : {"assignedCategory", "savePath", "addPaused"}) rule.erase(older_spelling);
  const auto watch = [&](const Strings& feeds) {
    return find_feeds(call, feeds).map([&](const Json& found) {
      for (const Json& feed : found) rule["affectedFeeds"].push_back(feed.at("url"));
    });
  };
  if (call.has("--feed") || !rule.contains("affectedFeeds")) rule["allFeeds"] = !call.has("--feed");
  if (call.has("--feed") || !rule.contains("affectedFeeds")) {
    rule["affectedFeeds"] = Json::array();
    TRY(watch(call.list("--feed")));
  }
  if (call.has("--add-feed")) TRY(watch(call.list("--add-feed")));
  return call.body(std::move(rule));
}

Commands rule_commands() {
  const Options rule{{"RULE", Value::text, "Its name"}};
  return {{"rule", "Say which articles are wanted"},
          {"rule list", "List the rules, in the order in which they are tried", list_rules, remote_options(),
           "weir rule list"},
          {"rule add", "Add a rule", add_rule,
           Options{{"NAME", Value::text, "Its name"}} + rule_options() + confirm_options(),
           "weir rule add Lantern --contains 'lantern road 1080p' --excludes 'cam|hdts' --smart --category tv"},
          {"rule preview", "Show what a rule, a change to it or a draft would take; nothing is saved", preview_rule,
           Options{{"[RULE]", Value::text, "The rule to start from"}} + rule_options() + Options{limit_option} +
               remote_options(),
           "weir rule preview --contains 'lantern 1080p'\nweir rule preview Lantern --episodes 'S02E01-'"},
          {"rule show", "Show one rule", show_rule, rule + remote_options(), "weir rule show Lantern"},
          {"rule edit", "Change what is named, and keep the rest", edit_rule, rule + rule_options() + confirm_options(),
           "weir rule edit Lantern --add-feed Other --no-smart\nweir rule edit Lantern --set "
           "'previouslyMatchedEpisodes=[]'"},
          {"rule enable", "Switch a rule on", switch_rule<true>, rule + confirm_options(), "weir rule enable Lantern"},
          {"rule disable", "Switch a rule off; what it has in the outbox moves to review", switch_rule<false>,
           rule + remote_options(), "weir rule disable Lantern"},
          {"rule rename", "Rename a rule", rename_rule,
           rule + Options{{"NAME", Value::text, "The new name", "/name"}} + remote_options(),
           "weir rule rename Lantern 'Lantern Road'"},
          {"rule remove", "Remove a rule", remove_rule, rule + confirm_options(), "weir rule remove Lantern"}};
}

}  // namespace weir::cli
