#include "sources/release_page.hpp"

#include <nlohmann/json.hpp>

#include "store/definitions.hpp"

// A listing whose links to release pages a site rule recognises.
namespace weir::sources {
namespace {

using subscription::SiteRule;

Result<std::vector<SiteRule>> enabled_site_rules(store::Database& db) {
  std::vector<SiteRule> rules;
  for (const auto& stored : TRY(db.read(store::all_site_rules))) {
    if (stored.enabled) rules.push_back(TRY(SiteRule::read(nlohmann::json::parse(stored.document))));
  }
  return rules;
}

Result<Candidates> poll_listing(Poll& poll) {
  const auto request = poll.conditional_request(poll.subscription.url);
  const auto response = TRY(poll.egress.send(poll.engine, request));
  if (!TRY(poll.has_changed(request, response))) return {};
  poll.turn = poll.egress.turn_to_read(response);
  auto pages = subscription::read_listing(subscription::decode_page(response.body, response.header("Content-Type")),
                                          response.url, TRY(enabled_site_rules(poll.context.db)),
                                          !poll.subscription.every_release);
  if (pages.empty()) poll.warning = "No enabled site rule recognises a link on this page.";
  return pages;
}

Result<delivery::Retrieved> retrieve_links(delivery::Retrieval& retrieval) {
  const Url url = parse_url(retrieval.grab.link).value_or(Url{});
  for (const SiteRule& rule : TRY(enabled_site_rules(retrieval.context.db))) {
    if (const auto page = rule.claim(url)) {
      return TRY(links_on_page(retrieval.egress, retrieval.engine, rule, *page, retrieval.request_for("").reach));
    }
  }
  return fail(Errc::invalid, "no enabled site rule recognises this page any more");
}

}  // namespace

Result<delivery::Links> links_on_page(delivery::Egress& egress, Engine engine, const SiteRule& rule, const Url& page,
                                      net::Reach reach) {
  delivery::Links links{.from_local = reach != net::Reach::public_only};
  links.files = TRY(rule.run(page, [&](Url url) -> Result<std::string> {
    // Redirects are followed here, so that each is held to the rule's hosts.
    for (int redirects = 0; redirects <= 10; ++redirects) {
      const auto response =
          TRY(egress.send(engine, {.url = url.text, .reach = reach, .max_bytes = 4 << 20, .follow_redirects = false}));
      links.from_local &= response.from_local;
      if (response.ok()) return subscription::decode_page(response.body, response.header("Content-Type"));
      const auto next = parse_url(response.header("Location"), url.text);
      if (response.status / 100 != 3 || !next || !next->is_http()) return fail(egress.refusal(url.text, response));
      if (next->host != page.host && !rule.has_host(next->host)) {
        return fail(Errc::invalid, "the page redirects to {}, which is not a host of site rule {}", next->host,
                    rule.id());
      }
      url = *next;
    }
    return fail(Errc::failed, "the page redirects more than 10 times");
  }));
  return links;
}

extern const Kind release_page_kind{.name = "site_rule",
                                    .shortest_interval = 30min,
                                    .check = [](const delivery::Context&, subscription::Subscription& s,
                                                std::string&) { return check_web_address(s.url); },
                                    .poll = poll_listing,
                                    .retrieve = retrieve_links};

}  // namespace weir::sources
