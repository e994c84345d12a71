#pragma once

#include <string>

namespace weir::payload {

// The NZB with <meta type="password"> first in its head, where Usenet clients look for it.
std::string with_password(const std::string& nzb, const std::string& password);

}  // namespace weir::payload
