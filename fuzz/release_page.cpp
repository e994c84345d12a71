#include "base/json_reader.hpp"
#include "subscription/site_rule.hpp"
#include "support/target.hpp"

namespace weir::fuzz {

// The first line as a site rule, and the rest as its listing and as every page that it fetches.
void check(std::string_view input) {
  const auto rule = parse_json(take(input), "the rule").and_then(subscription::SiteRule::read);
  if (!rule) return require_readable(rule.error());
  const std::string html = subscription::decode_page(input, "text/html");
  const Url listing = parse_url("https://site.example/series").value();
  const auto pages = subscription::read_listing(html, listing.text, {*rule}, true);
  require(pages.size() <= 200, "a listing gives 200 pages at most");
  for (const subscription::Candidate& page : pages) {
    require(page.key.size() <= 512 && is_http_url(page.entry.download_url), "a page has a short key and a web address");
    require(page.entry.title == one_line(page.entry.title), "a page's title is one line");
  }
  const auto files = rule->run(listing, [&](const Url& url) -> Result<std::string> {
    require(url.is_http() && (url.host == listing.host || rule->has_host(url.host)), "a rule keeps to its own hosts");
    return html;
  });
  if (!files) return require_readable(files.error());
  for (const Strings& mirrors : *files) {
    for (const std::string& link : mirrors) require(is_http_url(link) || is_magnet(link), "a link is a download");
  }
}

}  // namespace weir::fuzz
