#include "api/rss/routes.hpp"

#include "api/rss/shapes.hpp"
#include "polling/categories.hpp"
#include "polling/feeds.hpp"

namespace weir::api::rss {
namespace {

using http::Request;
using polling::Pipeline;
using store::Sql;

// Answers with what the job reads.
template <class Job>
Reply show(Pipeline& pipeline, Job job, int status = 200) {
  return json_response(TRY(pipeline.context.db.read(job)), status);
}

Json feeds_json(Pipeline& pipeline, Sql& sql) {
  const auto loading = pipeline.scheduler.loading();
  return json_list(store::all_sources(sql),
                   [&](const auto& feed) { return feed_json(pipeline, sql, feed, loading.contains(feed.id)); });
}

Reply show_feed(Pipeline& pipeline, store::Id id, int status = 200) {
  const bool loading = pipeline.scheduler.loading().contains(id);
  const auto job = [&](Sql& sql) -> Result<Json> {
    return feed_json(pipeline, sql, TRY(polling::find_feed(sql, id)), loading);
  };
  return show(pipeline, job, status);
}

Reply get_overview(Pipeline& pipeline, const Request& /*request*/) {
  const auto& settings = pipeline.context.settings.rss;
  return show(pipeline, [&](Sql& sql) {
    Json overview{{"feeds", feeds_json(pipeline, sql)},
                  {"enabled", settings.enabled},
                  {"max_articles", settings.max_articles},
                  {"default_refresh_secs", settings.refresh.count()},
                  {"min_refresh_secs", config::shortest_refresh.count()},
                  {"folders", store::all_folders(sql)},
                  {"rules", json_list(polling::list_rules(sql), rule_json)}};
    return overview;
  });
}

Reply get_feeds(Pipeline& pipeline, const Request& /*request*/) {
  return show(pipeline, [&](Sql& sql) { return feeds_json(pipeline, sql); });
}

Result<polling::FeedEdit> feed_edit_of(const Request& request) {
  const Json body = TRY(json_body(request));
  polling::FeedEdit edit;
  Json seconds;
  JsonReader reader(body);
  reader.read(body.contains("path") ? "path" : "name", edit.path).read("url", edit.url).read("refresh_secs", seconds);
  if (!seconds.is_null() && !seconds.is_number()) reader.refuse("refresh_secs must be a number");
  TRY(reader.status());
  if (seconds.is_number()) edit.interval = Seconds(std::llround(std::clamp(seconds.get<double>(), 0.0, 1e12)));
  return edit;
}

Reply post_feed(Pipeline& pipeline, const Request& request) {
  return show_feed(pipeline, TRY(polling::add_feed(pipeline, TRY(feed_edit_of(request)))).id, 201);
}

Reply patch_feed(Pipeline& pipeline, const Request& request) {
  const auto id = TRY(id_of(request, "feed"));
  return show_feed(pipeline, TRY(polling::edit_feed(pipeline, id, TRY(feed_edit_of(request)))).id);
}

Reply delete_feed(Pipeline& pipeline, const Request& request) {
  const auto removed = TRY(polling::remove_feed(pipeline, TRY(id_of(request, "feed"))));
  return json_response({{"removed", removed.path}});
}

Reply refresh_feed(Pipeline& pipeline, const Request& request) {
  const auto id = TRY(id_of(request, "feed"));
  TRY(polling::refresh_now(pipeline, id));
  return show_feed(pipeline, id);
}

Reply refresh_all(Pipeline& pipeline, const Request& /*request*/) {
  const auto count = TRY(polling::refresh_in_background(pipeline, ""));
  return json_response({{"refreshing", count}}, 202);
}

bool wants_unread(const Request& request) {
  return request.parameter("unread") == "1" || request.parameter("unread") == "true";
}

Reply search_articles(Pipeline& pipeline, const Request& request) {
  polling::ArticleQuery query{.only_unread = wants_unread(request),
                              .in_title = std::string(request.parameter("q").value_or("")),
                              .named = std::string(request.parameter("named").value_or(""))};
  query.feeds = TRY(ids_parameter(request, "feeds"));
  query.limit = TRY(count_parameter(request, "limit", 1000));
  const auto found = TRY(pipeline.context.db.read([&](Sql& sql) { return polling::find_articles(sql, query); }));
  const auto with_feed = [&](const polling::Article& article) {
    Json json = article_json(article);
    json["id"] = polling::article_id(article.item.source_id, article.item.entry.guid);
    json["feed"] = found.feeds.at(article.item.source_id).path;
    json["feed_id"] = article.item.source_id;
    return json;
  };
  return json_response(page_json(static_cast<std::int64_t>(found.total), json_list(found.newest, with_feed)));
}

Reply get_articles(Pipeline& pipeline, const Request& request) {
  return show(pipeline, [&](Sql& sql) -> Result<Json> {
    const auto feed = TRY(polling::find_feed(sql, TRY(id_of(request, "feed"))));
    auto items = store::items_of(sql, feed.id);
    if (wants_unread(request)) std::erase_if(items, [](const store::Item& item) { return item.read; });
    return json_list(items, [&](const store::Item& item) { return article_json(polling::with_grab(sql, feed, item)); });
  });
}

Reply post_read(Pipeline& pipeline, const Request& request) {
  std::optional<std::string> guid;
  TRY(JsonReader(TRY(json_body(request))).read("guid", guid).status());
  const auto marked = TRY(pipeline.context.db.write([&](Sql& sql) -> Result<std::int64_t> {
    return polling::mark_read(sql, TRY(polling::find_feed(sql, TRY(id_of(request, "feed")))), guid);
  }));
  return json_response({{"marked", marked}});
}

Reply post_download(Pipeline& pipeline, const Request& request) {
  const Json body = TRY(json_body(request));
  std::string guid;
  AddOptions options;
  JsonReader reader(body);
  reader.read("guid", guid).read("category", options.category).read("save_path", options.save_path);
  TRY(reader.read("paused", options.paused).status());
  if (guid.empty()) return fail(Errc::invalid, "guid is required");
  const auto grab = polling::download_article(pipeline, TRY(id_of(request, "feed")), guid, options);
  if (!grab) return error_response(grab.error(), grab.error().code == Errc::not_found ? 400 : status_of(grab.error()));
  return json_response({{"info_hash", grab->info_hash}, {"already", grab->state == store::GrabState::already}});
}

Reply post_folder(Pipeline& pipeline, const Request& request) {
  std::string path;
  TRY(JsonReader(TRY(json_body(request))).read("path", path).status());
  TRY(polling::add_folder(pipeline, path));
  return show(pipeline, [](Sql& sql) { return Json{{"folders", store::all_folders(sql)}}; }, 201);
}

Reply get_rules(Pipeline& pipeline, const Request& /*request*/) {
  return show(pipeline, [](Sql& sql) { return json_list(polling::list_rules(sql), rule_json); });
}

Reply put_rule(Pipeline& pipeline, const Request& request) {
  return json_response(rule_json(TRY(polling::save_rule(pipeline, request.capture("name"), TRY(json_body(request))))));
}

Reply delete_rule(Pipeline& pipeline, const Request& request) {
  TRY(polling::remove_rule(pipeline, request.capture("name")));
  return json_response({{"removed", request.capture("name")}});
}

Reply rename_rule(Pipeline& pipeline, const Request& request) {
  const Json body = TRY(json_body(request));
  std::string wanted;
  TRY(JsonReader(body).read(body.contains("name") ? "name" : "new_name", wanted).status());
  const auto name = TRY(polling::rename_rule(pipeline, request.capture("name"), wanted));
  return json_response({{"name", name}});
}

Reply get_matching(Pipeline& pipeline, const Request& request) {
  return show(pipeline, [&](Sql& sql) -> Result<Json> {
    return polling::preview_rule(sql, TRY(polling::find_rule(sql, request.capture("name")))).map(matching_json);
  });
}

Reply post_preview(Pipeline& pipeline, const Request& request) {
  const auto draft = TRY(judge::read_rule(TRY(json_body(request))));
  return show(pipeline, [&](Sql& sql) { return polling::preview_rule(sql, draft).map(matching_json); });
}

Result<polling::CategoryEdit> category_edit_of(const Request& request) {
  const Json body = TRY(json_body(request));
  polling::CategoryEdit edit;
  std::string mode;
  TRY(JsonReader(body).read("name", edit.name).read("save_path", edit.save_path).read("mode", mode).status());
  for (const Engine engine : engines) {
    if (iequals(mode, name_of(engine))) edit.mode = engine;
  }
  if (!edit.mode && !mode.empty()) return fail(Errc::invalid, "mode must be race or hoard");
  return edit;
}

Reply get_categories(Pipeline& pipeline, const Request& /*request*/) {
  return show(pipeline, [](Sql& sql) { return json_list(store::all_categories(sql), category_json); });
}

Reply post_category(Pipeline& pipeline, const Request& request) {
  return json_response(category_json(TRY(polling::add_category(pipeline, TRY(category_edit_of(request))))), 201);
}

Reply put_category(Pipeline& pipeline, const Request& request) {
  const auto edited = TRY(polling::edit_category(pipeline, request.capture("name"), TRY(category_edit_of(request))));
  Json answer = category_json(edited.category);
  answer.update({{"relabelled", edited.relabelled}, {"followed", {{"rss_rules", edited.rules}}}});
  return json_response(answer);
}

Reply delete_category(Pipeline& pipeline, const Request& request) {
  const auto cleared = TRY(polling::remove_category(pipeline, request.capture("name")));
  return json_response({{"cleared", cleared}});
}

Reply get_activity(Pipeline& pipeline, const Request& /*request*/) {
  return show(pipeline,
              [](Sql& sql) { return Json{{"activity", json_list(store::latest_events(sql, 500), event_json)}}; });
}

}  // namespace

void add_routes(http::Router& router, http::Auth& auth, Pipeline& pipeline) {
  JsonRoutes routes(router, auth);
  routes.add("GET", "/api/rss", pipeline, get_overview);
  routes.add("GET", "/api/rss/feeds", pipeline, get_feeds);
  routes.add("POST", "/api/rss/feeds", pipeline, post_feed);
  routes.add("PATCH", "/api/rss/feeds/:id", pipeline, patch_feed);
  routes.add("DELETE", "/api/rss/feeds/:id", pipeline, delete_feed);
  routes.add("POST", "/api/rss/feeds/:id/refresh", pipeline, refresh_feed);
  routes.add("GET", "/api/rss/feeds/:id/articles", pipeline, get_articles);
  routes.add("POST", "/api/rss/feeds/:id/read", pipeline, post_read);
  routes.add("POST", "/api/rss/feeds/:id/download", pipeline, post_download);
  routes.add("GET", "/api/rss/articles", pipeline, search_articles);
  routes.add("POST", "/api/rss/refresh", pipeline, refresh_all);
  routes.add("POST", "/api/rss/folders", pipeline, post_folder);
  routes.add("GET", "/api/rss/rules", pipeline, get_rules);
  routes.add("PUT", "/api/rss/rules/:name", pipeline, put_rule);
  routes.add("DELETE", "/api/rss/rules/:name", pipeline, delete_rule);
  routes.add("POST", "/api/rss/rules/:name/rename", pipeline, rename_rule);
  routes.add("GET", "/api/rss/rules/:name/matching", pipeline, get_matching);
  routes.add("POST", "/api/rss/preview", pipeline, post_preview);
  routes.add("GET", "/api/categories", pipeline, get_categories);
  routes.add("POST", "/api/categories", pipeline, post_category);
  routes.add("PUT", "/api/categories/:name", pipeline, put_category);
  routes.add("DELETE", "/api/categories/:name", pipeline, delete_category);
  routes.add("GET", "/api/workflows/activity", pipeline, get_activity);
}

}  // namespace weir::api::rss
