#include "feed/item.hpp"

#include <algorithm>
#include <array>

#include "base/url.hpp"
#include "feed/date.hpp"
#include "feed/size.hpp"
#include "feed/swarm.hpp"

namespace weir::feed {
namespace {

// What an element of an item is for. Those before `enclosure` hold one text.
enum class Slot {
  // clang-format off
  title, guid, link, comments, description, content, author, category, published, updated, content_length, size,
  magnet, info_hash, image, language, season, episode, duration, seeders, freeleech, enclosure, attribute, container
  // clang-format on
};

// By local name, so that an undeclared or renamed prefix changes nothing.
std::optional<Slot> slot_of(std::string_view name) {
  using enum Slot;
  // clang-format off
  static constexpr std::pair<std::string_view, Slot> slots[] = {
      {"attr", attribute}, {"title", title}, {"guid", guid}, {"id", guid}, {"link", link}, {"comments", comments},
      {"description", description}, {"summary", description}, {"content", content}, {"encoded", content},
      {"author", author}, {"creator", author}, {"category", category}, {"subject", category},
      {"pubdate", published}, {"published", published}, {"issued", published},
      {"date", updated}, {"updated", updated}, {"modified", updated},
      {"contentlength", content_length}, {"size", size}, {"filesize", size}, {"magneturi", magnet}, {"magnet", magnet},
      {"infohash", info_hash}, {"info_hash", info_hash}, {"image", image}, {"thumbnail", image},
      {"language", language}, {"season", season}, {"episode", episode}, {"duration", duration},
      {"seeders", seeders}, {"seeds", seeders}, {"freeleech", freeleech},
      {"enclosure", enclosure}, {"torrent", container}, {"group", container}};
  // clang-format on
  for (const auto& [known, slot] : slots) {
    if (known.size() != name.size() || known[0] != (name[0] | 0x20)) continue;
    if (known == name || iequals(known, name)) return slot;
  }
  return std::nullopt;
}

// The ways in which an item can offer its download, best first.
enum class Offer { torrent, magnet_link, enclosure, magnet, media, link, image, none };

struct Download {
  Offer offer = Offer::none;
  std::string url;
  std::string type;
};

bool is_image(std::string_view url, std::string_view type) {
  if (!type.empty()) return type.starts_with("image");
  url = url.substr(0, url.find('?'));
  const auto ending = lower(url.substr(url.rfind('.') + 1));
  return ending == "jpg" || ending == "jpeg" || ending == "png" || ending == "gif" || ending == "webp";
}

bool is_podcast_namespace(std::string_view uri) { return lower(uri).find("podcast") != std::string::npos; }

std::string base_of(pugi::xml_node element, std::string_view inherited) {
  constexpr std::size_t max_base_bytes = 4096;  // it is copied into every relative link
  const std::string own = attribute_of(element, "base");
  return own.empty() || own.size() > max_base_bytes ? std::string(inherited) : resolve_link(own, inherited);
}

class ItemReader {
 public:
  ItemReader(pugi::xml_node element, const Scope& scope)
      : scope_(scope), element_(element), own_prefix_(prefix_of(element.name())) {
    for (auto child = element.first_child(); child; child = child.next_sibling()) read_element(child, false);
  }

  Item finish() && {
    item_.title = take(Slot::title);
    item_.link = absolute(take(Slot::link));
    item_.comments = absolute(take(Slot::comments));
    item_.image = absolute(take(Slot::image));
    item_.description = take(text(Slot::description).empty() ? Slot::content : Slot::description);
    item_.author = take(Slot::author);
    item_.category = take(Slot::category);
    item_.language = take(Slot::language);
    item_.season = parse_number<int>(text(Slot::season));
    item_.episode = parse_number<int>(text(Slot::episode));
    if (!text(Slot::duration).empty()) item_.duration = parse_duration(text(Slot::duration));
    item_.published = parse_date(text(Slot::published));
    if (!item_.published) item_.published = parse_date(text(Slot::updated));
    choose_download();
    choose_size();
    choose_info_hash();
    read_swarm(item_, text(Slot::seeders), text(Slot::freeleech));
    item_.has_guid = !text(Slot::guid).empty();
    item_.guid = take(Slot::guid);
    if (!item_.has_guid) item_.guid = item_.download_url.empty() ? item_.title : item_.download_url;
    return std::move(item_);
  }

 private:
  struct Text {
    std::string value;
    bool own = false;
  };

  std::string& text(Slot slot) { return texts_[static_cast<std::size_t>(slot)].value; }
  std::string&& take(Slot slot) { return std::move(text(slot)); }
  std::string absolute(std::string&& link) {
    if (link.empty() || link.starts_with("https://") || link.starts_with("http://")) return std::move(link);
    if (!base_) base_ = base_of(element_, scope_.base);
    return resolve_link(link, *base_);
  }

  std::string_view attribute(std::string_view name) const { return find_field(item_.attributes, name).value_or(""); }

  // The first value wins, but the format's own element outranks an extension's of the same name.
  void fill(Slot slot, bool own, std::string&& value) {
    Text& known = texts_[static_cast<std::size_t>(slot)];
    if (!value.empty() && (known.value.empty() || (own && !known.own))) {
      known.value = std::move(value);
      known.own = own;
    }
  }

  void read_element(pugi::xml_node node, bool nested) {
    const char* const spelling = node.name();
    if (*spelling == 0) return;  // the space between elements
    const std::string_view name = spelling;
    const std::string_view prefix = prefix_of(name);
    const auto slot = slot_of(name.substr(prefix.size()));
    if (!slot) return;
    const bool own = !nested && prefix == own_prefix_;
    switch (*slot) {
      case Slot::container:
        for (const auto child : nested ? pugi::xml_node() : node) read_element(child, true);
        return;
      case Slot::attribute: return read_attribute(node);
      case Slot::enclosure: return read_enclosure(node, "url");
      case Slot::link: return read_link(node, own);
      case Slot::title: return fill(*slot, own, plain_text_of(node));
      case Slot::content: return node.attribute("url") ? read_media(node) : fill(*slot, own, text_of(node));
      case Slot::guid: item_.is_permalink |= own && iequals(attribute_of(node, "isPermaLink"), "true"); [[fallthrough]];
      case Slot::comments: return fill(*slot, own, own ? text_of(node) : "");
      case Slot::season:
      case Slot::episode: return fill(*slot, own, own || is_podcast(node) ? text_of(node) : "");
      case Slot::author: return fill(*slot, own, text_of(child_named(node, "name") ? child_named(node, "name") : node));
      case Slot::category: return fill(*slot, own, node.first_child() ? text_of(node) : attribute_of(node, "term"));
      case Slot::image: return fill(*slot, own, attribute_of(node, node.attribute("href") ? "href" : "url"));
      default: return fill(*slot, own, text_of(node));
    }
  }

  // Other extensions use <episode> for their database's id.
  bool is_podcast(pugi::xml_node node) const {
    return scope_.podcast_prefixes.contains(prefix_of(node.name())) ||
           node.find_attribute([](pugi::xml_attribute xmlns) { return is_podcast_namespace(xmlns.value()); });
  }

  void read_attribute(pugi::xml_node node) {
    constexpr std::size_t usual_count = 15;  // a block of 1 KiB or more takes the allocator's slow path
    item_.attributes.reserve(usual_count);
    auto& [name, value] = item_.attributes.emplace_back();
    for (auto part = node.first_attribute(); part; part = part.next_attribute()) {
      const std::string_view role = part.name();
      if (role == "value" || iequals(role, "value")) {
        read_value(part, value);
      } else if (role == "name" || iequals(role, "name")) {
        read_value(part, name);
      }
    }
    if (std::ranges::any_of(name, [](char c) { return c >= 'A' && c <= 'Z'; })) name = lower(name);
    if (name.empty()) item_.attributes.pop_back();
  }

  void read_link(pugi::xml_node node, bool own) {
    std::string url = attribute_of(node, "href");
    const std::string relation = lower(attribute_of(node, "rel"));
    if (relation == "enclosure" || attribute_of(node, "type") == "application/x-bittorrent") {
      return read_enclosure(node, "href");
    }
    if (url.empty()) url = text_of(node);
    if (is_magnet(url)) offer(Offer::magnet_link, url);
    if (relation.empty() || relation == "alternate") fill(Slot::link, own, std::move(url));
  }

  void read_enclosure(pugi::xml_node node, std::string_view url_attribute) {
    std::string url = absolute(attribute_of(node, url_attribute));
    std::string type = lower(attribute_of(node, "type"));
    const Offer kind = type.starts_with("application/x-bittorrent") ? Offer::torrent
                       : is_image(url, type)                        ? Offer::image
                                                                    : Offer::enclosure;
    if (kind == Offer::image) fill(Slot::image, false, std::string(url));
    if (type == "application/x-nzb" && item_.nzb_url.empty()) item_.nzb_url = url;
    note_length(kind, attribute_of(node, "length"));
    offer(kind, std::move(url), std::move(type));
  }

  // Media RSS also lists posters and players, which are not the item's file.
  void read_media(pugi::xml_node node) {
    std::string url = absolute(attribute_of(node, "url"));
    std::string type = lower(attribute_of(node, "type"));
    const std::string kind = type.empty() ? lower(attribute_of(node, "medium")) : type;
    if (is_image(url, kind)) return fill(Slot::image, false, std::move(url));
    if (!kind.starts_with("audio") && !kind.starts_with("video") && kind != "application/x-bittorrent") return;
    note_length(Offer::media, attribute_of(node, "filesize"));
    fill(Slot::duration, false, attribute_of(node, "duration"));
    offer(Offer::media, std::move(url), std::move(type));
  }

  void note_length(Offer kind, std::string_view length) {
    if (kind >= length_from_) return;
    length_from_ = kind;
    length_ = parse_size(length);
  }

  void offer(Offer kind, std::string url, std::string type = {}) {
    if (item_.magnet.empty() && is_magnet(url)) item_.magnet = url;
    if (!url.empty() && kind < best_.offer) best_ = {kind, std::move(url), std::move(type)};
  }

  void choose_download() {
    offer(Offer::magnet, take(Slot::magnet));
    offer(Offer::magnet, std::string(attribute("magneturl")));
    if (best_.offer > Offer::link) offer(Offer::link, item_.link);
    item_.download_url = std::move(best_.url);
    item_.media_type = std::move(best_.type);
    if (item_.nzb_url == item_.download_url) item_.nzb_url = {};
  }

  // An enclosure's length comes last: it is often that of the .torrent file.
  void choose_size() {
    for (const std::string_view stated : {attribute("size"), {text(Slot::content_length)}, {text(Slot::size)}}) {
      if (item_.size == 0 && !stated.empty()) item_.size = parse_size(stated);
    }
    if (item_.size == 0 && (length_from_ != Offer::image || best_.offer == Offer::image)) item_.size = length_;
  }

  void choose_info_hash() {
    for (const std::string_view stated : {attribute("infohash"), {text(Slot::info_hash)}}) {
      if (stated.size() != 40 || stated.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) continue;
      item_.info_hash = lower(stated);
      return;
    }
  }

  const Scope& scope_;
  pugi::xml_node element_;
  std::optional<std::string> base_;
  std::string_view own_prefix_;
  std::array<Text, static_cast<std::size_t>(Slot::enclosure)> texts_;
  Download best_;
  Offer length_from_ = Offer::none;
  std::int64_t length_ = 0;
  Item item_;
};

}  // namespace

void Scope::enter(pugi::xml_node element) {
  base = base_of(element, base);
  for (const auto attribute : element.attributes()) {
    if (prefix_of(attribute.name()) == "xmlns:" && is_podcast_namespace(attribute.value())) {
      podcast_prefixes.insert(std::string(local_name(attribute.name())) + ':');
    }
  }
}

Item read_item(pugi::xml_node element, const Scope& scope) { return ItemReader(element, scope).finish(); }

}  // namespace weir::feed
