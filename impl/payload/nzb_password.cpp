#include "payload/nzb_password.hpp"

#include <pugixml.hpp>
#include <sstream>

namespace weir::payload {

std::string with_password(const std::string& nzb, const std::string& password) {
  pugi::xml_document document;
  if (!document.load_buffer(nzb.data(), nzb.size())) return nzb;
  auto root = document.document_element();
  auto meta = (root.child("head") ? root.child("head") : root.prepend_child("head")).prepend_child("meta");
  meta.append_attribute("type") = "password";
  meta.text() = password.c_str();
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

}  // namespace weir::payload
