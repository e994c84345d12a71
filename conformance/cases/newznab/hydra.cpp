#include "conformance/cases/newznab/hydra.hpp"

#include <algorithm>
#include <future>
#include <latch>
#include <pugixml.hpp>

namespace conform {
namespace {

Entry read_entry(pugi::xml_node item) {
  const auto enclosure = item.child("enclosure");
  Entry entry{item.child_value("title"),
              item.child_value("guid"),
              item.child_value("link"),
              item.child_value("comments"),
              item.child_value("pubDate"),
              item.child_value("category"),
              item.child_value("description"),
              enclosure.attribute("url").value(),
              enclosure.attribute("type").value(),
              enclosure.attribute("length").value()};
  for (const auto child : item) {
    const std::string name = child.name();
    if (!name.ends_with(":attr")) continue;
    entry.attributes.emplace_back(child.attribute("name").value(), child.attribute("value").value());
    const std::string declaration = "xmlns:" + name.substr(0, name.find(':'));
    for (auto scope = child; scope && entry.attribute_namespace.empty(); scope = scope.parent()) {
      entry.attribute_namespace = scope.attribute(declaration.c_str()).value();
    }
  }
  return entry;
}

}  // namespace

Strings Entry::values(const std::string& attribute) const {
  Strings found;
  for (const auto& [name, value] : attributes) {
    if (name == attribute) found.push_back(value);
  }
  return found;
}

std::int64_t Entry::unix_date() const { return mocks::parse_time(date, "%a, %d %b %Y %T %z"); }

Answer::Answer(Response response) : Response(std::move(response)) {
  if (!mocks::trim(body).starts_with('<')) return;
  pugi::xml_document document;
  const auto is_illegal = [](unsigned char c) { return c < ' ' && std::isspace(c) == 0; };
  if (!document.load_string(body.c_str()) || std::ranges::any_of(body, is_illegal)) {
    throw std::runtime_error("expected: well-formed XML from " + request + "\nactual:   " + body.substr(0, 300));
  }
  error = document.child("error").attribute("code").as_int();
  description = document.child("error").attribute("description").value();
  const auto channel = document.child("rss").child("channel");
  offset = channel.child("newznab:response").attribute("offset").value();
  total = channel.child("newznab:response").attribute("total").value();
  if (channel) items_.emplace();
  for (const auto item : channel.children("item")) items_->push_back(read_entry(item));
}

const std::vector<Entry>& Answer::items() const {
  if (!items_) throw std::runtime_error("expected: a feed from " + request + "\nactual:   " + body.substr(0, 300));
  return *items_;
}

Strings Answer::titles() const {
  Strings all;
  for (const Entry& entry : items()) all.push_back(entry.title);
  return all;
}

Strings Answer::select(const char* path) const {
  pugi::xml_document document;
  document.load_string(body.c_str());
  Strings texts;
  for (const auto& match : document.select_nodes(path)) {
    texts.emplace_back(match.attribute() ? match.attribute().value() : match.node().child_value());
  }
  return texts;
}

Hydra::Hydra(Case& c)
    : case_(&c),
      server_(&c.server()),
      key_(c.has("own-server") ? c.name("client") : server_->variable("api_key")),
      client_keys_{"another-" + key_, key_} {}

// JSON is YAML.
void Hydra::write_files() const {
  server_->write_file("app.yaml", app_.dump(1));
  server_->write_file("indexers.yaml", Json::object().with("indexers", indexers_).dump(1));
  server_->write_file("api-keys.yaml", Json{{"apiKeys", indexer_keys_}, {"hydraApiKeys", client_keys_}}.dump(1));
}

mocks::Indexer& Hydra::add(const std::string& name, const Json& settings, mocks::IndexerTraits traits) {
  if (traits.key == mocks::IndexerTraits().key) traits.key += name;
  auto& indexer = case_->mock<mocks::Indexer>(std::move(traits));
  indexers_.push_back(Json{{"name", name}, {"host", indexer.url()}, {"apiKeyRef", name + "_key"}}.merged(settings));
  indexer_keys_ = indexer_keys_.with(name + "_key", indexer.key());
  write_files();
  return indexer;
}

void Hydra::set_app(const Json& settings) {
  app_ = settings;
  write_files();
}

void Hydra::set_client_keys(const Strings& keys) {
  client_keys_ = keys;
  write_files();
}

Hydra Hydra::replica() const {
  Hydra other = *this;
  other.server_ = &case_->replica();
  other.write_files();
  return other;
}

Client Hydra::client() const { return server_->anonymous(); }

Answer Hydra::ask(Fields parameters, const std::string& path) const {
  if (mocks::field(parameters, "apikey").empty()) parameters.emplace_back("apikey", key_);
  return Answer(client().get(path, parameters));
}

Answer Hydra::search(const std::string& words, Fields more, const std::string& path) const {
  if (!words.empty()) more.emplace_back("q", words);
  if (mocks::field(more, "t").empty()) more.emplace_back("t", "search");
  return ask(std::move(more), path);
}

Answer Hydra::download(const Entry& entry) const { return Answer(client().get(entry.url)); }

Strings Hydra::walk(int limit, const Fields& more) const {
  constexpr int most_pages = 200;
  Strings all;
  for (int page = 0; page < most_pages && std::ssize(all) == page * limit; ++page) {
    Fields parameters = more;
    parameters.insert(parameters.end(), {{"offset", std::to_string(page * limit)}, {"limit", std::to_string(limit)}});
    for (const std::string& title : search("", parameters).titles()) all.push_back(title);
  }
  return all;
}

double Hydra::metric(const std::string& series) const {
  for (const std::string& line : mocks::split(client().get("/metrics").body, '\n')) {
    if (line.starts_with(series + " ")) return std::stod(line.substr(series.size()));
  }
  return -1;
}

std::vector<int> burst(int count, const std::function<Answer(int)>& call) {
  std::latch ready(count);
  std::vector<std::future<int>> calls(count);
  for (int at = 0; at < count; ++at) {
    calls[at] = std::async(std::launch::async, [&, at] {
      ready.arrive_and_wait();
      return call(at).error;
    });
  }
  std::vector<int> codes(count);
  std::ranges::transform(calls, codes.begin(), [](auto& one) { return one.get(); });
  return codes;
}

}  // namespace conform
