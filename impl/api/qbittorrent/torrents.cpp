#include "api/qbittorrent/dialect.hpp"
#include "polling/articles.hpp"
#include "polling/categories.hpp"
#include "runtime/log.hpp"

namespace weir::api::qbittorrent {
namespace {

Reply add_torrents(Pipeline& pipeline, const http::Form& form) {
  const AddOptions options{.category = form.get("category").value_or(""),
                           .save_path = form.get("savepath").value_or(""),
                           .tags = split_list(form.get("tags").value_or(""), ",\n"),
                           .paused = form.get("stopped") ? flag(form, "stopped") : flag(form, "paused")};
  const Strings links = split_list(form.get("urls").value_or(""), "\n");
  if (links.empty() && form.files.empty()) return fail(Errc::invalid, "Bad request");
  bool any_added = false;
  for (const auto& link : links) any_added |= polling::download_link(pipeline, link, options).has_value();
  for (const auto& [name, bytes] : form.files) {
    const auto added = polling::download_file(pipeline, bytes, options);
    if (!added) log::warning("torrents/add: {}: {}", name, added.error().message);
    any_added |= added.has_value();
  }
  return any_added ? text_response("Ok.") : text_response("Fails.", 400);
}

// Weir does not follow a download once a client has it, so each shows as it was handed over.
Json torrent_json(Pipeline& pipeline, const store::Grab& grab) {
  const auto* destination = pipeline.outbox.destinations().find(grab.client);
  const Path root = destination != nullptr ? destination->root : Path();
  const std::string save_path = grab.client_path.empty() ? root : root / grab.client_path;
  Json torrent{{"hash", grab.info_hash},
               {"name", grab.title},
               {"category", grab.options.category},
               {"tags", join(grab.options.tags, ", ")},
               {"save_path", save_path},
               {"state", grab.options.paused == true ? "pausedDL" : "queuedDL"},
               {"size", grab.size},
               {"total_size", grab.size},
               {"progress", 0},
               {"added_on", unix_seconds(grab.changed_at)}};
  // Client libraries compute with these, and fail where one is missing.
  for (const char* unknown : {"completion_on", "dlspeed", "downloaded", "eta", "num_complete", "num_incomplete",
                              "num_leechs", "num_seeds", "priority", "ratio", "uploaded", "upspeed"}) {
    torrent[unknown] = 0;
  }
  return torrent;
}

Reply list_torrents(Pipeline& pipeline, const http::Form& form) {
  const Strings listed = split_list(lower(form.get("hashes").value_or("all")), "|");
  const std::set<std::string> hashes(listed.begin(), listed.end());
  const auto category = find_field(form.fields, "category");  // empty means those with none
  const auto tag = find_field(form.fields, "tag");
  auto grabs = TRY(pipeline.context.db.read(store::delivered_torrents));
  std::erase_if(grabs, [&](const store::Grab& grab) {
    const Strings& tags = grab.options.tags;
    return !(hashes.contains("all") || hashes.contains(grab.info_hash)) ||
           (category && grab.options.category != *category) ||
           (tag && (tag->empty() ? !tags.empty() : std::ranges::count(tags, *tag) == 0));
  });
  return json_response(json_list(grabs, [&](const store::Grab& grab) { return torrent_json(pipeline, grab); }));
}

Reply list_categories(Pipeline& pipeline, const http::Form& /*form*/) {
  Json categories = Json::object();
  for (const auto& category : TRY(pipeline.context.db.read(store::all_categories))) {
    categories[category.name] = {{"name", category.name}, {"savePath", category.save_path}};
  }
  return json_response(categories);
}

Reply create_category(Pipeline& pipeline, const http::Form& form) {
  return done(polling::add_category(pipeline, {form.get("category"), form.get("savePath"), Engine::hoard}));
}

Reply edit_category(Pipeline& pipeline, const http::Form& form) {
  const auto edited = polling::edit_category(pipeline, TRY(required(form, "category")),
                                             {.save_path = form.get("savePath").value_or("")});
  return !edited && edited.error().code == Errc::not_found ? create_category(pipeline, form) : done(edited);
}

Reply remove_categories(Pipeline& pipeline, const http::Form& form) {
  for (const auto& line : split_list(TRY(required(form, "categories")), "\n")) {
    auto removed = polling::remove_category(pipeline, line);
    if (!removed && removed.error().code == Errc::not_found) {  // then the line is a list
      for (const auto& name : split_list(line, ",")) removed = polling::remove_category(pipeline, name);
    }
    if (!removed && removed.error().code != Errc::not_found) return done(removed);
  }
  return text_response("");
}

}  // namespace

std::vector<Action> torrent_actions() {
  return {{"POST", "torrents/add", add_torrents},           {"*", "torrents/info", list_torrents},
          {"*", "torrents/categories", list_categories},    {"POST", "torrents/createCategory", create_category},
          {"POST", "torrents/editCategory", edit_category}, {"POST", "torrents/removeCategories", remove_categories}};
}

}  // namespace weir::api::qbittorrent
