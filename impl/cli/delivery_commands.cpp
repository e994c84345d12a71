#include <set>

#include "base/url.hpp"
#include "cli/lookups.hpp"

namespace weir::cli {
namespace {

// A page of the grabs in review or in the outbox that ID and --rule leave.
Result<Json> page_of_grabs(Call& call, const char* place, std::int64_t limit) {
  constexpr std::size_t most_ids = 1000;  // that fit in an address
  Fields query{{"limit", std::to_string(limit)}};
  if (call.has("--rule")) query.emplace_back("rule", call.text("--rule"));
  Strings ids = call.list("ID");
  std::erase_if(ids, [](const std::string& id) { return !parse_number(id); });
  if (ids.size() <= most_ids) query.emplace_back("ids", join(ids, ","));
  return call.get(fmt::format("/api/v1/{}?{}", place, encode_query(query)));
}

// Asks first, unless they were named one by one.
Result<Json> confirmed_ids(Call& call, const char* place, const char* verb) {
  if (!call.has("ID") && !call.has("--all") && !call.has("--rule")) {
    return call.stop(Exit::usage, fmt::format("name ids, or add --rule or --all\nSee \"weir {} list\".", place));
  }
  const Json grabs = TRY(page_of_grabs(call, place, INT32_MAX)).at("items");
  std::set<Json> ids;
  for (const auto& id : call.list("ID")) ids.insert(TRY(call.pick(grabs, id, place, {"id"})).at("id"));
  if (call.has("ID") || grabs.empty()) return Json(ids);
  TRY(call.confirm(fmt::format("{} {}?", verb, counted(std::ssize(grabs), "download"))));
  for (const Json& grab : grabs) ids.insert(grab.at("id"));
  return Json(ids);
}

Result<> list_grabs(Call& call, const char* place, const Columns& columns, const char* if_empty) {
  const Json page = TRY(page_of_grabs(call, place, TRY(shown_at_most(call))));
  TRY(call.table(page, page.at("items"), columns, if_empty));
  say_how_many_more(call, number_at(page, "total"), page.at("items"));
  return {};
}

Result<> list_review(Call& call) {
  return list_grabs(call, "review",
                    {{"ID", "id"},
                     {"SINCE", "created_at", Form::when},
                     {"FROM", "rule"},
                     {"SIZE", "size", Form::size},
                     {"TITLE", "title"},
                     {"WHY", "reason"}},
                    "Nothing waits for review.");
}

template <bool Queues>
Result<> decide(Call& call) {
  const Json ids = TRY(confirmed_ids(call, "review", Queues ? "Queue" : "Dismiss"));
  const Json answer =
      TRY(call.send("POST", Queues ? "/api/v1/review/queue" : "/api/v1/review/dismiss", {{"ids", ids}}));
  return call.done(answer, (Queues ? "Queued " : "Dismissed ") + counted(number_at(answer, "decided"), "download"));
}

Cell outbox_state(const Json& grab) {
  if (!text_at(grab, "progress").empty()) {
    return {show_progress(number_at(grab, "progress/done"), number_at(grab, "progress/total")), Style::green};
  }
  return text_at(grab, "reason").empty()
             ? Cell{"on its way"}
             : Cell{text_at(grab, "reason"), number_at(grab, "attempts") > 0 ? Style::red : Style::yellow};
}

Columns outbox_columns() {
  return {{"ID", "id"},
          {"FROM", "rule"},
          {"TITLE", "title"},
          {"TRIES", "attempts"},
          {"NEXT", "next_attempt", Form::when},
          {"STATE", outbox_state}};
}

Result<> list_outbox(Call& call) { return list_grabs(call, "outbox", outbox_columns(), "The outbox is empty."); }

Result<> watch_outbox(Call& call) {
  constexpr std::size_t most_rows = 15;
  const bool redraws = call.screen.columns > 0 && !call.has("--json");
  Json last;
  for (std::size_t drawn = 0;; std::this_thread::sleep_for(500ms)) {
    const Json page = TRY(call.get(fmt::format("/api/v1/outbox?limit={}", most_rows)));
    if (!redraws && page == last) continue;
    if (redraws && drawn > 0) fmt::print("\x1b[{}A\x1b[J", drawn);
    TRY(call.table(page, page.at("items"), outbox_columns(), "The outbox is empty."));
    std::fflush(stdout);
    if (page.at("items").empty()) return {};
    drawn = page.at("items").size() + 1;
    last = page;
  }
}

template <bool Retries>
Result<> change_outbox(Call& call) {
  const Json ids = TRY(confirmed_ids(call, "outbox", Retries ? "Retry" : "Cancel"));
  const Json changed =
      TRY(call.send("POST", Retries ? "/api/v1/outbox/retry" : "/api/v1/outbox/cancel", {{"ids", ids}})).at("items");
  if (call.has("ID") && changed.size() < ids.size()) {
    return fail(Errc::conflict, "{} of {} left the outbox meanwhile, or cannot be changed while it is handed over",
                ids.size() - changed.size(), counted(std::ssize(ids), "download"));
  }
  return call.done(changed, (Retries ? "Retrying " : "Cancelled ") + counted(std::ssize(changed), "download"));
}

Cell event_outcome(const Json& event) {
  const std::string outcome = text_at(event, "outcome");
  if (outcome == "applied") return {"delivered", Style::green};
  return {outcome, outcome == "failed" ? Style::red : outcome == "held" ? Style::yellow : Style::dim};
}

Result<> list_activity(Call& call) {
  const auto origin = [](const Json& event) {
    const std::string name = text_at(event, "workflow_name");
    return Cell{name.starts_with("RSS: ") ? name.substr(5) : name};
  };
  Json events = TRY(call.get("/api/workflows/activity")).at("activity");
  std::erase_if(events.get_ref<Json::array_t&>(), [&](const Json& event) {
    return (call.has("--failed") && text_at(event, "outcome") != "failed") ||
           (call.has("--rule") && fold_case(origin(event).text) != fold_case(call.text("--rule")));
  });
  TRY(keep_first(call, events));
  return call.table(events, events,
                    {{"WHEN", "at", Form::when},
                     {"FROM", origin},
                     {"OUTCOME", event_outcome},
                     {"TITLE", "torrent_name"},
                     {"DETAIL", "detail"}},
                    "Nothing has happened yet.");
}

}  // namespace

Commands delivery_commands() {
  using enum Value;
  const Option of_rule{"--rule", text, "Only those of this rule or subscription"};
  const Options listing = Options{of_rule, limit_option} + remote_options();
  const Options choosing =
      Options{{"[ID...]", list, "Ids from the list"}, of_rule, {"--all", flag, "All that wait"}} + confirm_options();
  return {{"review", "Decide on what waits for a person"},
          {"review list", "List what waits, and why", list_review, listing, "weir review list --rule Lantern"},
          {"review queue", "Download it", decide<true>, choosing,
           "weir review queue 12 13\nweir review queue --rule Lantern"},
          {"review dismiss", "Turn it down for good", decide<false>, choosing, "weir review dismiss --all"},
          {"outbox", "See what is on its way to a client"},
          {"outbox list", "List what is on its way, and what holds it up", list_outbox, listing, "weir outbox list"},
          {"outbox watch", "Show the progress of downloads until the outbox is empty", watch_outbox, remote_options(),
           "weir outbox watch"},
          {"outbox retry", "Try again now", change_outbox<true>, choosing, "weir outbox retry --all --yes"},
          {"outbox cancel", "Give up on it for good", change_outbox<false>, choosing, "weir outbox cancel 12"},
          {"activity", "Show what was delivered, skipped, held or failed", list_activity,
           Options{{"--failed", flag, "Only failures"}} + listing, "weir activity --failed"}};
}

}  // namespace weir::cli
