#include "api/newznab/render.hpp"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "base/url.hpp"

namespace weir::api::newznab {
namespace {

using Attributes = std::initializer_list<std::pair<const char*, std::string_view>>;
using OrderedJson = nlohmann::ordered_json;

pugi::xml_node add_element(pugi::xml_node parent, const char* name, Attributes attributes = {}) {
  auto element = parent.append_child(name);
  for (const auto& [key, value] : attributes) element.append_attribute(key).set_value(value.data(), value.size());
  return element;
}

void add_texts(pugi::xml_node parent, Attributes texts) {
  for (const auto& [name, text] : texts) {
    if (!text.empty()) parent.append_child(name).text().set(text.data(), text.size());
  }
}

http::Response xml_response(pugi::xml_document& document) {
  struct : pugi::xml_writer {
    void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }
    std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  } writer;
  document.save(writer, "", pugi::format_raw | pugi::format_no_declaration);
  return http::respond(200, "application/xml; charset=utf-8", std::move(writer.text += '\n'));
}

http::Response json_response(const char* root, OrderedJson value) {
  OrderedJson document;
  document[root] = std::move(value);
  return http::respond(200, "application/json", document.dump());
}

OrderedJson attributes_as_json(pugi::xml_node element) {
  auto object = OrderedJson::object();
  for (const auto attribute : element.attributes()) object[attribute.name()] = attribute.value();
  return object;
}

OrderedJson caps_as_json(pugi::xml_node root) {
  OrderedJson caps;
  for (const char* name : {"server", "limits"}) caps[name] = attributes_as_json(root.child(name));
  for (const auto mode : root.child("searching")) caps["searching"][mode.name()] = attributes_as_json(mode);
  for (const auto category : root.child("categories")) {
    auto& children = caps["categories"].emplace_back(attributes_as_json(category))["subcat"] = OrderedJson::array();
    for (const auto child : category) children.push_back(attributes_as_json(child));
  }
  return caps;
}

std::string link_of(const gateway::Offer& offer, const View& view) {
  return fmt::format("{}?t=get&id={}&apikey={}", view.endpoint, percent_encode(offer.id), percent_encode(view.key));
}

OrderedJson item_as_json(const gateway::Offer& offer, const View& view) {
  const gateway::Hit& hit = offer.hit;
  auto attributes = OrderedJson::object();
  for (const auto& [name, value] : hit.attributes) {
    auto& known = attributes[name];
    if (known.is_string()) known = OrderedJson::array({known});
    known.is_array() ? known.push_back(value) : void(known = value);
  }
  const std::string link = link_of(offer, view);
  return {{"title", hit.title},
          {"guid", offer.id},
          {"link", link},
          {"comments", hit.comments},
          {"pubDate", format_rfc2822(hit.published)},
          {"category", hit.category},
          {"size", hit.size},
          {"description", hit.description},
          {"enclosure", link},
          {"attributes", std::move(attributes)}};
}

http::Response results_as_json(const gateway::Results& results, const View& view) {
  auto items = OrderedJson::array(), left_out = OrderedJson::array();
  for (const auto& offer : results.offers) items.push_back(item_as_json(offer, view));
  for (const auto& [name, fault] : results.left_out) {
    left_out.push_back({{"indexer", name}, {"reason", fault.label()}, {"detail", fault.message}});
  }
  OrderedJson channel{{"offset", results.offset}, {"total", results.total}, {"leftOut", std::move(left_out)}};
  channel["items"] = std::move(items);
  return json_response("results", {{"channel", std::move(channel)}});
}

void add_item(pugi::xml_node channel, const gateway::Offer& offer, const View& view) {
  const gateway::Hit& hit = offer.hit;
  const std::string link = link_of(offer, view), size = std::to_string(hit.size);
  auto item = channel.append_child("item");
  item.append_child("title").text().set(hit.title.c_str());
  add_element(item, "guid", {{"isPermaLink", "false"}}).text().set(offer.id.c_str());
  add_texts(item, {{"link", link}, {"comments", hit.comments}});
  add_element(item, "enclosure", {{"url", link}, {"type", media_type_of(hit.protocol)}, {"length", size}});
  add_texts(item, {{"pubDate", format_rfc2822(hit.published)},
                   {"category", hit.category},
                   {"size", size},
                   {"description", hit.description}});
  const char* element = hit.protocol == gateway::Protocol::usenet ? "newznab:attr" : "torznab:attr";
  for (const auto& [name, value] : hit.attributes) add_element(item, element, {{"name", name}, {"value", value}});
}

http::Response results_as_xml(const gateway::Results& results, const View& view) {
  pugi::xml_document document;
  auto channel = add_element(document, "rss",
                             {{"version", "2.0"},
                              {"xmlns:atom", "http://www.w3.org/2005/Atom"},
                              {"xmlns:newznab", "http://www.newznab.com/DTD/2010/feeds/attributes/"},
                              {"xmlns:torznab", "http://torznab.com/schemas/2015/feed"},
                              {"xmlns:weir", "urn:weir:gateway"}})
                     .append_child("channel");
  add_texts(channel, {{"title", "Weir"}, {"description", "Search results"}, {"link", view.endpoint}});
  add_element(channel, "newznab:response",
              {{"offset", std::to_string(results.offset)}, {"total", std::to_string(results.total)}});
  for (const auto& [name, fault] : results.left_out) {
    add_element(channel, "weir:leftOut", {{"indexer", name}, {"reason", fault.label()}, {"detail", fault.message}});
  }
  for (const auto& offer : results.offers) add_item(channel, offer, view);
  return xml_response(document);
}

}  // namespace

const char* media_type_of(gateway::Protocol protocol) {
  return protocol == gateway::Protocol::usenet ? "application/x-nzb" : "application/x-bittorrent";
}

http::Response render_caps(const feed::Caps& caps, const View& view) {
  // Prowlarr reads music from audio-search only.
  static const std::pair<const char*, const char*> modes[] = {{"search", "search"},      {"tv-search", "tvsearch"},
                                                              {"movie-search", "movie"}, {"music-search", "music"},
                                                              {"audio-search", "music"}, {"book-search", "book"}};
  pugi::xml_document document;
  auto root = document.append_child("caps");
  add_element(
      root, "server",
      {{"appversion", WEIR_VERSION}, {"version", "2.0"}, {"title", "Weir"}, {"strapline", "Many indexers as one"}});
  add_element(root, "limits", {{"max", std::to_string(largest_page)}, {"default", "100"}});
  const auto searching = root.append_child("searching");
  for (const auto& [element, function] : modes) {
    const bool is_offered = caps.searches.contains(function);
    add_element(searching, element,
                {{"available", is_offered ? "yes" : "no"},
                 {"supportedParams", is_offered ? join(caps.searches.at(function), ",") : "q"}});
  }
  std::map<int, pugi::xml_node> parents{{0, root.append_child("categories")}};
  for (const auto& [id, name, parent] : caps.categories) {
    const auto element =
        add_element(parents[parent], parent == 0 ? "category" : "subcat", {{"id", std::to_string(id)}, {"name", name}});
    if (parent == 0) parents[id] = element;
  }
  return view.as_json ? json_response("caps", caps_as_json(root)) : xml_response(document);
}

http::Response render_results(const gateway::Results& results, const View& view) {
  http::Response response = view.as_json ? results_as_json(results, view) : results_as_xml(results, view);
  Strings left_out;
  for (const auto& [name, fault] : results.left_out) left_out.push_back(percent_encode(name) + '=' + fault.label());
  if (!left_out.empty()) response.headers.emplace_back("X-Weir-Left-Out", join(left_out, ", "));
  return response;
}

http::Response render_error(int code, const std::string& description) {
  pugi::xml_document document;
  add_element(document, "error", {{"code", std::to_string(code)}, {"description", one_line(description)}});
  return xml_response(document);
}

}  // namespace weir::api::newznab
