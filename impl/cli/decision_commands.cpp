
#include "cli/decision_commands.hpp"
#include "base/url.hpp"
#include "cli/lookups.hpp"
#include "cli/rule_commands.hpp"
#include "release/name.hpp"
#include "runtime/files.hpp"

namespace weir::cli {
namespace {

constexpr std::size_t rejections_shown = 3;

Style style_of_stage(const std::string& stage) {
  if (stage == "delivered") return Style::green;
  return stage == "rejected" || stage == "refused" || stage == "unwatched" ? Style::red : Style::yellow;
}

void say_rejections(const Call& call, const Json& rejections, std::size_t from) {
  for (std::size_t at = from; at < std::min(rejections.size(), rejections_shown); ++at) {
    call.say(fmt::format("  rule {}: {}", text_at(rejections[at], "rule"), text_at(rejections[at], "summary")),
             Style::dim);
  }
}

void say_finding(const Call& call, const Json& finding) {
  const std::string stage = text_at(finding, "stage"), source = text_at(finding, "source"),
                    rule = text_at(finding, "rule");
  call.say(text_at(finding, "title"), Style::bold);
  call.say(fmt::format("  {}{}{}", source.empty() ? "" : source + ", ", when_at(finding, "date"),
                       rule.empty() ? "" : ", for " + rule),
           Style::dim);
  call.say("  " + text_at(finding, "summary"), style_of_stage(stage));
  if (stage == "rejected") say_rejections(call, finding.at("rejections"), 1);
  if (stage == "review") call.say("  Take it with: weir review queue " + text_at(finding, "grab_id"), Style::dim);
  if (stage == "waiting") call.say("  Take it now with: weir outbox retry " + text_at(finding, "grab_id"), Style::dim);
  call.say("");
}

Result<> ask_why(Call& call) {
  const std::string text = join(call.list("TEXT"), " ");
  const Json why = TRY(call.get(
      "/api/v1/why?" + encode_query({{"q", text}, {"limit", std::to_string(TRY(call.number("--limit", 20)))}})));
  for (const Json& finding : why.at("items")) say_finding(call, finding);
  const auto total = number_at(why, "total");
  if (total == 0) {
    call.say("Never seen: no stored title has these words, and nothing that was taken does.", Style::yellow);
    const Strings matching = why.at("matching_rules");
    if (!matching.empty()) call.say("  As a title, it passes rule " + join(matching, ", "), Style::dim);
    if (matching.empty()) say_rejections(call, why.at("rejections"), 0);
  }
  for (const Json& source : why.at("failing_sources")) {
    call.say(fmt::format("Nothing comes from {}: {}", text_at(source, "name"), text_at(source, "error")), Style::red);
  }
  const auto shown = std::ssize(why.at("items"));
  if (total == 0) {
    return call.done(why, why.at("failing_sources").empty() ? "Every source works." : "It may have been missed there.");
  }
  return call.done(why,
                   counted(total, "title") + (shown < total ? fmt::format("; the newest {} are shown", shown) : ""));
}

Result<> replay_draft(Call& call) {
  const Json stored = call.has("RULE") ? TRY(find_rule(call, call.text("RULE"))) : Json::object();
  const Json replay = TRY(call.send("POST", "/api/v1/replay", TRY(edited_rule(call, stored))));
  for (const auto& [list, sign, style, version] :
       {std::tuple("gained", "+ ", Style::green, "saved rule"), std::tuple("lost", "- ", Style::red, "draft")}) {
    for (const Json& article : replay.at(list)) {
      const std::string other = text_at(article, "other_rule"), reason = text_at(article, "rejection/summary");
      call.say(sign + text_at(article, "title"), style);
      if (!reason.empty()) call.say(fmt::format("    {}: {}", version, reason), Style::dim);
      if (!other.empty()) call.say(fmt::format("    with the {}, rule {} takes it", version, other), Style::dim);
    }
  }
  for (const Json& article : replay.at("on_save")) {
    if (&article == &replay.at("on_save").front()) call.say("Saving it now would take:", Style::bold);
    call.say(fmt::format("  {} ({})", text_at(article, "title"), text_at(article, "stage")));
  }
  return call.done(replay,
                   fmt::format("Over {}: {} gained, {} lost, {} kept. Saving would take {} now. Nothing was changed.",
                               counted(number_at(replay, "articles"), "stored article"), replay.at("gained").size(),
                               replay.at("lost").size(), replay.at("kept").size(), replay.at("on_save").size()));
}

nlohmann::ordered_json name_json(std::string_view text) {
  using Value = nlohmann::ordered_json;
  const release::Name name = release::parse_name(text);
  const auto stated = [](std::string_view value) { return value.empty() ? Value() : Value(value); };
  return {{"name", text},
          {"title", name.full_title()},
          {"year", name.year > 0 ? Value(name.year) : Value()},
          {"season", name.season ? Value(*name.season) : Value()},
          {"episodes", name.episodes},
          {"absolute", name.absolute},
          {"date", stated(name.air_date ? format_rfc3339(std::chrono::sys_days(*name.air_date)).substr(0, 10) : "")},
          {"season_pack", name.season_pack},
          {"resolution", stated(name.resolution > 0 ? fmt::format("{}p", name.resolution) : "")},
          {"source", stated(release::name_of(name.source))},
          {"remux", name.remux},
          {"codec", stated(name.codec)},
          {"group", stated(name.group)},
          {"languages", name.languages},
          {"proper", name.proper},
          {"repack", name.repack},
          {"proper_or_repack", name.proper || name.repack},
          {"version", name.version}};
}

std::string dumped(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// What the name states, as field=value.
std::string name_line(const nlohmann::ordered_json& name) {
  Strings fields;
  for (const auto& [key, value] : name.items()) {
    const bool is_stated = !value.empty() && value != false && !(key == "version" && value == 1);
    if (is_stated && key != "name" && key != "proper_or_repack") fields.push_back(key + '=' + dumped(value));
  }
  return one_line(join(fields, " "));
}

}  // namespace

Result<> inspect_names(Call& call) {
  const auto show = [&, as_json = call.has("--json")](std::string_view text) {
    const auto name = name_json(text);
    fmt::print("{}\n", as_json ? dumped(name) : name_line(name));
  };
  for (const std::string& text : call.list("NAME")) show(text);
  if (call.has("NAME")) return {};
  constexpr std::size_t most_bytes = 256 << 20;
  const std::string input = decode_text_file(TRY(read_file("/dev/stdin", most_bytes)));
  auto lines = split(input, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (const std::string_view line : lines) show(line.substr(0, line.find_last_not_of('\r') + 1));
  return {};
}

Commands decision_commands() {
  return {{"rule replay", "Run a changed or new rule over the stored articles, and show what is gained and lost",
           replay_draft,
           Options{{"[RULE]", Value::text, "The saved rule to start from and compare with"}} + rule_options() +
               remote_options(),
           "weir rule replay Lantern --contains 'lantern road' --quality 1080p --quality 720p"},
          {"why", "Say what became of a title, and why", ask_why,
           Options{{"TEXT...", Value::list, "The title, or some of its words"},
                   {"--limit", Value::number, "How many titles to explain (default: 20)"}} +
               remote_options(),
           "weir why lantern road S02E05"}};
}

}  // namespace weir::cli
