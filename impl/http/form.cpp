#include "http/form.hpp"

#include <algorithm>
#include <boost/beast/http/rfc7230.hpp>

#include "base/url.hpp"

namespace weir::http {
namespace {

// Each costs far more memory than the one or two bytes that it takes to send.
constexpr std::ptrdiff_t most_parameters = 10'000;
constexpr std::size_t most_part_header_bytes = 8 << 10;
constexpr std::size_t longest_boundary = 200;  // RFC 2046 allows 70

tl::unexpected<Error> too_many_parameters() {
  return fail(Errc::invalid, "the form has more than {} parameters", most_parameters);
}

// A parameter of a header such as `form-data; name="urls"`.
std::optional<std::string> header_parameter(std::string_view header, std::string_view name) {
  for (const auto& [key, value] :
       boost::beast::http::param_list(header.substr(std::min(header.find(';'), header.size())))) {
    if (iequals(key, name)) return std::string(value);
  }
  return std::nullopt;
}

Result<> read_part(std::string_view part, Form& form) {
  const auto blank_line = part.find("\r\n\r\n");
  if (blank_line == std::string_view::npos) return fail(Errc::invalid, "a part of the multipart body has no headers");
  if (blank_line > most_part_header_bytes) {
    return fail(Errc::invalid, "a part of the multipart body has over 8 KiB of headers");
  }
  const auto contents = part.substr(blank_line + 4);
  for (const auto line : split(part.substr(0, blank_line), '\n')) {
    if (!istarts_with(line, "Content-Disposition:")) continue;
    if (const auto file_name = header_parameter(trim(line), "filename")) {
      form.files.emplace_back(*file_name, contents);
    } else {
      form.fields.emplace_back(header_parameter(trim(line), "name").value_or(""), contents);
    }
    break;
  }
  return {};
}

// RFC 7578.
Result<> read_multipart(std::string_view body, const std::string& boundary, Form& form) {
  if (boundary.size() > longest_boundary) {
    return fail(Errc::invalid, "the multipart boundary is longer than {} bytes", longest_boundary);
  }
  const std::string delimiter = "\r\n--" + boundary;
  const auto first = body.find(delimiter.substr(2));
  if (boundary.empty() || first == std::string_view::npos) {
    return fail(Errc::invalid, "the multipart body lacks its boundary");
  }
  body.remove_prefix(first + delimiter.size() - 2);
  for (std::ptrdiff_t parts = 0; !body.starts_with("--"); ++parts) {
    if (parts == most_parameters) return too_many_parameters();
    const auto end = body.find(delimiter);
    if (end == std::string_view::npos) return fail(Errc::invalid, "the multipart body is cut short");
    TRY(read_part(body.substr(0, end), form));
    body.remove_prefix(end + delimiter.size());
  }
  return {};
}

}  // namespace

std::optional<std::string> Form::get(std::string_view name) const {
  for (const auto& [key, value] : fields) {
    if (key == name && !value.empty()) return value;
  }
  return std::nullopt;
}

Result<Form> read_form(const Request& request) {
  Form form{.fields = request.query};
  const auto type = request.header("Content-Type");
  if (istarts_with(type, "multipart/form-data") && !request.body.empty()) {
    TRY(read_multipart(request.body, header_parameter(type, "boundary").value_or(""), form));
  } else {
    if (std::ranges::count(request.body, '&') >= most_parameters) return too_many_parameters();
    for (auto& field : decode_query(request.body)) form.fields.push_back(std::move(field));
  }
  for (const auto& [name, value] : form.fields) {
    if (!is_utf8(value)) return fail(Errc::invalid, "the parameter {} is not UTF-8", one_line(truncate(name, 100)));
  }
  return form;
}

}  // namespace weir::http
