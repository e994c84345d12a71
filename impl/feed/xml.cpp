#include "feed/xml.hpp"

#include <unicode/ucnv.h>

#include <algorithm>
#include <cctype>

namespace weir::feed {
namespace {

using namespace std::string_view_literals;
constexpr auto nowhere = std::string_view::npos;
// How far into a document its declaration is looked for: past any server warnings.
constexpr std::size_t max_preamble_bytes = 16 << 10;

// The label after `key=`, quoted or not.
std::string charset_label(std::string_view text, std::string_view key) {
  const auto at = lower(text).find(key);
  if (at == nowhere) return {};
  text.remove_prefix(std::min(text.find_first_not_of("= \t\r\n\"'", at + key.size()), text.size()));
  const auto in_label = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_' || c == ':'; };
  return lower(truncate({text.begin(), std::ranges::find_if_not(text, in_label)}, 40));
}

std::string charset_of(std::string_view bytes, std::string_view content_type) {
  UErrorCode status = U_ZERO_ERROR;
  const auto preamble = bytes.substr(0, max_preamble_bytes);
  const char* marked =
      ucnv_detectUnicodeSignature(preamble.data(), static_cast<int>(preamble.size()), nullptr, &status);
  if (marked != nullptr) return marked;
  if (bytes.starts_with("<\0?\0"sv)) return "UTF-16LE";  // XML 1.0, appendix F
  if (bytes.starts_with("\0<\0?"sv)) return "UTF-16BE";

  auto declaration = preamble.substr(std::min(preamble.find("<?xml"), preamble.size()));
  std::string label = charset_label(declaration.substr(0, declaration.find('>')), "encoding");
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  if (label.empty() || label.starts_with("utf-16")) label = charset_label(content_type, "charset");
  // Servers that name these send their supersets.
  if (label == "iso-8859-1" || label == "latin1" || label == "us-ascii") return "windows-1252";
  if (label == "gb2312" || label == "gbk") return "gb18030";
  return label.empty() ? "UTF-8" : label;
}

std::size_t after(std::string_view text, std::string_view end, std::size_t from) {
  const auto at = text.find(end, from);
  return at == nowhere ? text.size() : at + end.size();
}

// Where the DOCTYPE that starts at `at` ends.
std::size_t skip_doctype(std::string_view text, std::size_t at, bool& declares_entities) {
  for (bool in_subset = false; at < text.size();) {
    const auto rest = text.substr(at++);
    if (rest.starts_with("<!--")) at = after(text, "-->", at);
    if (rest.starts_with("<?")) at = after(text, "?>", at);
    if (rest[0] == '"' || rest[0] == '\'') at = after(text, rest.substr(0, 1), at);
    if (rest[0] == '[' || rest[0] == ']') in_subset = rest[0] == '[';
    if (rest[0] == '>' && !in_subset) break;
    declares_entities |= rest.starts_with("<!ENTITY");
  }
  return at;
}

bool starts_name(unsigned char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c >= 0x80; }

// The name in the start tag of the document's real root, as a view into the text.
Result<std::string_view> find_root(std::string_view text, bool& declares_entities) {
  std::string_view first;
  bool is_page = false, in_page = false;
  for (std::size_t at = 0; (at = text.find('<', at)) != nowhere;) {
    const auto tag = text.substr(++at);
    const auto name = tag.substr(0, tag.substr(0, 64).find_first_of(" \t\r\n/><", 1)).substr(0, 64);
    const auto local = lower(local_name(name));
    if (name.starts_with("!--")) at = after(text, "-->", at);
    if (local == "!doctype") at = skip_doctype(text, at, declares_entities);
    if (local == "html" || istarts_with(tag, "!doctype html")) is_page = in_page = true;
    if (local == "/html") in_page = false;
    if (local == "?xml") first = {};
    if (name.empty() || !starts_name(name[0]) || in_page) continue;
    if (local == "rss" || local == "feed" || local == "rdf" || local == "error") return name;
    if (local == "caps" && first.empty()) return name;
    if (first.empty()) first = name;
  }
  if (is_page) return fail(Errc::failed, "not an RSS or Atom feed: an HTML page, perhaps a sign-in or error page");
  if (first.empty()) return fail(Errc::failed, "not XML: no element in the response");
  return fail(Errc::failed, "not an RSS or Atom feed: the document starts with <{}>", one_line(first));
}

// Where the root element ends, or nothing if it never does.
std::optional<std::size_t> find_root_end(std::string_view text, std::string_view root) {
  const std::size_t start = root.data() - text.data();
  if (const auto end = text.rfind(fmt::format("</{}", root)); end != nowhere && end > start) {
    return text.find('>', end) == nowhere ? std::nullopt : std::optional(after(text, ">", end));
  }
  const auto is_empty = [&](std::size_t end) { return end != nowhere && text.find('<', start) > end; };
  const auto end = text.find("/>", start);
  return is_empty(end) ? std::optional(end + 2) : std::nullopt;
}

// Escapes each "<" that cannot start markup, as in "I <3 feeds".
void escape_bare_brackets(std::string& text) {
  std::string escaped;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = text.find('<', at)) != nowhere;) {
    const char next = text[++at];
    if (next == '!' && text[at + 1] == '[') at = after(text, "]]>", at);
    if (starts_name(next) || next == '/' || next == '!' || next == '?') continue;
    escaped.append(text, copied, at - 1 - copied).append("&lt;");
    copied = at;
  }
  if (copied != 0) text = escaped.append(text, copied);
}

}  // namespace

Result<std::string> decode_xml(std::string_view bytes, std::string_view content_type) {
  const std::string charset = charset_of(bytes, content_type);
  auto decoded = bytes.empty() ? "" : decode(bytes, charset);
  if (!decoded) return fail(Errc::failed, "the document is in an unknown charset, \"{}\"", charset);
  return *std::move(decoded);
}

Result<pugi::xml_node> parse_xml(std::string_view bytes, std::string_view content_type, XmlDocument& document) {
  if (bytes.size() > max_document_bytes) {
    return fail(Errc::failed, "the document is larger than {} bytes", max_document_bytes);
  }
  std::string& text = document.text = TRY(decode_xml(bytes, content_type));
  drop_illegal_characters(text);
  escape_bare_brackets(text);

  const auto root = TRY(find_root(text, document.declares_entities));
  const auto end = find_root_end(text, root);
  if (!end) return fail(Errc::failed, "the document is truncated: <{}> is never closed", one_line(root));
  // References stay as they are until a text is read, since pugixml knows neither HTML's nor which are illegal.
  constexpr unsigned options = pugi::parse_cdata | pugi::parse_ws_pcdata | pugi::parse_eol;
  const std::size_t start = root.data() - 1 - text.data();
  const auto parsed =
      document.tree.load_buffer_inplace(text.data() + start, *end - start, options, pugi::encoding_utf8);
  if (parsed) return document.tree.document_element();
  const std::string intact = decode_xml(bytes, content_type).value();  // the parser has written over some line ends
  const auto line = std::ranges::count(std::string_view(intact).substr(0, start + parsed.offset), '\n') + 1;
  return fail(Errc::failed, "the XML is broken at line {}: {}", line, lower(parsed.description()));
}

}  // namespace weir::feed
