#include "polling/feeds.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "base/secret.hpp"
#include "base/url.hpp"
#include "store/rules.hpp"

namespace weir::polling {
namespace {

constexpr std::size_t longest_path = 1024;
constexpr std::size_t longest_url = 8192;

Result<std::string> clean_path(std::string_view path) {
  if (path.size() > longest_path) return fail(Errc::invalid, "the path is longer than {} bytes", longest_path);
  Strings segments;
  for (const auto segment : split(path, '\\')) {
    if (trim(segment).empty()) return fail(Errc::invalid, "the path \"{}\" has a blank segment", path);
    segments.emplace_back(trim(segment));
  }
  return join(segments, "\\");
}

// Makes the folders above a path, which must itself be free.
Result<> make_room(store::Sql& sql, const std::string& path) {
  if (store::is_folder(sql, path) || store::source_at(sql, path)) {
    return fail(Errc::conflict, "an item already exists at \"{}\"", path);
  }
  for (auto end = path.find('\\'); end != std::string::npos; end = path.find('\\', end + 1)) {
    const std::string parent = path.substr(0, end);
    if (store::source_at(sql, parent)) return fail(Errc::conflict, "\"{}\" is a feed, not a folder", parent);
    store::add_folder(sql, parent);
  }
  return {};
}

std::string name_for(const Url& url) {
  const bool has_own_port = url.port != (url.scheme == "https" ? 443 : 80);
  return has_own_port ? url.origin().substr(url.scheme.size() + 3) : url.host;
}

void follow_url_in_rules(store::Sql& sql, const std::string& from, const std::string& to) {
  for (auto& stored : store::all_rules(sql)) {
    Strings& feeds = stored.rule.feeds;
    if (std::ranges::count(feeds, from) == 0) continue;
    std::erase(feeds, to);
    std::ranges::replace(feeds, from, to);
    store::save_rule(sql, stored);
  }
}

Result<> set_url(store::Sql& sql, store::Source& source, const std::string& url) {
  if (url.size() > longest_url) return fail(Errc::invalid, "the URL is longer than {} bytes", longest_url);
  if (!is_http_url(url) || url != one_line(url)) {
    return fail(Errc::invalid, "the URL of a feed must be an http:// or https:// address");
  }
  if (url == source.url) return {};
  if (const auto other = store::source_with_url(sql, url)) {
    return fail(Errc::conflict, "the feed \"{}\" has this URL already", other->path);
  }
  register_url_secrets(url);
  if (source.id == 0) {
    source.scope = store::scope_of_url(sql, url).value_or(random_bytes(16));
  } else {
    follow_url_in_rules(sql, source.url, url);
  }
  // Whatever the new address lists first is a backlog too.
  source = {.id = source.id,
            .uid = source.uid,
            .path = source.path,
            .url = url,
            .scope = source.scope,
            .interval = source.interval,
            .title = source.title,
            .is_local = source.is_local,
            .needs_judging = source.id != 0};
  store::remember_scope(sql, source);
  return {};
}

Result<store::Source> apply_edit(store::Sql& sql, store::Source source, const FeedEdit& edit,
                                 const config::RssSettings& rss) {
  if (edit.url) TRY(set_url(sql, source, std::string(trim(*edit.url))));
  if (edit.path || source.path.empty()) {
    const bool is_named = edit.path && !trim(*edit.path).empty();
    const auto path = is_named || source.id != 0 ? TRY(clean_path(*edit.path))
                                                 : free_path(sql, name_for(parse_url(source.url).value()));
    if (path != source.path) TRY(make_room(sql, path));
    source.path = path;
  }
  if (edit.interval) source.interval = std::clamp(*edit.interval, config::shortest_refresh, config::longest_refresh);
  if (source.interval == 0s) source.interval = rss.refresh;
  store::save_source(sql, source);
  return source;
}

void remove_sources(delivery::Journal& journal, const std::vector<store::Source>& sources) {
  for (const auto& source : sources) {
    journal.hold_all(store::grabs_of_source(journal.sql, source.id, store::GrabState::queued), store::Hold::orphaned,
                     "its feed was deleted");
    store::remove_source(journal.sql, source.id);
  }
}

}  // namespace

std::string free_path(store::Sql& sql, const std::string& wanted) {
  std::string path = wanted;
  for (int copy = 2; store::is_folder(sql, path) || store::source_at(sql, path); ++copy) {
    path = fmt::format("{} ({})", wanted, copy);
  }
  return path;
}

Result<store::Source> find_feed(store::Sql& sql, const FeedRef& feed) {
  if (const auto* id = std::get_if<store::Id>(&feed)) {
    if (auto source = store::find_source(sql, *id); source && !source->is_subscription) return *source;
    return fail(Errc::not_found, "no feed {}", *id);
  }
  const auto path = TRY(clean_path(std::get<std::string>(feed)));
  if (auto source = store::source_at(sql, path)) return *source;
  return fail(Errc::not_found, "no feed at \"{}\"", path);
}

Result<std::vector<store::Source>> feeds_at(store::Sql& sql, const std::string& path) {
  if (path.empty()) return store::all_sources(sql);
  const auto clean = TRY(clean_path(path));
  auto sources = store::sources_within(sql, clean);
  if (sources.empty() && !store::is_folder(sql, clean)) return fail(Errc::not_found, "no item at \"{}\"", clean);
  return sources;
}

Result<store::Source> insert_feed(store::Sql& sql, FeedEdit feed, const config::RssSettings& rss) {
  feed.url = feed.url.value_or("");
  return apply_edit(sql, {.uid = '{' + random_uuid() + '}'}, feed, rss);
}

Result<> insert_folder(store::Sql& sql, const std::string& path) {
  const auto clean = TRY(clean_path(path));
  return make_room(sql, clean).map([&] { store::add_folder(sql, clean); });
}

Result<store::Source> add_feed(Pipeline& pipeline, const FeedEdit& feed) {
  const auto source = TRY(pipeline.context.db.write(
      [&](store::Sql& sql) { return insert_feed(sql, feed, pipeline.context.settings.rss); }));
  pipeline.scheduler.source_changed(source.id);
  return source;
}

Result<store::Source> edit_feed(Pipeline& pipeline, const FeedRef& feed, const FeedEdit& edit) {
  const auto source = TRY(pipeline.context.db.write([&](store::Sql& sql) -> Result<store::Source> {
    return apply_edit(sql, TRY(find_feed(sql, feed)), edit, pipeline.context.settings.rss);
  }));
  pipeline.scheduler.source_changed(source.id);
  return source;
}

Result<> add_folder(Pipeline& pipeline, const std::string& path) {
  return pipeline.context.db.write([&](store::Sql& sql) { return insert_folder(sql, path); });
}

Result<> move_item(Pipeline& pipeline, const std::string& from, const std::string& to) {
  const auto old_path = TRY(clean_path(from));
  const auto new_path = TRY(clean_path(to));
  return pipeline.context.db.write([&](store::Sql& sql) -> Result<> {
    auto sources = TRY(feeds_at(sql, old_path));
    if (new_path == old_path) return {};
    if (new_path.starts_with(old_path + '\\')) return fail(Errc::conflict, "\"{}\" cannot move into itself", old_path);
    TRY(make_room(sql, new_path));
    const auto moved = [&](const std::string& path) { return clean_path(new_path + path.substr(old_path.size())); };
    for (const auto& folder : store::remove_folders(sql, old_path)) store::add_folder(sql, TRY(moved(folder)));
    for (auto& source : sources) {
      source.path = TRY(moved(source.path));
      store::save_source(sql, source);
    }
    return {};
  });
}

Result<> remove_item(Pipeline& pipeline, const std::string& path) {
  const auto clean = TRY(clean_path(path));
  const auto removed = TRY(pipeline.outbox.transact([&](delivery::Journal& journal) {
    return feeds_at(journal.sql, clean).map([&](auto sources) {
      remove_sources(journal, sources);
      store::remove_folders(journal.sql, clean);
      return sources;
    });
  }));
  for (const auto& source : removed) pipeline.scheduler.source_changed(source.id);
  return {};
}

Result<store::Source> remove_feed(Pipeline& pipeline, store::Id id) {
  const auto removed = TRY(pipeline.outbox.transact([&](delivery::Journal& journal) {
    return find_feed(journal.sql, id).map([&](auto source) {
      remove_sources(journal, {source});
      return source;
    });
  }));
  pipeline.scheduler.source_changed(id);
  return removed;
}

Result<> check_enabled(const Pipeline& pipeline) {
  if (pipeline.context.settings.rss.enabled) return {};
  return fail(Errc::conflict, "RSS is disabled by [rss] enabled = false, so nothing is fetched");
}

Result<std::size_t> refresh_in_background(Pipeline& pipeline, const std::string& path) {
  const auto sources = TRY(pipeline.context.db.read([&](store::Sql& sql) { return feeds_at(sql, path); }));
  TRY(check_enabled(pipeline));
  pipeline.scheduler.refresh(sources);
  return sources.size();
}

Result<> refresh_now(Pipeline& pipeline, store::Id id) {
  const auto source = TRY(pipeline.context.db.read([&](store::Sql& sql) { return find_feed(sql, id); }));
  TRY(check_enabled(pipeline));
  TRY(pipeline.context.db.check_writable());
  if (pipeline.scheduler.refresh_and_wait(source)) pipeline.outbox.await_attempts(id);
  return {};
}

}  // namespace weir::polling
