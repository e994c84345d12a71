#include "feed/feed.hpp"

#include "base/secret.hpp"
#include "feed/date.hpp"
#include "feed/item.hpp"
#include "feed/newznab.hpp"

namespace weir::feed {
namespace {

ApiError read_api_error(pugi::xml_node element) {
  std::string description = attribute_of(element, "description");
  return {parse_number<int>(attribute_of(element, "code")).value_or(0),
          description.empty() ? text_of(element) : std::move(description)};
}

void read_search_modes(pugi::xml_node searching, Caps& caps) {
  struct Mode {
    const char* element;
    const char* function;
    const char* implied;  // what old servers, which list no parameters, support
  };
  static constexpr Mode modes[] = {{"search", "search", "q"},
                                   {"tv-search", "tvsearch", "q,rid,season,ep"},
                                   {"movie-search", "movie", "q,imdbid"},
                                   {"music-search", "music", "q"},
                                   {"audio-search", "music", "q"},
                                   {"book-search", "book", "q"}};
  if (!searching) caps.searches["search"] = {"q"};
  for (const Mode& mode : modes) {
    const auto element = child_named(searching, mode.element);
    if (!iequals(attribute_of(element, "available"), "yes")) continue;
    const Strings listed = split_list(lower(attribute_of(element, "supportedParams")), ", ");
    caps.searches.try_emplace(mode.function, listed.empty() ? split_list(mode.implied, ",") : listed);
  }
}

Caps read_caps(pugi::xml_node root) {
  Caps caps{.title = attribute_of(child_named(root, "server"), "title"),
            .max_limit = parse_number<int>(attribute_of(child_named(root, "limits"), "max"))};
  read_search_modes(child_named(root, "searching"), caps);
  const auto add = [&](pugi::xml_node element, int parent) {
    const int id = parse_number<int>(attribute_of(element, "id")).value_or(0);
    if (id > 0) caps.categories.push_back({id, attribute_of(element, "name"), parent});
    return id;
  };
  for (const auto category : child_named(root, "categories")) {
    const int parent = add(category, 0);
    for (const auto child : category) add(child, parent);
  }
  return caps;
}

Allowance read_allowance(pugi::xml_node limits, const std::string& kind) {
  return {parse_number(attribute_of(limits, kind + "current")), parse_number(attribute_of(limits, kind + "max")),
          parse_date(attribute_of(limits, kind + "nextavailable"))};
}

void read_channel_fields(pugi::xml_node channel, Feed& feed) {
  const auto title = channel.child((std::string(prefix_of(channel.name())) + "title").c_str());
  feed.title = plain_text_of(title ? title : child_named(channel, "title"));
  feed.language = text_of(child_named(channel, "language"));
  if (feed.language.empty()) feed.language = attribute_of(channel, "lang");
  feed.total = parse_number(attribute_of(child_named(channel, "response"), "total"));
  const auto limits = child_named(channel, "apilimits");
  feed.hits = read_allowance(limits, "api");
  feed.grabs = read_allowance(limits, "grab");
}

// RSS 0.91 and 2.0 keep their items inside the channel, RSS 0.90 and 1.0 beside it, and Atom has no channel.
Result<Document> read_channel(pugi::xml_node root, std::string_view url, bool declares_entities, const TakeItem& take) {
  std::vector<pugi::xml_node> elements;
  const auto collect = [&](pugi::xml_node node) {
    if (is_named(node, "item") || is_named(node, "entry")) elements.push_back(node);
  };
  for (const auto child : root) {
    collect(child);
    for (const auto inner : is_named(child, "channel") ? child : pugi::xml_node()) collect(inner);
  }
  if (elements.size() > max_items) return fail(Errc::failed, "the feed has more than {} items", max_items);

  const auto channel = child_named(root, "channel");
  for (const auto parent : {root, channel}) {
    if (const auto error = child_named(parent, "error"); error && elements.empty()) return read_api_error(error);
  }
  if (!channel && elements.empty() && is_named(root, "rdf")) {
    return fail(Errc::failed, "not an RSS or Atom feed: RDF with no channel");
  }
  Scope scope{.base = std::string(url)};
  scope.enter(root);
  scope.enter(channel);
  Feed feed{.declares_entities = declares_entities};
  read_channel_fields(channel ? channel : root, feed);
  if (!take) feed.items.reserve(elements.size());
  for (const auto element : elements) {
    take ? take(read_item(element, scope)) : feed.items.push_back(read_item(element, scope));
  }
  return feed;
}

}  // namespace

std::string ApiError::message() const {
  constexpr std::size_t max_bytes = 300;
  return fmt::format("the indexer answered error {}: {}", code, truncate(one_line(mask(description)), max_bytes));
}

Result<Document> read_document(std::string_view bytes, const Origin& origin, const TakeItem& take) {
  XmlDocument document;
  const auto root = TRY(parse_xml(bytes, origin.content_type, document));
  if (is_named(root, "error")) return read_api_error(root);
  if (is_named(root, "caps")) return read_caps(root);
  return read_channel(root, origin.url, document.declares_entities, take);
}

Result<Feed> read_feed(std::string_view bytes, const Origin& origin) {
  Document document = TRY(read_document(bytes, origin));
  if (auto* feed = std::get_if<Feed>(&document)) return std::move(*feed);
  if (const auto* error = std::get_if<ApiError>(&document)) return fail(Errc::failed, "{}", error->message());
  return fail(Errc::failed, "not an RSS or Atom feed: an indexer's capabilities (t=caps)");
}

}  // namespace weir::feed
