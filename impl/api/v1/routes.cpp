#include "api/v1/routes.hpp"

#include <span>

#include "api/common/json_api.hpp"
#include "api/v1/decisions.hpp"
#include "base/secret.hpp"
#include "delivery/review.hpp"

namespace weir::api::v1 {
namespace {

using delivery::Decision;
using http::Request;
using polling::Pipeline;
using store::GrabState;

Json grab_json(const store::Grab& grab) {
  constexpr std::array states{"queued", "pending", "delivered", "already", "refused", "dismissed"};
  return {{"id", grab.id},
          {"title", grab.title},
          {"rule", grab.rule},
          {"feed_id", or_null(grab.source_id)},
          {"category", grab.options.category},
          {"url_masked", mask_url(grab.link)},
          {"info_hash", grab.info_hash},
          {"size", grab.size},
          {"state", states.at(static_cast<std::size_t>(grab.state))},
          {"reason", grab.reason},
          {"attempts", grab.attempts},
          {"created_at", unix_seconds(grab.created_at)},
          {"next_attempt", unix_seconds(grab.next_attempt)}};
}

template <GrabState State>
Reply list_grabs(Pipeline& pipeline, const Request& request) {
  const auto limit = TRY(count_parameter(request, "limit", 1000));
  const auto offset = TRY(count_parameter(request, "offset", 0));
  const auto ids = TRY(ids_parameter(request, "ids"));
  const auto rule = request.parameter("rule");
  const auto is_left_out = [&, wanted = fold_case(rule.value_or(""))](const store::Grab& grab) {
    return (rule && fold_case(grab.rule) != wanted) || (!ids.empty() && std::ranges::count(ids, grab.id) == 0);
  };
  const auto with_progress = [&](const store::Grab& grab) {
    Json json = grab_json(grab);
    const auto transfer = grab.is_download ? pipeline.outbox.transfers().find(grab.id) : nullptr;
    if (transfer) json["progress"] = {{"done", transfer->done.load()}, {"total", transfer->total.load()}};
    return json;
  };
  return json_response(TRY(pipeline.context.db.read([&](store::Sql& sql) {
    if (!rule && ids.empty()) {
      return page_json(store::count_grabs_in(sql, State),
                       json_list(store::grabs_in(sql, State, limit, offset), with_progress));
    }
    auto grabs = store::grabs_in(sql, State);
    std::erase_if(grabs, is_left_out);
    const auto rest = std::span(grabs).subspan(std::min<std::size_t>(offset, grabs.size()));
    return page_json(std::ssize(grabs),
                     json_list(rest.first(std::min<std::size_t>(limit, rest.size())), with_progress));
  })));
}

template <Decision Verdict>
Reply decide_one(Pipeline& pipeline, const Request& request) {
  return json_response(grab_json(TRY(delivery::decide_one(pipeline.outbox, TRY(id_of(request, "grab")), Verdict))));
}

Result<store::GrabFilter> grab_filter(const Request& request) {
  const Json body = TRY(json_body(request));
  store::GrabFilter filter;
  JsonReader reader(body);
  reader.allow_only({"ids", "rule", "until"});  // a misspelt filter would leave everything
  TRY(reader.read("ids", filter.ids).read("rule", filter.rule).read("until", filter.until).status());
  return filter;
}

template <Decision Verdict>
Reply decide_all(Pipeline& pipeline, const Request& request) {
  const auto filter = TRY(grab_filter(request));
  const auto decided = TRY(delivery::decide_all(pipeline.outbox, filter, Verdict));
  return json_response({{"decided", decided}});
}

template <auto Change>
Reply change_grabs(Pipeline& pipeline, const Request& request) {
  const auto filter = TRY(grab_filter(request));
  const auto changed = TRY((pipeline.outbox.*Change)(filter));
  return json_response(page_json(std::ssize(changed), json_list(changed, grab_json)));
}

Reply retry_grab(Pipeline& pipeline, const Request& request) {
  return json_response(grab_json(TRY(pipeline.outbox.retry(TRY(id_of(request, "grab"))))));
}

Reply cancel_grab(Pipeline& pipeline, const Request& request) {
  return json_response(grab_json(TRY(pipeline.outbox.cancel(TRY(id_of(request, "grab"))))));
}

Reply list_clients(Pipeline& pipeline, const Request& /*request*/) {
  return json_response(json_list(pipeline.outbox.destinations().all(), [](const auto& destination) {
    return Json{{"name", destination.name}, {"type", destination.type}};
  }));
}

Reply test_client(Pipeline& pipeline, const Request& request) {
  const auto* destination = pipeline.outbox.destinations().find(request.capture("name"));
  if (destination == nullptr) return fail(Errc::not_found, "no client \"{}\"", request.capture("name"));
  const auto version = destination->client->test();
  if (!version) return error_response(version.error(), 502);
  return json_response({{"name", destination->name}, {"version", *version}});
}

}  // namespace

void add_routes(http::Router& router, http::Auth& auth, Pipeline& pipeline) {
  JsonRoutes routes(router, auth);
  add_decision_routes(routes, pipeline);
  routes.add("GET", "/api/v1/review", pipeline, list_grabs<GrabState::review>);
  routes.add("POST", "/api/v1/review/queue", pipeline, decide_all<Decision::queue>);
  routes.add("POST", "/api/v1/review/dismiss", pipeline, decide_all<Decision::dismiss>);
  routes.add("POST", "/api/v1/review/:id/queue", pipeline, decide_one<Decision::queue>);
  routes.add("POST", "/api/v1/review/:id/dismiss", pipeline, decide_one<Decision::dismiss>);
  routes.add("GET", "/api/v1/outbox", pipeline, list_grabs<GrabState::queued>);
  routes.add("POST", "/api/v1/outbox/retry", pipeline, change_grabs<&delivery::Outbox::retry_all>);
  routes.add("POST", "/api/v1/outbox/cancel", pipeline, change_grabs<&delivery::Outbox::cancel_all>);
  routes.add("POST", "/api/v1/outbox/:id/retry", pipeline, retry_grab);
  routes.add("DELETE", "/api/v1/outbox/:id", pipeline, cancel_grab);
  routes.add("GET", "/api/v1/clients", pipeline, list_clients);
  routes.add("POST", "/api/v1/clients/:name/test", pipeline, test_client);
}

}  // namespace weir::api::v1
