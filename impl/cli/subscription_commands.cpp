#include "base/url.hpp"
#include "cli/lookups.hpp"
#include "feed/date.hpp"
#include "runtime/files.hpp"

namespace weir::cli {
namespace {

constexpr auto subscriptions_route = "/api/v1/subscriptions";

std::string sub_route(const Json& sub, const std::string& rest = "") {
  return fmt::format("{}/{}{}", subscriptions_route, text_at(sub, "id"), rest);
}

Result<Json> find_sub(Call& call) {
  return call.pick(TRY(call.get(subscriptions_route)), call.text("SUB"), "sub", {"name", "id"});
}

const Options& sub_options() {
  using enum Value;
  static const Options options{
      {"--kind", text, "What it follows (default: by the address)", "/kind",
       "feed|indexer|site_rule|git_release|script|media"},
      {"--mode", text, "Whether a person decides", "/mode", "review|auto_queue"},
      {"--every", span, "How often it is polled (default: 1h)", "/interval_seconds"},
      {"--enabled", flag, "Whether it is polled", "/enabled"},
      {"--category", text, "The category of its downloads", "/category_id"},
      {"--priority", text, "Their place in the client's queue", "/priority", "low|normal|high"},
      {"--backlog", text, "What the first poll does with old items", "/backlog/mode", "from_now|review_all|since"},
      {"--since", text, "The backlog starts at this date", "/backlog/since"},
      {"--contains", list, "The title must hold one of these; /.../ is a regular expression",
       "/filters/title_contains"},
      {"--excludes", list, "The title must hold none of these", "/filters/title_excludes"},
      {"--language", list, "A wanted language", "/filters/languages"},
      {"--min-height", number, "The lowest resolution, such as 1080", "/filters/min_height"},
      {"--min-size", text, "Such as 700MB", "/filters/min_size"},
      {"--max-size", text, "Such as 4GB", "/filters/max_size"},
      {"--min-seeders", number, "Where the source counts them", "/filters/min_seeders"},
      {"--min-duration", span, "The shortest length", "/filters/min_duration_seconds"},
      {"--max-duration", span, "The longest length", "/filters/max_duration_seconds"},
      {"--published-after", text, "The earliest date", "/filters/published_after"},
      {"--api-key", secret, "The indexer's key or the forge's token", "/api_key"},
      {"--indexer", text, "indexer: take the address and key of this one"},
      {"--query", text, "indexer: what to search for", "/indexer_search/query"},
      {"--max-age-days", number, "indexer: the oldest to ask for", "/indexer_search/max_age_days"},
      {"--hide-passworded", flag, "indexer: leave out releases that need a password",
       "/indexer_search/hide_passworded"},
      {"--source-category", list, "indexer: a category number to ask for", "/source_categories"},
      {"--every-release", flag, "site_rule: take every copy of an episode", "/every_release"},
      {"--forge", text, "git_release: what the server is", "/git_release/forge", "github|gitlab"},
      {"--asset", list, "git_release: a pattern for file names", "/git_release/asset_patterns"},
      {"--platform", list, "git_release: linux, macos or windows", "/git_release/platforms"},
      {"--arch", list, "git_release: x86_64, aarch64, arm and so on", "/git_release/architectures"},
      {"--prereleases", flag, "git_release: take these too", "/git_release/prereleases"},
      {"--source-archives", flag, "git_release: take these too", "/git_release/source_archives"},
      {"--schedule", text, "script: a cron expression, in place of --every", "/schedule"},
      {"--argument", list, "script: one argument", "/script_arguments"},
      set_option()};
  return options;
}

Result<Json> edited_sub(Call& call, Json sub) {
  if (call.has("--since")) sub["backlog"]["mode"] = "since";
  sub = TRY(call.body(std::move(sub)));
  if (call.has("--indexer")) {
    const Json indexer = TRY(find_indexer(call, call.text("--indexer")));
    sub["indexer_id"] = indexer.at("id");
    sub.emplace("url", indexer.at("url"));
  }
  for (const char* path : {"/backlog/since", "/filters/published_after", "/category_id", "/schedule"}) {
    const Json::json_pointer field(path);
    if (!sub.contains(field) || !sub[field].is_string()) continue;
    const auto date = field.parent_pointer().empty() ? std::nullopt : feed::parse_date(sub[field].get<std::string>());
    sub[field] = date ? Json(format_rfc3339(*date)) : sub[field].get<std::string>().empty() ? Json() : sub[field];
  }
  return sub;
}

Cell sub_state(const Json& sub) {
  if (!sub.value("enabled", true)) return {"off", Style::dim};
  if (!text_at(sub, "last_error").empty()) return {text_at(sub, "last_error"), Style::red};
  return time_at(sub, "last_run_at") ? Cell{"ok", Style::green} : Cell{"not polled yet", Style::dim};
}

Result<> list_subs(Call& call) {
  const Json subs = TRY(call.get(subscriptions_route));
  Columns columns{{"SUBSCRIPTION", "name"},
                  {"KIND", "kind"},
                  {"MODE", "mode"},
                  {"POLLED", "last_run_at", Form::when},
                  {"NEXT", "next_run_at", Form::when},
                  {"STATE", sub_state}};
  if (call.has("--show-urls")) columns.emplace_back("URL", "url");
  return call.table(subs, subs, columns, "No subscriptions yet. Add one with \"weir sub add NAME URL\".");
}

Result<> show_sub(Call& call) {
  const Json sub = TRY(find_sub(call));
  Columns fields{{"name", "name"},
                 {"id", "id"},
                 {"url", "url"},
                 {"state", sub_state},
                 {"polled", "last_run_at", Form::when},
                 {"next", "next_run_at", Form::when},
                 {"has a key", "has_secret"}};
  for (const Option& option : sub_options()) {
    const std::string value = option.field == nullptr ? "" : text_at(sub, option.field + 1);
    if (!value.empty() && value != "no") {
      fields.emplace_back(option.name + 2, option.field + 1, option.value == Value::span ? Form::span : Form::text);
    }
  }
  return call.details(sub, fields);
}

const char* likely_kind(const Call& call) {
  const std::string host = parse_url(call.text("URL")).value_or(Url{}).host;
  if (call.has("--indexer") || call.has("--query")) return "indexer";
  if (call.text("URL").starts_with("script:")) return "script";
  const bool is_forge = (host == "github.com" || host == "gitlab.com") && !call.text("URL").ends_with(".atom");
  return is_forge || call.has("--forge") ? "git_release" : "feed";
}

Result<> add_sub(Call& call) {
  if (!call.has("URL") && !call.has("--indexer")) return call.stop(Exit::usage, "give an address, or --indexer NAME");
  const Json sub = TRY(call.send("POST", subscriptions_route, TRY(edited_sub(call, {{"kind", likely_kind(call)}}))));
  return call.done(sub,
                   fmt::format("Added {} subscription {}: what it finds {}", text_at(sub, "kind"), text_at(sub, "name"),
                               text_at(sub, "mode") == "review" ? "waits in \"weir review\"" : "is downloaded"));
}

Result<> edit_sub(Call& call) {
  const Json stored = TRY(find_sub(call));
  const Json sub = TRY(call.send("PUT", sub_route(stored), TRY(edited_sub(call, stored))));
  return call.done(sub, "Saved subscription " + text_at(sub, "name"));
}

template <bool Enabled>
Result<> switch_sub(Call& call) {
  const Json sub = TRY(call.send("POST", sub_route(TRY(find_sub(call)), Enabled ? "/enable" : "/disable")));
  return call.done(sub, fmt::format("Switched {} {}", text_at(sub, "name"), Enabled ? "on" : "off"));
}

Result<> remove_sub(Call& call) {
  const Json sub = TRY(find_sub(call));
  const auto items = number_at(TRY(call.get(sub_route(sub, "/items/page?state=all&limit=1"))), "total");
  TRY(call.confirm(fmt::format("Remove subscription {} and its {}?", text_at(sub, "name"), counted(items, "item"))));
  TRY(call.send("DELETE", sub_route(sub)));
  return call.done({{"removed", sub.at("id")}}, "Removed subscription " + text_at(sub, "name"));
}

Result<> poll_sub(Call& call) {
  const Json sub = TRY(find_sub(call));
  const auto last_run = [&] { return call.get(sub_route(sub, "/runs?limit=1")); };
  const Json before = TRY(last_run());
  TRY(call.send("POST", sub_route(sub, "/poll")));
  Json runs = before;
  {
    const Spinner spinner("Polling " + text_at(sub, "name"));
    for (Millis waited{}; waited < 150s && runs == before; waited += pause_after(waited)) {
      std::this_thread::sleep_for(pause_after(waited));
      runs = TRY(last_run());
    }
  }
  if (runs == before) return fail(Errc::failed, "the poll has not ended yet\nLook later with \"weir sub runs\".");
  const Json& run = runs.at(0);
  const std::string error = text_at(run, "error");
  TRY(call.done(run, !error.empty() ? ""
                                    : fmt::format("Found {}: {} new and wanted, {} skipped",
                                                  counted(number_at(run, "found"), "item"), number_at(run, "accepted"),
                                                  number_at(run, "skipped"))));
  if (!error.empty()) return fail(Errc::failed, "{}", error);
  return {};
}

Result<> list_runs(Call& call) {
  Json runs = TRY(call.get(sub_route(TRY(find_sub(call)), "/runs")));
  TRY(keep_first(call, runs));
  return call.table(runs, runs,
                    {{"WHEN", "started_at", Form::when},
                     {"FOUND", "found"},
                     {"WANTED", "accepted"},
                     {"SKIPPED", "skipped"},
                     {"ERROR", [](const Json& run) { return Cell{text_at(run, "error"), Style::red}; }}},
                    "It has not been polled yet.");
}

struct SubItems {
  Json first = Json::array();  // each with a short_id: the end of its id
  std::int64_t total = 0;
};

Result<SubItems> items_of_sub(Call& call, const Json& sub, const std::string& state, std::int64_t limit) {
  SubItems found;
  for (bool has_more = true; has_more;) {
    const auto had = std::ssize(found.first);
    Json page =
        TRY(call.get(sub_route(sub, fmt::format("/items/page?state={}&limit={}&offset={}", state, limit - had, had))));
    for (Json& item : page.at("items")) {
      item["short_id"] = split_list(text_at(item, "id"), "-").back();
      found.first.push_back(std::move(item));
    }
    found.total = number_at(page, "total");
    has_more = !page.at("items").empty() && std::ssize(found.first) < std::min(found.total, limit);
  }
  return found;
}

Result<> list_items(Call& call) {
  const auto limit = TRY(shown_at_most(call));
  const auto [items, total] =
      TRY(items_of_sub(call, TRY(find_sub(call)), call.has("--state") ? call.text("--state") : "all", limit));
  TRY(call.table(items, items,
                 {{"ID", "short_id"},
                  {"FOUND", "discovered_at", Form::when},
                  {"STATE", "state"},
                  {"TITLE", "title"},
                  {"WHY", "reason"}},
                 "No items."));
  say_how_many_more(call, total, items);
  return {};
}

Result<> requeue_items(Call& call) {
  const Json sub = TRY(find_sub(call));
  const Json items = TRY(items_of_sub(call, sub, "all", INT32_MAX)).first;
  Json body = TRY(call.body());
  for (const auto& wanted : call.list("ITEM")) {
    const auto item = call.pick(items, wanted, "item", {"short_id", "id", "title"});
    if (!item) {
      return fail(Errc::not_found, "\"{}\" is not one item of {}\nSee \"weir sub items\".", wanted,
                  text_at(sub, "name"));
    }
    body["item_ids"].push_back(item->at("id"));
  }
  const Json answer = TRY(call.send("POST", sub_route(sub, "/items/requeue"), body));
  TRY(call.done(answer, "Queued " + counted(std::ssize(answer.at("requeued")), "item")));
  if (answer.at("refused").empty()) return {};
  return fail(Errc::conflict, "{} refused: {}", counted(std::ssize(answer.at("refused")), "item"),
              text_at(answer, "refused/0/message"));
}

Result<> clear_history(Call& call) {
  const Json sub = TRY(find_sub(call));
  const Json page = TRY(call.get(sub_route(sub, "/items/page?state=all&limit=1")));
  TRY(call.confirm(fmt::format("Forget {} and {} of {}?",
                               counted(number_at(page, "total") - number_at(page, "counts/pending"), "decided item"),
                               counted(number_at(page, "run_total"), "poll"), text_at(sub, "name"))));
  const Json answer = TRY(call.send("DELETE", sub_route(sub, "/history")));
  return call.done(answer, fmt::format("Forgot {} and {}", counted(number_at(answer, "deleted_items"), "item"),
                                       counted(number_at(answer, "deleted_runs"), "poll")));
}

Result<> export_subs(Call& call) {
  const Json bundle = TRY(call.get(std::string(subscriptions_route) + "/export"));
  TRY(write_file(call.text("FILE"), bundle.dump(2) + '\n', 0600));
  return call.done({{"exported", bundle.at("subscriptions").size()}},
                   fmt::format("Wrote {} to {}, without keys or scripts",
                               counted(std::ssize(bundle.at("subscriptions")), "subscription"), call.text("FILE")));
}

Result<> import_subs(Call& call) {
  constexpr std::size_t most_at_once = 500;
  Json bundle = TRY(json_file(call));
  Json entries = std::exchange(bundle["subscriptions"], nullptr);
  Json answer{{"created", 0}, {"skipped", 0}, {"reasons", Json::array()}};
  do {
    if (entries.is_array() && entries.size() > most_at_once) {
      bundle["subscriptions"] = Json::array_t(entries.begin(), entries.begin() + most_at_once);
      entries.erase(entries.begin(), entries.begin() + most_at_once);
    } else {
      bundle["subscriptions"] = std::exchange(entries, nullptr);
    }
    const Json part = TRY(call.send("POST", std::string(subscriptions_route) + "/import", bundle));
    for (const char* count : {"created", "skipped"}) answer[count] = number_at(answer, count) + number_at(part, count);
    for (const Json& reason : part.at("reasons")) answer["reasons"].push_back(reason);
  } while (!entries.is_null());
  return call.done(answer,
                   fmt::format("Created {}, skipped {}", text_at(answer, "created"), text_at(answer, "skipped")));
}

}  // namespace

Commands subscription_commands() {
  using enum Value;
  const Options sub{{"SUB", text, "Its name or id"}};
  const Options file{{"FILE", path, "A JSON file"}};
  return {
      {"sub", "Follow podcasts, indexer searches, releases, pages and scripts"},
      {"sub list", "List the subscriptions and their state", list_subs, remote_options(), "weir sub list"},
      {"sub add", "Add a subscription", add_sub,
       Options{{"NAME", text, "Its name", "/name"}, {"[URL]", text, "Its address, or script:FILE", "/url"}} +
           sub_options() + remote_options(),
       "weir sub add Talks https://example.org/talks.xml --mode auto_queue\n"
       "weir sub add tool https://github.com/example/tool --platform linux --arch x86_64\n"
       "weir sub add Lantern --indexer Main --query 'lantern road' --every 2h"},
      {"sub show", "Show one subscription", show_sub, sub + remote_options(), "weir sub show Talks"},
      {"sub edit", "Change what is named, and keep the rest", edit_sub,
       sub + Options{{"--name", text, "A new name", "/name"}, {"--url", text, "A new address", "/url"}} +
           sub_options() + remote_options(),
       "weir sub edit Talks --excludes trailer --min-duration 10m"},
      {"sub enable", "Switch a subscription on", switch_sub<true>, sub + remote_options(), "weir sub enable Talks"},
      {"sub disable", "Switch a subscription off", switch_sub<false>, sub + remote_options(), "weir sub disable Talks"},
      {"sub poll", "Poll now, and say what was found", poll_sub, sub + remote_options(), "weir sub poll Talks"},
      {"sub runs", "List the latest polls", list_runs, sub + Options{limit_option} + remote_options(),
       "weir sub runs Talks"},
      {"sub items", "List what it found", list_items,
       sub + Options{{"--state", text, "Only these", nullptr, "pending|queued|skipped|dismissed|all"}, limit_option} +
           remote_options(),
       "weir sub items Talks --state skipped"},
      {"sub requeue", "Download items that were skipped, dismissed or taken before", requeue_items,
       sub +
           Options{{"ITEM...", list, "Ids or titles"},
                   {"--again", flag, "Even if it was downloaded before", "/allow_duplicate"}} +
           remote_options(),
       "weir sub requeue Talks 00000000002a"},
      {"sub clear", "Forget its decided items and its polls", clear_history, sub + confirm_options(),
       "weir sub clear Talks"},
      {"sub remove", "Remove a subscription", remove_sub, sub + confirm_options(), "weir sub remove Talks"},
      {"sub export", "Write the subscriptions to a file", export_subs, file + remote_options(),
       "weir sub export subscriptions.json"},
      {"sub import", "Add the subscriptions of such a file", import_subs, file + remote_options(),
       "weir sub import subscriptions.json"}};
}

}  // namespace weir::cli
