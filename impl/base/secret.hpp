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
// Any text, with every registered secret hidden and nothing else changed.
std::string hide_secrets(std::string_view text);
// An address that may be shown: it has `mark` for its credentials and for each parameter whose name says that it is a
// secret. With `by_shape`, also for each parameter and path segment that only looks like a key.
std::string redact_url(std::string_view url, std::string_view mark, bool by_shape);
// Any text, with every address in it masked and every registered secret hidden.
std::string mask(std::string_view text);

}  // namespace weir
