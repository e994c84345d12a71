#include <libxml/HTMLparser.h>
#include <libxml/xpath.h>

#include <algorithm>

#include "release/name.hpp"
#include "subscription/site_rule.hpp"

namespace weir::subscription {
namespace {

constexpr std::size_t most_pages = 200;
constexpr std::size_t longest_title = 600;

// Closed lists, of which the earliest entry wins.
constexpr std::array<std::pair<std::string_view, int>, 12> height_tokens{{{"2160p", 2160},
                                                                          {"4k", 2160},
                                                                          {"uhd", 2160},
                                                                          {"1440p", 1440},
                                                                          {"1080p", 1080},
                                                                          {"1080i", 1080},
                                                                          {"720p", 720},
                                                                          {"576p", 576},
                                                                          {"540p", 540},
                                                                          {"480p", 480},
                                                                          {"360p", 360},
                                                                          {"240p", 240}}};
constexpr std::array<std::pair<std::string_view, const char*>, 12> language_tokens{{{"german", "German"},
                                                                                    {"deutsch", "German"},
                                                                                    {"english", "English"},
                                                                                    {"french", "French"},
                                                                                    {"spanish", "Spanish"},
                                                                                    {"italian", "Italian"},
                                                                                    {"dutch", "Dutch"},
                                                                                    {"japanese", "Japanese"},
                                                                                    {"korean", "Korean"},
                                                                                    {"multi", "Multi"},
                                                                                    {"ml", "Multi"},
                                                                                    {"dl", "Dual"}}};

std::string spaced_words(std::string_view name) {
  std::string text = fold_case(name);
  std::ranges::replace_if(text, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, ' ');
  return join(split_list(text, " "), " ");
}

template <class Table>
auto first_token(const std::string& words, const Table& table)
    -> std::optional<typename Table::value_type::second_type> {
  for (const auto& [token, value] : table) {
    if (words.find(fmt::format(" {} ", token)) != std::string::npos) return value;
  }
  return std::nullopt;
}

void read_release_name(Candidate& candidate, bool by_release) {
  const release::Name name = release::parse_name(candidate.entry.title);
  const std::string series = spaced_words(name.title);
  // The series is left out, so that "The English Game" is in no language.
  std::string words = replace_all(' ' + spaced_words(candidate.entry.title) + ' ', " web dl ", " ");
  const bool has_marker = name.season && (name.season_pack || !name.episodes.empty());
  if (has_marker && words.starts_with(' ' + series + ' ')) words.erase(0, series.size() + 1);
  candidate.height = first_token(words, height_tokens);
  candidate.entry.language = first_token(words, language_tokens).value_or("");
  if (!has_marker) return;
  candidate.entry.season = name.season;
  if (!name.episodes.empty()) candidate.entry.episode = name.episodes.front();
  if (!by_release || series.empty()) return;
  std::string key = fmt::format("release:{}|s{:02}", series, *name.season);
  for (const int episode : name.episodes) key += fmt::format("e{:02}", episode);
  candidate.copy_key = std::exchange(candidate.key, bounded_key(key));
}

std::string owned_text(xmlChar* text) {
  const std::unique_ptr<xmlChar, decltype(xmlFree)> owner(text, xmlFree);
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// libxml2 compares each attribute of a tag with all those before it, so its input ends at a tag that has hundreds.
struct HtmlInput {
  static int read(void* self, char* buffer, int size) {
    constexpr int most_attribute_slots = 1000;  // two for each attribute, in an array that grows by doubling
    auto& [rest, parser] = *static_cast<HtmlInput*>(self);
    const std::size_t copied = parser->maxatts > most_attribute_slots ? 0 : rest.copy(buffer, size);
    rest.remove_prefix(copied);
    return static_cast<int>(copied);
  }

  std::string_view rest;
  std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> parser{htmlNewParserCtxt(), htmlFreeParserCtxt};
};

// The address and text of each anchor.
Fields anchors_of(std::string_view html) {
  [[maybe_unused]] static const bool started = (xmlInitParser(), true);
  const int options =
      HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC;
  HtmlInput input{html};
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(
      htmlCtxtReadIO(input.parser.get(), HtmlInput::read, nullptr, &input, nullptr, "UTF-8", options), xmlFreeDoc);
  if (!document) return {};
  const std::unique_ptr<xmlXPathContext, decltype(&xmlXPathFreeContext)> context(xmlXPathNewContext(document.get()),
                                                                                 xmlXPathFreeContext);
  const std::unique_ptr<xmlXPathObject, decltype(&xmlXPathFreeObject)> found(
      xmlXPathEval(BAD_CAST "/descendant::a[@href]", context.get()), xmlXPathFreeObject);
  Fields anchors;
  for (int at = 0; found && at < xmlXPathNodeSetGetLength(found->nodesetval); ++at) {
    const xmlNode* anchor = found->nodesetval->nodeTab[at];
    const std::string text = one_line(truncate(trim(owned_text(xmlNodeGetContent(anchor))), longest_title));
    anchors.emplace_back(owned_text(xmlGetProp(anchor, BAD_CAST "href")), join(split_list(text, " "), " "));
  }
  return anchors;
}

}  // namespace

std::string decode_page(std::string_view bytes, std::string_view content_type) {
  const std::string type = lower(content_type);
  const auto label = type.find("charset=");
  const Strings charset = split_list(label == std::string::npos ? "" : type.substr(label + 8), "\";");
  return charset.empty() ? decode_text_file(bytes) : decode(bytes, charset.front()).value_or("");
}

std::vector<Candidate> read_listing(std::string_view html, const std::string& url, const std::vector<SiteRule>& rules,
                                    bool by_release) {
  std::vector<Candidate> pages;
  std::map<std::string, std::size_t> by_key{{address_key(url), most_pages}};
  for (const auto& [href, text] : anchors_of(html)) {
    const auto linked = href.starts_with('#') ? std::nullopt : parse_url(href.substr(0, href.find('#')), url);
    std::optional<Url> page;
    for (auto rule = rules.begin(); linked && !page && rule != rules.end(); ++rule) page = rule->claim(*linked);
    if (!page) continue;
    const auto [entry, is_new] = by_key.try_emplace(address_key(page->text), pages.size());
    if (entry->second == most_pages) continue;
    if (is_new) pages.push_back({.key = entry->first, .entry = {.download_url = page->text}});
    if (std::string& title = pages[entry->second].entry.title; title.empty()) title = text;
  }
  for (Candidate& page : pages) {
    const std::string slug = parse_url(page.entry.download_url).value_or(Url{}).last_segment();
    if (page.entry.title.empty()) page.entry.title = join(split_list(truncate(slug, longest_title), "-_"), " ");
    read_release_name(page, by_release);
  }
  return pages;
}

}  // namespace weir::subscription
