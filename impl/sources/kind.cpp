#include "sources/kind.hpp"

#include "base/secret.hpp"
#include "base/url.hpp"
#include "store/hits.hpp"

namespace weir::sources {

extern const Kind feed_kind, indexer_kind, release_page_kind, repository_kind, script_kind, media_kind;

Result<const Kind*> find_kind(std::string_view name) {
  Strings names;
  for (const Kind* kind :
       {&feed_kind, &indexer_kind, &release_page_kind, &repository_kind, &script_kind, &media_kind}) {
    if (kind->name == name) return kind;
    names.emplace_back(kind->name);
  }
  return fail_as(name == "gallery" ? "subscription.kind_unsupported" : "request.body_invalid", Errc::invalid,
                 "the kind \"{}\" is not supported; these are: {}", name, join(names, ", "));
}

Result<delivery::Retrieved> retrieve(delivery::Retrieval& retrieval) {
  return TRY(find_kind(retrieval.recipe.kind))->retrieve(retrieval);
}

Result<> check_web_address(const std::string& url, std::string_view area) {
  const auto scheme = url.substr(0, url.find(':'));
  if (is_http_url(url) && url.size() <= 2000 && url == one_line(url)) return {};
  if (scheme != url && !istarts_with(scheme, "http") && scheme.find_first_of(" /.") == std::string::npos) {
    return fail_as(fmt::format("{}.url_scheme", area), Errc::invalid,
                   "the address must start with http:// or https://");
  }
  return fail_as(fmt::format("{}.url_invalid", area), Errc::invalid,
                 "the address must be a whole http or https address of 2000 bytes at most");
}

Result<bool> Poll::knows(const std::string& key) const {
  return context.db.read([&](store::Sql& sql) { return store::find_seen(sql, source.id, key).has_value(); });
}

net::Request Poll::conditional_request(std::string url) const {
  return {.url = std::move(url), .headers = delivery::validators_of(source), .max_bytes = 16 << 20};
}

Result<bool> Poll::has_changed(const net::Request& request, const net::Response& response) {
  const bool is_same = response.status == 304 && !delivery::validators_of(source).empty();
  if (!response.ok() && !is_same) return fail(egress.refusal(request.url, response));
  source.is_local = response.from_local;
  if (is_same) return false;
  source.etag = response.header("ETag");
  source.last_modified = response.header("Last-Modified");
  return true;
}

}  // namespace weir::sources
