#include <algorithm>
#include <cstdint>
#include "feed/newznab.hpp"
#include "mocks/feed_mutator.hpp"
#include "support/target.hpp"

namespace weir::fuzz {
namespace {

bool is_clean(std::string_view text) {
  const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
  return is_utf8(text) && trim(text) == text && std::ranges::none_of(text, is_control);
}

void check_document(const feed::Feed& feed) {
  require(is_clean(feed.title) && is_clean(feed.language), "a feed's texts are trimmed UTF-8 with no controls");
  for (const auto& item : feed.items) {
    const std::string_view texts[] = {item.title,    item.guid,     item.download_url, item.link,   item.description,
                                      item.author,   item.category, item.media_type,   item.magnet, item.nzb_url,
                                      item.comments, item.image,    item.language};
    require(std::ranges::all_of(texts, is_clean), "an item's texts are trimmed UTF-8 with no controls");
    for (const auto& [name, value] : item.attributes) {
      require(is_clean(name) && is_clean(value), "an item's attributes are trimmed UTF-8 with no controls");
    }
    require(item.size >= 0 && item.seeders.value_or(0) >= 0 && item.duration.value_or(0s) >= 0s,
            "sizes, seeders and durations are not negative");
    require(item.info_hash.empty() || item.info_hash.size() == 40, "an info hash has 40 digits");
  }
}

void check_document(const feed::Caps& caps) {
  require(is_clean(caps.title), "an indexer's title is trimmed UTF-8 with no controls");
  for (const auto& category : caps.categories) {
    require(category.id > 0 && is_clean(category.name), "a category has a number and a clean name");
  }
  for (const auto& [function, parameters] : caps.searches) {
    require(!parameters.empty() && std::ranges::all_of(parameters, is_clean), "a search has clean parameters");
  }
}

void check_document(const feed::ApiError& error) {
  require(error.message() == one_line(error.message()), "an indexer's error is one line");
}

}  // namespace

// A feed, or an indexer's caps or error.
void check(std::string_view input) {
  const auto document = feed::read_document(input, {.url = "http://h.example/a/b"});
  if (!document) return require_readable(document.error());
  std::visit([](const auto& kind) { check_document(kind); }, *document);
}

}  // namespace weir::fuzz

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t largest);

// The system's pugixml gives the fuzzer no coverage to steer by, so half of all mutations keep the XML in shape.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t largest,
                                               unsigned seed) {
  if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, largest);
  char* text = reinterpret_cast<char*>(data);
  return mocks::mutate_feed({text, size}, seed, largest).copy(text, largest);
}
