#include "gateway/page.hpp"

#include <algorithm>
#include <array>

#include "base/url.hpp"
#include "feed/date.hpp"
#include "gateway/categories.hpp"

namespace weir::gateway {
namespace {

Protocol protocol_of(const feed::Item& item) {
  if (item.media_type == "application/x-nzb") return Protocol::usenet;
  const bool is_torrent = item.media_type.starts_with("application/x-bittorrent") || !item.magnet.empty() ||
                          !item.info_hash.empty() || find_field(item.attributes, "seeders") ||
                          item.download_url.find(".torrent") != std::string::npos;
  return is_torrent ? Protocol::torrent : Protocol::usenet;
}

// A guid that is a details page ends in the id.
std::string_view indexers_id(const feed::Item& item) {
  if (const auto stated = find_field(item.attributes, "guid"); stated && !stated->empty()) return *stated;
  std::string_view id = item.guid;
  if (id.find("://") == std::string_view::npos) return id;
  id = id.substr(0, id.find('#'));
  const auto named = id.find("id=");
  id.remove_prefix(named != std::string_view::npos ? named + 3 : id.substr(0, id.find('?')).rfind('/') + 1);
  return id.substr(0, id.find_first_of("&?"));
}

// Clients read the size and the category from attributes only, and drop an item whose usenetdate they cannot read.
void complete_attributes(Hit& hit, std::optional<Time> published) {
  for (auto& [name, value] : hit.attributes) {
    if (name == "size") value = std::to_string(hit.size);
    if (name != "usenetdate") continue;
    const auto posted = feed::parse_date(value);
    if (!published) published = posted;
    if (!posted || !value.ends_with(" +0000")) value = posted ? format_rfc2822(*posted) : "";
  }
  hit.published = published.value_or(Time());
  std::erase_if(hit.attributes, [](const auto& field) { return field.first.empty() || field.second.empty(); });
  if (!find_field(hit.attributes, "size")) hit.attributes.emplace_back("size", std::to_string(hit.size));
  if (!find_field(hit.attributes, "category")) {
    hit.attributes.emplace_back("category", std::to_string(category_id(hit.category)));
  }
}

Hit make_hit(feed::Item&& item, Protocol protocol, bool from_local, const Redactor& redactor) {
  const bool takes_nzb = protocol == Protocol::usenet && !item.nzb_url.empty();
  const std::string& guid = item.is_permalink && !item.link.empty() ? item.link : item.guid;
  Hit hit{.identity = redactor.seal(takes_nzb ? item.guid + "\nnzb" : item.guid),
          .source = {.guid = redactor.seal(guid),
                     .enclosure = redactor.seal(takes_nzb ? item.nzb_url : item.download_url),
                     .id = redactor.seal(std::string(indexers_id(item))),
                     .from_local = from_local},
          .protocol = protocol,
          .title = std::move(item.title),
          .comments = std::move(item.comments),
          .category = std::move(item.category),
          .description = std::move(item.description),
          .size = item.size,
          .attributes = std::move(item.attributes)};
  // The link and the guid may be downloads too, except where the indexer calls them the item's page.
  const std::array<std::string_view, 4> downloads{item.download_url, item.nzb_url, item.link, guid};
  redactor.clean(hit.comments, std::span(downloads).first(2));
  for (std::string* text : {&hit.title, &hit.category, &hit.description}) redactor.clean(*text, downloads);
  for (auto& [name, value] : hit.attributes) {
    if (is_magnet(value) && redactor.without_key(value) != value) value.clear();
    redactor.clean(name);
    redactor.clean(value, downloads);
  }
  complete_attributes(hit, item.published);
  return hit;
}

// Totals are often missing, too large or stuck, so a full page also counts. One that ignores `limit` does not page.
bool has_more(std::int64_t count, std::optional<std::int64_t> total, const PageRequest& request) {
  return count > 0 && (count == request.size || total > request.offset + count);
}

}  // namespace

PageMaker::PageMaker(std::optional<Protocol> protocol, const Redactor& redactor)
    : protocol_(protocol), redactor_(redactor) {
  constexpr std::size_t usual_page_bytes = 80 << 10;
  hits_.reserve(usual_page_bytes);
}

void PageMaker::add(feed::Item&& item, bool from_local) {
  ++items_;
  if (item.download_url.empty() && !item.has_guid) return;
  if (!protocol_ && !item.nzb_url.empty()) {
    append_hit(hits_, make_hit(feed::Item(item), Protocol::usenet, from_local, redactor_));
  }
  const Protocol own = protocol_ ? *protocol_ : item.nzb_url.empty() ? protocol_of(item) : Protocol::torrent;
  append_hit(hits_, make_hit(std::move(item), own, from_local, redactor_));
}

Page PageMaker::finish(const PageRequest& request, std::optional<std::int64_t> total) const {
  constexpr std::int64_t whole_index = 10'000;  // so many results for one id mean that the id was ignored
  if (names_an_id(request.parameters) && total >= whole_index) {
    return decode_page(encode_paging({.next_offset = request.offset})).value();
  }
  const Paging paging{.next_offset = request.offset + items_,
                      .claimed_total = std::clamp<std::int64_t>(total.value_or(0), 0, INT32_MAX),
                      .has_more = has_more(items_, total, request)};
  return decode_page(encode_paging(paging) + hits_).value();
}

}  // namespace weir::gateway
