#include "api/v1/decisions.hpp"

#include "base/secret.hpp"
#include "polling/replay.hpp"
#include "polling/rules.hpp"
#include "polling/why.hpp"

namespace weir::api::v1 {
namespace {

Json rejection_json(const judge::Rejection& rejection) {
  return {{"field", rejection.field},
          {"wanted", rejection.wanted},
          {"got", mask(rejection.got)},
          {"summary", mask(judge::describe(rejection))}};
}

Json rule_rejection_json(const polling::RuleRejection& one) {
  Json json = rejection_json(one.rejection);
  json["rule"] = one.rule;
  return json;
}

Json finding_json(const polling::Finding& finding) {
  constexpr std::array stages{"unwatched", "rejected", "read",      "wanted",  "duplicate", "waiting",
                              "review",    "queued",   "delivered", "refused", "dismissed"};
  const auto& grab = finding.grab;
  const bool is_delivered = grab && grab->state == store::GrabState::delivered;
  return {{"title", finding.title},
          {"source", or_null(finding.source)},
          {"date", unix_seconds(finding.date)},
          {"stage", stages.at(static_cast<std::size_t>(finding.stage))},
          {"summary", mask(finding.summary)},
          {"rule", or_null(finding.rule)},
          {"rejections", json_list(finding.rejections, rule_rejection_json)},
          {"duplicate_of", or_null(finding.duplicate_of)},
          {"grab_id", grab ? Json(grab->id) : Json()},
          {"delivery",
           is_delivered
               ? Json{{"client", grab->client}, {"path", grab->client_path}, {"at", unix_seconds(grab->changed_at)}}
               : Json()}};
}

Json failing_source_json(const store::Source& source) {
  return {{"name", source.path},
          {"failures", source.failures},
          {"last_poll", or_null(source.last_poll, unix_seconds)},
          {"error", !source.enabled             ? "it is switched off"
                    : source.last_error.empty() ? "not fetched yet"
                                                : source.last_error}};
}

Reply answer_why(polling::Pipeline& pipeline, const http::Request& request) {
  constexpr std::int64_t most_findings = 1000;
  const std::string text(request.parameter("q").value_or(""));
  const auto limit = parse_number(request.parameter("limit").value_or("20")).value_or(0);
  if (limit < 1 || limit > most_findings) return fail(Errc::invalid, "limit must be from 1 to {}", most_findings);
  const auto why =
      TRY(pipeline.context.db.read([&](store::Sql& sql) { return polling::explain(pipeline, sql, text, limit); }));
  return json_response({{"total", why.total},
                        {"items", json_list(why.findings, finding_json)},
                        {"failing_sources", json_list(why.failing_sources, failing_source_json)},
                        {"matching_rules", why.matching_rules},
                        {"rejections", json_list(why.rejections, rule_rejection_json)}});
}

Json prospect_json(const polling::Prospect& prospect) {
  return {{"title", prospect.title},
          {"feed_id", prospect.feed},
          {"date", unix_seconds(prospect.date)},
          {"rule", prospect.rule},
          {"save_path", prospect.save_path}};
}

Json difference_json(const polling::Difference& difference) {
  Json json = prospect_json(difference.taken);
  json["rejection"] = difference.rejection ? rejection_json(*difference.rejection) : Json();
  json["other_rule"] = or_null(difference.taken_instead_by);
  return json;
}

Json consequence_json(const polling::Prospect& prospect) {
  Json json = prospect_json(prospect);
  json["stage"] = prospect.is_held ? "review" : prospect.waits_until ? "waiting" : "queued";
  json["waits_until"] = or_null(prospect.waits_until, unix_seconds);
  return json;
}

Reply answer_replay(polling::Pipeline& pipeline, const http::Request& request) {
  const Json body = TRY(json_body(request));
  std::string name;
  TRY(JsonReader(body).read("name", name).status());
  const auto only = request.parameter("only");
  if (only && only != "on_save") return fail(Errc::invalid, "only must be on_save");
  const auto replay = TRY(pipeline.context.db.read([&](store::Sql& sql) -> Result<polling::Replay> {
    return polling::replay_rule(pipeline, sql, TRY(polling::read_draft(sql, name, body)),
                                only ? polling::ReplayPart::on_save : polling::ReplayPart::all);
  }));
  return json_response({{"articles", replay.articles},
                        {"gained", json_list(replay.gained, difference_json)},
                        {"lost", json_list(replay.lost, difference_json)},
                        {"kept", json_list(replay.kept, prospect_json)},
                        {"on_save", json_list(replay.on_save, consequence_json)}});
}

}  // namespace

void add_decision_routes(JsonRoutes& routes, polling::Pipeline& pipeline) {
  routes.add("GET", "/api/v1/why", pipeline, answer_why);
  routes.add("POST", "/api/v1/replay", pipeline, answer_replay);
}

}  // namespace weir::api::v1
