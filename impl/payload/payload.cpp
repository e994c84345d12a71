#include "payload/payload.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <pugixml.hpp>

#include "base/crypto.hpp"
#include "base/secret.hpp"
#include "base/text.hpp"
#include "payload/bencode.hpp"
#include "payload/programs.hpp"

namespace weir::payload {
namespace {

constexpr std::size_t max_name_bytes = 1024;

tl::unexpected<Error> came_back(std::string_view what) {
  return fail(Errc::invalid, "is not a torrent or an NZB: {} came back", what);
}

// A server's own words, fit for a log line.
std::string excerpt(std::string_view text) {
  return fmt::format("\"{}\"", truncate(mask(one_line(truncate(trim(text), 4096))), 120));
}

std::string clean_name(std::string_view name) { return one_line(truncate(trim(name), max_name_bytes)); }

void add_size(Payload& payload, std::int64_t bytes) {
  payload.size += std::clamp<std::int64_t>(bytes, 0, std::numeric_limits<std::int64_t>::max() - payload.size);
}

// BEP 52: a file is a dictionary with one empty key. The parser has bounded the depth.
template <class Visit>
void for_tree_files(Bencode::Value tree, std::string_view name, Visit& visit) {
  if (tree[""].is_dictionary()) return visit(name, tree[""]["length"].integer().value_or(0));
  const auto names = tree.keys();
  const auto children = tree.values();
  for (std::size_t at = 0; at < names.size(); ++at) for_tree_files(children[at], names[at], visit);
}

// Clients take the UTF-8 spelling where there is one.
std::string_view last_name(Bencode::Value file) {
  const auto path = file["path.utf-8"].values().empty() ? file["path"].values() : file["path.utf-8"].values();
  return path.empty() ? "" : path.back().string().value_or("");
}

Result<Payload> read_torrent(std::string_view bytes) {
  const auto document = Bencode::parse(bytes);
  if (!document) return fail(Errc::invalid, "is not a torrent or an NZB: {}", document.error().message);
  if (const auto reason = document->root()["failure reason"].string()) {
    return came_back("the tracker's refusal " + excerpt(*reason));
  }
  const auto info = document->root()["info"];
  const auto tree = info["file tree"];
  const auto files = info["files"].values();
  const auto length = info["length"].integer();
  const bool has_v1 = info["pieces"].string() && (length || !files.empty());
  const bool has_v2 = info["meta version"].integer() == 2 && tree.is_dictionary();
  if (!has_v1 && !has_v2) return came_back("bencoded data that lists no files");

  Payload payload{.kind = Kind::torrent, .bytes = std::string(document->root().raw())};
  if (has_v2) payload.v2_hash = to_hex(sha256(info.raw()).substr(0, 20));
  payload.info_hash = has_v1 ? to_hex(sha1(info.raw())) : payload.v2_hash;
  const std::string_view name = info["name.utf-8"].string().value_or(info["name"].string().value_or(""));
  payload.name = clean_name(name);
  ProgramFinder finder;
  const auto add_file = [&](std::string_view file, std::int64_t size) {
    add_size(payload, size);
    finder.add_file(file, size);
  };
  if (has_v1) {
    payload.single_file = files.empty();
    if (payload.single_file) add_file(name, *length);
    for (const auto file : files) {
      const bool is_padding = file["attr"].string().value_or("").find('p') != std::string_view::npos;  // BEP 47
      if (!is_padding) add_file(last_name(file), file["length"].integer().value_or(0));
    }
  } else {
    for_tree_files(tree, name, add_file);
    const auto top = tree.values();
    payload.single_file = top.size() == 1 && top[0][""].is_dictionary();
  }
  payload.program = clean_name(finder.program());
  return payload;
}

bool is_named(pugi::xml_node node, std::string_view name) {
  const std::string_view full = node.name();
  return iequals(full.substr(full.find(':') + 1), name);
}

template <class Visit>
void for_children(pugi::xml_node parent, std::string_view name, Visit visit) {
  for (const auto child : parent.children()) {
    if (is_named(child, name)) visit(child);
  }
}

Result<Payload> read_nzb(pugi::xml_node root, std::string_view bytes) {
  Payload payload{.kind = Kind::nzb, .bytes = std::string(bytes)};
  bool has_segment = false;
  for_children(root, "file", [&](pugi::xml_node file) {
    for_children(file, "segments", [&](pugi::xml_node segments) {
      for_children(segments, "segment", [&](pugi::xml_node segment) {
        has_segment = true;
        add_size(payload, segment.attribute("bytes").as_llong());
      });
    });
  });
  if (!has_segment) return came_back("an NZB that lists no articles");
  for_children(root, "head", [&](pugi::xml_node head) {
    for_children(head, "meta", [&](pugi::xml_node meta) {
      const std::string_view type = meta.attribute("type").value();
      if (type == "name" || (type == "title" && payload.name.empty())) payload.name = clean_name(meta.text().get());
    });
  });
  return payload;
}

bool looks_like_html(std::string_view bytes) {
  const std::string start = lower(bytes.substr(0, 2048));
  return std::ranges::any_of(std::array{"<!doctype html", "<html", "<body", "<form", "<script", "<div", "<br"},
                             [&](const char* tag) { return start.find(tag) != std::string::npos; });
}

Result<Payload> read_markup(std::string_view bytes) {
  pugi::xml_document document;
  const bool is_whole = document.load_buffer(bytes.data(), bytes.size());
  const auto root = document.document_element();
  if (is_named(root, "nzb")) return is_whole ? read_nzb(root, bytes) : came_back("an NZB that is cut short or damaged");
  if (is_named(root, "error")) {
    return came_back("the indexer's error " + excerpt(root.attribute("description").value()));
  }
  if (looks_like_html(bytes)) return came_back("an HTML page");
  return came_back(root ? "an XML document with the root " + excerpt(root.name()) : "unreadable markup");
}

}  // namespace

Result<Payload> read_file(std::string_view content) {
  // Scripts that serve these files often print a byte-order mark or a blank line first, which clients refuse.
  if (content.starts_with("\xEF\xBB\xBF")) content.remove_prefix(3);
  if (trim(content).empty()) return came_back("an empty answer");
  content.remove_prefix(trim(content).data() - content.data());

  if (content.size() > 1 && content[0] == 'd' && content[1] >= '0' && content[1] <= '9') return read_torrent(content);
  if (content.starts_with('<') || content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF")) {
    return read_markup(content);
  }
  if (content.starts_with("\x1F\x8B")) return came_back("a gzip archive");
  if (content.starts_with("PK\x03\x04")) return came_back("a zip archive");
  if (looks_like_html(content)) return came_back("an HTML page");
  const std::string_view start = truncate(content, 256);
  const bool is_text = is_utf8(start) && start.find('\0') == std::string_view::npos;
  return came_back(is_text ? "the text " + excerpt(content) : "binary data of another kind");
}

}  // namespace weir::payload
