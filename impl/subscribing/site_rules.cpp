#include "subscribing/site_rules.hpp"

#include <nlohmann/json.hpp>

#include "sources/release_page.hpp"
#include "subscribing/subscriptions.hpp"

namespace weir::subscribing {

Result<store::StoredSiteRule> known_site_rule(store::Sql& sql, const std::string& id) {
  if (auto rule = store::find_site_rule(sql, id)) return *rule;
  return fail_as("site_rules.not_found", Errc::not_found, "no site rule {}", id);
}

Result<std::string> save_site_rule(Pipeline& pipeline, const std::string& id, const nlohmann::json& document,
                                   bool enabled) {
  const auto rule = TRY(subscription::SiteRule::read(document));
  if (!id.empty() && rule.id() != id) {
    return fail_as("site_rules.id_mismatch", Errc::invalid, "the rule's id is {}, not {}", rule.id(), id);
  }
  return pipeline.context.db.write([&](store::Sql& sql) -> Result<std::string> {
    if (id.empty() && store::find_site_rule(sql, rule.id())) {
      return fail_as("site_rules.duplicate_id", Errc::conflict, "a site rule {} already exists", rule.id());
    }
    if (!id.empty()) TRY(known_site_rule(sql, id));
    store::save_site_rule(sql, {rule.id(), document.dump(), enabled});
    // The site's listings may now show pages that are new only to Weir.
    for (auto& stored : store::all_subscriptions(sql)) {
      if (!enabled || stored.document.kind != "site_rule" || !rule.has_host(delivery::host_of(stored.document.url))) {
        continue;
      }
      look_afresh(stored);
      store::save_subscription(sql, stored);
    }
    return rule.id();
  });
}

Result<> remove_site_rule(Pipeline& pipeline, const std::string& id) {
  return pipeline.context.db.write([&](store::Sql& sql) {
    return known_site_rule(sql, id).map([&](const auto&) { store::remove_site_rule(sql, id); });
  });
}

Result<std::vector<Strings>> try_site_rule(Pipeline& pipeline, const nlohmann::json& document, const std::string& url,
                                           bool may_reach_local) {
  const auto rule = TRY(subscription::SiteRule::read(document));
  const auto page = rule.claim(parse_url(url).value_or(Url{}));
  if (!page) return fail_as("site_rules.not_claimed", Errc::invalid, "the rule does not recognise this address");
  return TRY(sources::links_on_page(pipeline.egress, Engine::race, rule, *page,
                                    may_reach_local ? net::Reach::configured : net::Reach::public_only))
      .files;
}

}  // namespace weir::subscribing
