#pragma once

#include <functional>
#include <map>

#include "base/url.hpp"
#include "subscription/verdict.hpp"

namespace weir::subscription {

// Which addresses are release pages, and how to get from one to its download links.
class SiteRule {
 public:
  static Result<SiteRule> read(const nlohmann::json& document);

  const std::string& id() const;
  const std::string& group() const;
  bool has_host(const std::string& host) const;
  // The address, moved to the rule's first host if its own is a former one. Nothing if it is not a release page.
  std::optional<Url> claim(const Url& url) const;

  // Gets the text of a page. It is asked only for the rule's own hosts.
  using FetchPage = std::function<Result<std::string>(const Url& url)>;
  // The page's files, each with its mirrors.
  Result<std::vector<Strings>> run(const Url& page, const FetchPage& fetch) const;

  struct Parts;

 private:
  std::shared_ptr<const Parts> parts_;
};

// The release pages that a listing links to. With `by_release`, copies of one episode share their key.
std::vector<Candidate> read_listing(std::string_view html, const std::string& url, const std::vector<SiteRule>& rules,
                                    bool by_release);

// A page as UTF-8, in the charset that its Content-Type names.
std::string decode_page(std::string_view bytes, std::string_view content_type);

}  // namespace weir::subscription
