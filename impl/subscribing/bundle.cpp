#include "subscribing/bundle.hpp"

#include "base/json_reader.hpp"
#include "base/secret.hpp"
#include "store/categories.hpp"

namespace weir::subscribing {
namespace {

using nlohmann::json;

constexpr auto bundle_format = "rdownloader-area-bundle";
constexpr std::size_t most_entries = 500;

void name_category(store::Sql& sql, json& holder, const subscription::Reference& reference) {
  holder.erase("category_id");
  holder["category_name"] =
      or_null(store::category_by_reference(sql, reference.text), [](const auto& category) { return category.name; });
}

// An id means nothing here, and an unknown name becomes none.
void find_named_category(store::Sql& sql, json& holder) {
  if (!holder.is_object()) return;
  const json name = holder.value("category_name", json());
  holder["category_id"] = or_null(store::find_category(sql, name.is_string() ? name.get<std::string>() : ""),
                                  [](const auto& category) { return category.id; });
}

json bundle_entry(store::Sql& sql, const StoredSubscription& stored) {
  const auto& document = stored.document;
  json entry = subscription::write_subscription(document);
  for (const char* field : {"schedule", "script_arguments"}) entry.erase(field);
  name_category(sql, entry, document.category);
  for (std::size_t at = 0; at < document.category_map.size(); ++at) {
    name_category(sql, entry["category_map"][at], document.category_map[at].category);
  }
  // The path of a repository is its name, however much that looks like a key.
  const auto address = document.url.substr(0, document.url.find('#'));
  entry["url"] = redact_url(address, "REMOVED", document.kind != "git_release");
  entry["api_key_required"] = !stored.secret.empty() || entry["url"] != address;
  return entry;
}

Result<StoredSubscription> import_entry(Pipeline& pipeline, delivery::Journal& journal, json entry,
                                        std::set<std::string>& taken_names) {
  find_named_category(journal.sql, entry);
  if (entry.contains("category_map")) {
    for (json& mapping : entry["category_map"]) find_named_category(journal.sql, mapping);
  }
  Draft draft{TRY(subscription::read_subscription(entry))};
  if (TRY(sources::find_kind(draft.document.kind))->runs_programs) {
    return fail(Errc::invalid, "a script is never imported");
  }
  if (taken_names.contains(draft.document.name)) return fail(Errc::conflict, "the name is taken");
  if (entry.value("api_key_required", json()) == true) draft.document.enabled = false;
  auto stored = store_draft(pipeline, journal, {}, draft);
  if (stored) taken_names.insert(draft.document.name);
  return stored;
}

}  // namespace

json export_bundle(store::Sql& sql, Time now) {
  json entries = json::array();
  for (const auto& stored : store::all_subscriptions(sql)) {
    if (!sources::find_kind(stored.document.kind).value()->runs_programs) entries.push_back(bundle_entry(sql, stored));
  }
  return {{"format", bundle_format},
          {"version", 1},
          {"exported_at", format_rfc3339(now)},
          {"app_version", WEIR_VERSION},
          {"subscriptions", entries}};
}

Result<Imported> import_bundle(Pipeline& pipeline, const json& bundle) {
  std::string format;
  int version = 0;
  std::optional<std::vector<json>> entries;
  TRY(JsonReader(bundle).require("format", format).require("version", version).read("subscriptions", entries).status());
  if (format != bundle_format) {
    return fail_as("backup.format_unsupported", Errc::invalid, "the format is not {}", bundle_format);
  }
  if (version != 1) {
    return fail_as("backup.version_unsupported", Errc::invalid, "the version is {}, and only 1 can be read", version);
  }
  if (!entries) return fail_as("backup.area_missing", Errc::invalid, "the file holds no subscriptions");
  if (entries->size() > most_entries) {
    return fail_as("request.bulk_range", Errc::invalid, "one import takes {} subscriptions at most", most_entries);
  }

  Imported imported;
  std::vector<store::Id> created;
  TRY(pipeline.outbox.transact([&](delivery::Journal& journal) {
    std::set<std::string> names;
    for (const auto& stored : store::all_subscriptions(journal.sql)) names.insert(stored.document.name);
    for (const json& entry : *entries) {
      std::string name;
      JsonReader(entry).read("name", name);
      const auto stored = import_entry(pipeline, journal, entry, names);
      stored ? created.push_back(stored->source.id) : void(imported.skipped.emplace_back(name, stored.error().message));
    }
  }));
  for (const store::Id id : created) pipeline.scheduler.source_changed(id);
  imported.created = static_cast<int>(created.size());
  return imported;
}

}  // namespace weir::subscribing
