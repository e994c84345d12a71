#include "payload/nzb_password.hpp"

#include <pugixml.hpp>
#include <sstream>

#include "feed/feed.hpp"

namespace weir::payload {

std::string with_password(const std::string& nzb, const std::string& password) {
  pugi::xml_document document;
  const auto utf8 = feed::decode_xml(nzb);  // what is written is UTF-8, whatever this declares
  if (!utf8 || !document.load_buffer(utf8->data(), utf8->size(), pugi::parse_default, pugi::encoding_utf8)) return nzb;
  auto root = document.document_element();
  auto meta = (root.child("head") ? root.child("head") : root.prepend_child("head")).prepend_child("meta");
  meta.append_attribute("type") = "password";
  meta.text() = password.c_str();
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

}  // namespace weir::payload
