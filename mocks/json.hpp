#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace mocks {

// An immutable JSON value for reading answers that cannot be trusted. Looking up what is not there gives an absent
// value; asking for the wrong type throws std::runtime_error, saying what was found.
class Json {
 public:
  Json() = default;  // absent
  Json(std::nullptr_t);
  Json(bool value);
  Json(double value);
  Json(std::int64_t value);
  template <std::integral Number>
  Json(Number value) : Json(static_cast<std::int64_t>(value)) {}
  Json(const char* text);
  Json(const std::string& text);
  Json(const std::vector<std::string>& texts);
  Json(const std::vector<Json>& values);
  // {{"a", 1}, {"b", 2}} is an object; anything else is a list.
  Json(std::initializer_list<Json> values);

  static Json parse(std::string_view text);
  static Json object();
  static Json list();

  Json operator[](std::string_view key) const;
  Json at(std::size_t index) const;
  // The first entry of a list whose `key` equals `value`.
  Json find(std::string_view key, const Json& value) const;
  // The `key` of each entry of a list.
  Json pluck(std::string_view key) const;
  Json sorted() const;
  Json otherwise(const Json& fallback) const { return exists() ? *this : fallback; }
  Json with(std::string_view key, const Json& value) const;
  Json without(std::string_view key) const;
  // This object with the members of `other` laid over it, at every depth.
  Json merged(const Json& other) const;

  bool exists() const { return value_ != nullptr; }
  // "absent", "null", "boolean", "number", "string", "array" or "object".
  std::string type() const;
  bool boolean() const;
  std::int64_t integer() const;
  std::string str() const;
  // A string as it is, and any other value as JSON.
  std::string text() const;
  std::vector<std::string> strings() const;
  std::vector<Json> items() const;
  std::vector<std::string> keys() const;
  std::size_t size() const;
  std::string dump(int indent = -1) const;

  // Objects: every member of `part` is here and equal, though objects within may have more members.
  // A string holds its substrings, and a list its entries.
  bool includes(const Json& part) const;
  bool operator==(const Json& other) const;

 private:
  static Json own(nlohmann::json value);
  Json child(const nlohmann::json& value) const;
  const nlohmann::json& as(std::string_view wanted) const;

  std::shared_ptr<const nlohmann::json> value_;
};

std::ostream& operator<<(std::ostream& out, const Json& value);

}  // namespace mocks
