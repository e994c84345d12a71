#include "mocks/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>

namespace mocks {

Json Json::own(nlohmann::json value) {
  Json result;
  result.value_ = std::make_shared<const nlohmann::json>(std::move(value));
  return result;
}

Json Json::child(const nlohmann::json& value) const {
  Json result;
  result.value_ = std::shared_ptr<const nlohmann::json>(value_, &value);
  return result;
}

const nlohmann::json& Json::as(std::string_view wanted) const {
  if (type() == wanted) return *value_;
  throw std::runtime_error("expected: a JSON " + std::string(wanted) + "\nactual:   " + dump().substr(0, 300));
}

Json::Json(std::nullptr_t) : Json(own(nullptr)) {}
Json::Json(bool value) : Json(own(value)) {}
Json::Json(double value) : Json(own(value)) {}
Json::Json(std::int64_t value) : Json(own(value)) {}
Json::Json(const char* text) : Json(own(text)) {}
Json::Json(const std::string& text) : Json(own(text)) {}
Json::Json(const std::vector<std::string>& texts) : Json(own(texts)) {}

Json::Json(const std::vector<Json>& values) {
  auto all = nlohmann::json::array();
  for (const Json& value : values) all.push_back(value.exists() ? *value.value_ : nlohmann::json());
  *this = own(std::move(all));
}

Json::Json(std::initializer_list<Json> values) {
  const auto is_member = [](const Json& pair) {
    return pair.type() == "array" && pair.size() == 2 && pair.at(0).type() == "string";
  };
  if (!std::all_of(values.begin(), values.end(), is_member)) {
    *this = Json(std::vector<Json>(values));
    return;
  }
  auto members = nlohmann::json::object();
  for (const Json& pair : values) members[pair.at(0).str()] = *pair.at(1).value_;
  *this = own(std::move(members));
}

Json Json::parse(std::string_view text) {
  auto value = nlohmann::json::parse(text, nullptr, false);
  if (!value.is_discarded()) return own(std::move(value));
  throw std::runtime_error("expected: JSON\nactual:   " + Json(std::string(text.substr(0, 300))).dump());
}

Json Json::object() { return own(nlohmann::json::object()); }
Json Json::list() { return own(nlohmann::json::array()); }

Json Json::operator[](std::string_view key) const {
  if (type() != "object") return {};
  const auto found = value_->find(std::string(key));
  return found == value_->end() ? Json() : child(*found);
}

Json Json::at(std::size_t index) const {
  return type() == "array" && index < value_->size() ? child((*value_)[index]) : Json();
}

Json Json::find(std::string_view key, const Json& value) const {
  for (const Json& item : items()) {
    if (item[key] == value) return item;
  }
  return {};
}

Json Json::pluck(std::string_view key) const {
  std::vector<Json> values;
  for (const Json& item : items()) values.push_back(item[key]);
  return values;
}

Json Json::sorted() const {
  auto copy = as("array");
  auto& entries = copy.get_ref<nlohmann::json::array_t&>();
  std::sort(entries.begin(), entries.end());
  return own(std::move(copy));
}

Json Json::with(std::string_view key, const Json& value) const {
  if (!value.exists()) return without(key);
  auto copy = otherwise(object()).as("object");
  copy[std::string(key)] = *value.value_;
  return own(std::move(copy));
}

Json Json::without(std::string_view key) const {
  auto copy = otherwise(object()).as("object");
  copy.erase(std::string(key));
  return own(std::move(copy));
}

Json Json::merged(const Json& other) const {
  auto copy = otherwise(object()).as("object");
  copy.update(other.otherwise(object()).as("object"), true);
  return own(std::move(copy));
}

std::string Json::type() const { return exists() ? value_->type_name() : "absent"; }
bool Json::boolean() const { return as("boolean").get<bool>(); }
std::int64_t Json::integer() const { return as("number").get<std::int64_t>(); }
std::string Json::str() const { return as("string").get<std::string>(); }
std::string Json::text() const { return type() == "string" ? str() : dump(); }
std::size_t Json::size() const { return type() == "object" ? value_->size() : as("array").size(); }

std::vector<std::string> Json::strings() const {
  std::vector<std::string> texts;
  for (const Json& item : items()) texts.push_back(item.str());
  return texts;
}

std::vector<Json> Json::items() const {
  std::vector<Json> all;
  for (const auto& item : as("array")) all.push_back(child(item));
  return all;
}

std::vector<std::string> Json::keys() const {
  std::vector<std::string> all;
  for (const auto& member : as("object").get_ref<const nlohmann::json::object_t&>()) all.push_back(member.first);
  return all;
}

std::string Json::dump(int indent) const {
  return exists() ? value_->dump(indent, ' ', false, nlohmann::json::error_handler_t::replace) : "(absent)";
}

bool Json::includes(const Json& part) const {
  if (type() == "array") return std::ranges::count(items(), part) > 0;
  if (type() != part.type()) return false;
  if (type() == "string") return str().find(part.str()) != std::string::npos;
  if (type() != "object") return *this == part;
  return std::ranges::all_of(part.keys(), [&](const std::string& key) {
    return part[key].type() == "object" ? (*this)[key].includes(part[key]) : (*this)[key] == part[key];
  });
}

bool Json::operator==(const Json& other) const {
  return exists() && other.exists() ? *value_ == *other.value_ : exists() == other.exists();
}

std::ostream& operator<<(std::ostream& out, const Json& value) { return out << value.dump(); }

}  // namespace mocks
