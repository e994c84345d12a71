#include "http/form.hpp"

#include <cstdint>
#include <cstdlib>

#include "base/url.hpp"

// A Content-Type on the first line, then a body.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir;
  const std::string input(reinterpret_cast<const char*>(data), size);
  const std::string type = input.substr(0, input.find('\n')), body = input.substr(input.find('\n') + 1);
  const auto read = [](const std::string& content_type, const std::string& content) {
    return http::read_form({.headers = {{"Content-Type", content_type}}, .body = content});
  };

  const auto form = read(type, body);
  if (!form && !is_utf8(form.error().message)) std::abort();
  for (const auto& [name, value] : form ? form->fields : Fields()) {
    if (!is_utf8(value)) std::abort();
  }
  const Fields fields{{"a" + type, body}, {"b", type}};
  if (decode_query(encode_query(fields)) != fields) std::abort();
  if (("\r\n" + body).find("\r\n--boundary") != std::string::npos) return 0;
  const auto upload =
      read("multipart/form-data; boundary=boundary",
           "--boundary\r\nContent-Disposition: form-data; filename=\"a\"\r\n\r\n" + body + "\r\n--boundary--");
  if (!upload || upload->files != Fields{{"a", body}}) std::abort();
  return 0;
}
