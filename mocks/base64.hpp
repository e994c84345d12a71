#pragma once

#include <string>
#include <string_view>

namespace mocks {

std::string base64(std::string_view bytes);
std::string unbase64(std::string_view text);

}  // namespace mocks
