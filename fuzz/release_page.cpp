#include <cstdlib>

#include "base/json_reader.hpp"
#include "subscription/site_rule.hpp"

// The first line as a site rule, and the rest as its listing and as every page that it fetches.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir;
  using namespace weir::subscription;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string_view line = input.substr(0, input.find('\n'));
  const auto rule = parse_json(line, "the rule").and_then(SiteRule::read);
  if (!rule) return 0;
  const std::string html = decode_page(input.substr(line.size()), "text/html");
  const Url listing = parse_url("https://site.example/series").value();
  const auto pages = read_listing(html, listing.text, {*rule}, true);
  if (pages.size() > 200) std::abort();
  for (const Candidate& page : pages) {
    if (page.key.size() > 512 || !is_http_url(page.entry.download_url)) std::abort();
  }
  const auto files = rule->run(listing, [&](const Url& url) -> Result<std::string> {
    if (!url.is_http() || (url.host != listing.host && !rule->has_host(url.host))) std::abort();
    return html;
  });
  for (const Strings& mirrors : files.value_or(std::vector<Strings>())) {
    for (const std::string& link : mirrors) {
      if (!is_http_url(link) && !is_magnet(link)) std::abort();
    }
  }
  return 0;
}
