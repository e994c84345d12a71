#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "imports/tree.hpp"

namespace weir::imports {
namespace {

std::string outline_attribute(pugi::xml_node outline, std::string_view name) {
  const auto found = outline.find_attribute([&](pugi::xml_attribute one) { return iequals(one.name(), name); });
  return std::string(trim(one_line(found.value())));
}

Result<> read_outlines(pugi::xml_node parent, const std::string& prefix, int depth, Tree& tree) {
  TRY(check_folder(prefix, depth));
  for (const pugi::xml_node outline : parent.children("outline")) {
    const std::string url = outline_attribute(outline, "xmlUrl");
    std::string name = outline_attribute(outline, "text");
    if (name.empty()) name = outline_attribute(outline, "title");
    name = replace_all(name, "\\", "/");
    if (istarts_with(name, "http://") || istarts_with(name, "https://")) name.clear();  // it may hold a passkey
    const bool is_folder = url.empty() && !name.empty() && outline.attribute("type").empty();
    if (!url.empty()) tree.feeds.push_back({.path = prefix + name, .url = url});
    const bool has_members = url.empty() && !name.empty() && !outline.child("outline").empty();
    if (is_folder || has_members) tree.folders.push_back(prefix + name);
    TRY(read_outlines(outline, has_members ? prefix + name + '\\' : prefix, depth + 1, tree));
  }
  return {};
}

}  // namespace

Result<Tree> read_opml(std::string_view bytes) {
  pugi::xml_document document;
  const std::string text = TRY(feed::decode_xml(bytes));
  const auto parsed = document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) return fail(Errc::invalid, "not OPML: {} at byte {}", parsed.description(), parsed.offset);
  const pugi::xml_node body = document.child("opml").child("body");
  if (body.empty()) return fail(Errc::invalid, "not OPML: there is no <opml> with a <body>");
  Tree tree;
  TRY(read_outlines(body, "", 0, tree));
  return tree;
}

std::string write_opml(const Tree& tree) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("opml");
  root.append_attribute("version") = "2.0";
  root.append_child("head").append_child("title").text() = "Weir feeds";
  std::map<std::string, pugi::xml_node> outlines{{"", root.append_child("body")}};
  const auto outline_at = [&](const std::string& path) {
    std::string so_far;
    for (const std::string& name : split_list(path, "\\")) {
      pugi::xml_node parent = outlines[so_far];
      so_far += '\\' + name;
      if (!outlines.contains(so_far)) {
        (outlines[so_far] = parent.append_child("outline")).append_attribute("text") = one_line(name).c_str();
      }
    }
    return outlines[so_far];
  };
  for (const std::string& folder : tree.folders) outline_at(folder);
  for (const Feed& feed : tree.feeds) {
    pugi::xml_node outline = outline_at(feed.path);
    outline.append_attribute("type") = "rss";
    outline.append_attribute("xmlUrl") = feed.url.c_str();
  }
  std::ostringstream out;
  document.save(out, "  ");
  return out.str();
}

}  // namespace weir::imports
