#pragma once

#include <string>
#include <string_view>

namespace weir {

// From now on mask() and mask_url() hide this value, plain or percent-encoded, for the life of the process.
// Values of under 6 bytes are left alone: hiding them would garble ordinary words.
void register_secret(std::string_view value);
// Registers the password of an address, and each parameter and path segment of it that looks like a key.
void register_url_secrets(std::string_view url);

// An address without its credentials, query and key-like path segments. A magnet keeps its xt only.
std::string mask_url(std::string_view url);
// Any text, with every address in it masked and every registered secret hidden.
std::string mask(std::string_view text);

}  // namespace weir
