#pragma once

#include "mocks/text.hpp"

namespace mocks {

std::string url_encode(const std::string& text);
std::string url_decode(const std::string& text);
std::string encode_form(const Fields& fields);
Fields decode_form(std::string_view text);
std::string xml_escape(std::string_view text);
std::string gzip(std::string_view bytes);
std::string sha1(std::string_view bytes);
std::string sha256(std::string_view bytes);
std::string hex(std::string_view bytes);
std::string base64(std::string_view bytes);
std::string unbase64(std::string_view text);

}  // namespace mocks
