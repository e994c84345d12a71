#include "mocks/base64.hpp"

#include <boost/beast/core/detail/base64.hpp>

namespace mocks {

std::string base64(std::string_view bytes) {
  std::string text(bytes.size() / 3 * 4 + 4, '\0');
  text.resize(boost::beast::detail::base64::encode(text.data(), bytes.data(), bytes.size()));
  return text;
}

std::string unbase64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  bytes.resize(boost::beast::detail::base64::decode(bytes.data(), text.data(), text.size()).first);
  return bytes;
}

}  // namespace mocks
