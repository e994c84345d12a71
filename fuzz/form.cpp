#include "http/form.hpp"
#include <algorithm>
#include "api/newznab/parameters.hpp"
#include "api/newznab/render.hpp"
#include "base/url.hpp"
#include "support/target.hpp"

namespace weir::fuzz {
namespace {

Result<http::Form> read_body(const std::string& content_type, const std::string& body) {
  return http::read_form({.headers = {{"Content-Type", content_type}}, .body = body});
}

void check_form(const std::string& type, const std::string& body) {
  const auto form = read_body(type, body);
  if (!form) require_readable(form.error());
  for (const auto& [name, value] : form ? form->fields : Fields()) require(is_utf8(value), "a form's values are UTF-8");
  const Fields fields{{"a" + type, body}, {"b", type}};
  require(decode_query(encode_query(fields)) == fields, "a query reads back as it was written");
  if (("\r\n" + body).find("\r\n--boundary") != std::string::npos) return;
  const auto upload =
      read_body("multipart/form-data; boundary=boundary",
                "--boundary\r\nContent-Disposition: form-data; filename=\"a\"\r\n\r\n" + body + "\r\n--boundary--");
  require(upload && upload->files == Fields{{"a", body}}, "a file arrives as it was sent");
}

void check_search(std::string_view text) {
  const auto query =
      api::newznab::read_query(api::newznab::normalize(decode_query(text)), Time(Seconds(1'800'000'000)));
  if (!query) return require_readable(query.error());
  require(query->selection.limit <= api::newznab::largest_page, "a search asks for one page at most");
  const feed::Caps able{.searches = gateway::standard_searches()}, plain{.searches = {{"search", {"q"}}}};
  for (const feed::Caps* caps : {&able, &plain}) {
    const auto sent = gateway::translate(*query, *caps, {2000, 5040});
    require(!sent || !sent->contains("apikey"), "a client's key is not passed on to an indexer");
  }
}

void check_address(std::string_view reference, std::string_view base) {
  const auto url = parse_url(reference, base);
  if (!url || !url->is_http()) return;
  require(std::ranges::none_of(url->text, [](unsigned char c) { return c <= ' '; }),
          "an address holds no space and no control character");
  require(is_utf8(url->host), "a host is UTF-8");
  // The host is what is checked, and the text is what is requested.
  const auto again = parse_url(url->text);
  require(!again || again->origin() == url->origin(), "an address never reads back with another origin");
  const std::string name = file_name_for(url->last_segment());
  require(is_utf8(name) && !name.starts_with('.') && name.find_first_of("/\\") == std::string::npos,
          "an address gives one visible file name");
}

}  // namespace

// Two parts: a Content-Type and a body, or an address and a link on its page. The second is a Newznab search too.
void check(std::string_view input) {
  const std::string first(take(input));
  check_form(first, std::string(input));
  check_search(input);
  check_address(first, {});
  check_address(input, first);
}

}  // namespace weir::fuzz
