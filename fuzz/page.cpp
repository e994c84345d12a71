#include <libxml/parser.h>
#include <algorithm>
#include "api/newznab/render.hpp"
#include "base/json_reader.hpp"
#include "subscription/indexer_items.hpp"
#include "support/target.hpp"

namespace weir::fuzz {
namespace {

// No mark that replaces it starts with its last letter, or a text could be made to spell it again.
constexpr const char* indexer_key = "lantern";

bool holds_key(std::string_view text) { return text.find(indexer_key) != std::string_view::npos; }

std::string as_text(const Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields) text += fmt::format("{}={};", name, value);
  return text;
}

// Weir's own reader forgives what a client's does not.
bool is_well_formed(const std::string& xml) {
  constexpr int options = XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NONET | XML_PARSE_HUGE;
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(
      xmlReadMemory(xml.data(), static_cast<int>(xml.size()), nullptr, nullptr, options), xmlFreeDoc);
  return document != nullptr;
}

// XML has one kind of line end.
void require_same_text(std::string_view got, const std::string& wanted, std::string_view invariant) {
  const auto unified = [](std::string text) {
    return replace_all(replace_all(std::move(text), "\r\n", "\n"), "\r", "\n");
  };
  require_equal(unified(std::string(got)), unified(wanted), invariant);
}

void check_xml(const gateway::Results& results) {
  const std::string xml = *api::newznab::render_results(results, {.endpoint = "http://weir.example/api"}).body;
  require(is_well_formed(xml), "an XML answer is well formed");
  const auto again = feed::read_feed(xml);
  require(again && again->items.size() == results.offers.size(), "an XML answer reads back with as many items");
  for (std::size_t at = 0; at < again->items.size(); ++at) {
    const gateway::Hit& hit = results.offers[at].hit;
    const feed::Item& item = again->items[at];
    require_same_text(item.title, hit.title, "a title reads back from XML");
    require_same_text(item.description, hit.description, "a description reads back from XML");
    require_same_text(as_text(item.attributes), as_text(hit.attributes), "attributes read back from XML");
    require_equal(item.guid, results.offers[at].id, "an id reads back from XML");
    require(item.size == hit.size, "a size reads back from XML");
    require(item.published.value_or(Time()) == hit.published, "a date reads back from XML");
  }
}

void check_json(const gateway::Results& results) {
  const auto json = parse_json(*api::newznab::render_results(results, {.as_json = true}).body, "the answer");
  require(json.has_value(), "a JSON answer is JSON");
  const auto& items = json->at("results").at("channel").at("items");
  require(items.size() == results.offers.size(), "a JSON answer has as many items");
  for (std::size_t at = 0; at < items.size(); ++at) {
    const gateway::Hit& hit = results.offers[at].hit;
    for (const auto& [name, text] : Fields{{"title", hit.title},
                                           {"comments", hit.comments},
                                           {"category", hit.category},
                                           {"description", hit.description}}) {
      require_equal(text_member(items[at], name.c_str()), text, "a text reads back from JSON");
    }
    require(items[at].at("size") == hit.size, "a size reads back from JSON");
    for (const auto& [name, value] : hit.attributes) {
      const auto& values = items[at].at("attributes").at(name);
      require(std::count(values.begin(), values.end(), nlohmann::json(value)) > 0, "an attribute reads back from JSON");
    }
  }
}

void check_page(const gateway::Page& page) {
  require(!holds_key(*page.bytes), "the indexer's key is not cached");
  gateway::Results results;
  std::string bytes = gateway::encode_paging(page);
  for (const gateway::Stub& stub : page.hits) {
    results.offers.push_back({.hit = gateway::decode_hit(stub), .id = fmt::format("a:{}", results.offers.size())});
    gateway::append_hit(bytes, results.offers.back().hit);
  }
  const auto again = gateway::unpack_page(gateway::pack_page(gateway::decode_page(bytes).value()));
  require(again && again->next_offset == page.next_offset && again->claimed_total == page.claimed_total &&
              again->has_more == page.has_more &&
              std::ranges::equal(again->hits, page.hits, {}, &gateway::Stub::encoded, &gateway::Stub::encoded),
          "a page reads back from the cache");
  check_xml(results);
  check_json(results);
}

void check_candidate(const feed::Item& item) {
  const subscription::Candidate candidate = subscription::indexer_candidate(item, indexer_key);
  const feed::Item& entry = candidate.entry;
  const Strings shown{
      candidate.key,  entry.title,      entry.guid,   entry.download_url,        entry.link,
      entry.category, entry.media_type, entry.magnet, as_text(entry.attributes), join(candidate.categories, " ")};
  require(std::ranges::none_of(shown, holds_key), "a subscription neither stores nor shows the indexer's key");
  require(std::ranges::all_of(shown, is_utf8), "a subscription's hit is UTF-8");
  require(is_utf8(subscription::split_password(entry.title).second), "a title without its password is UTF-8");
}

}  // namespace

// An indexer's answer on its way through the cache to a client, and to a subscription. Also a damaged cache entry.
void check(std::string_view input) {
  for (const auto& cached : {gateway::decode_page(std::string(input)), gateway::unpack_page(input)}) {
    if (!cached) continue;
    for (const gateway::Stub& stub : cached->hits) gateway::decode_hit(stub);
  }
  auto feed = feed::read_feed(input);
  if (!feed) {
    const std::string message = gateway::Redactor(indexer_key).clean_message(feed.error().message);
    const std::string xml = *api::newznab::render_error(900, message).body;
    return require(!holds_key(xml) && is_well_formed(xml), "an error is passed on as XML, without the key");
  }
  std::ranges::for_each(feed->items, check_candidate);
  const gateway::Redactor redactor(indexer_key);
  gateway::PageMaker maker(std::nullopt, redactor);
  for (feed::Item& item : feed->items) maker.add(std::move(item), false);
  check_page(maker.finish({}, feed->total));
}

}  // namespace weir::fuzz
