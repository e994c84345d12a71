#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace weir {

// Errc::invalid says that `what` is not JSON, or nests too deep.
Result<nlohmann::json> parse_json(std::string_view text, std::string_view what);

// For lenient formats. What is missing, of another type, or asked of a value that is no object, is null or empty.
const nlohmann::json& member_of(const nlohmann::json& object, const char* name);
std::string text_member(const nlohmann::json& object, const char* name);

// The spellings of an enum's values, in their order. Found by argument-dependent look-up.
template <class Enum>
concept NamedEnum = requires(Enum value) { names_of(value); };

template <NamedEnum Enum>
const char* name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

// Reads the fields of a JSON object into typed values. An absent or null field leaves its value alone. The first fault
// is kept, so a caller reads everything and then asks once.
class JsonReader {
 public:
  explicit JsonReader(const nlohmann::json& object) : object_(object) {
    if (!object.is_object()) complain("the document", "an object");
  }

  template <class T>
  JsonReader& read(const char* name, T& value) {
    if (has(name)) convert(field(name), name, value);
    return *this;
  }

  template <class T>
  JsonReader& require(const char* name, T& value) {
    if (!has(name)) complain(name, "given");
    return read(name, value);
  }

  JsonReader& read_within(const char* name, int& value, int least, int most);
  // A list of strings, or one string. Each is split at the separators, and blank and repeated entries are dropped.
  JsonReader& read_list(const char* name, Strings& list, std::string_view separators = "\n");

  const nlohmann::json& field(const char* name) const { return member_of(object_, name); }
  bool has(const char* name) const { return !field(name).is_null(); }
  bool mentions(const char* name) const { return object_.contains(name); }  // also as null

  void refuse(std::string message) {
    if (status_) status_ = fail_as("request.body_invalid", Errc::invalid, "{}", message);
  }

  // Refuses every field but these.
  void allow_only(std::initializer_list<std::string_view> names) {
    for (const auto& entry : object_.items()) {
      if (std::ranges::count(names, entry.key()) == 0) {
        refuse(fmt::format("the field {} is not supported", entry.key()));
      }
    }
  }

  Result<> status() const { return status_; }

 private:
  void complain(std::string_view name, std::string_view wanted) { refuse(fmt::format("{} must be {}", name, wanted)); }

  template <class T>
  void convert(const nlohmann::json& json, const char* name, std::optional<T>& value) {
    convert(json, name, value.emplace(T{}));
  }

  template <class T>
  void convert(const nlohmann::json& json, const char* name, std::vector<T>& values) {
    if (!json.is_array()) return complain(name, "a list");
    values.clear();
    for (const auto& entry : json) convert(entry, name, values.emplace_back());
  }

  template <class T>
  void convert(const nlohmann::json& json, const char* name, T& value) {
    if constexpr (std::is_same_v<T, nlohmann::json>) {
      value = json;
    } else if constexpr (std::is_same_v<T, bool>) {
      json.is_boolean() ? void(value = json.get<bool>()) : complain(name, "true or false");
    } else if constexpr (std::is_same_v<T, std::string>) {
      json.is_string() ? void(value = json.get<std::string>()) : complain(name, "a string");
    } else if constexpr (std::is_integral_v<T>) {
      const auto number = json.is_number_integer() ? parse_number<T>(json.dump()) : std::nullopt;
      number ? void(value = *number) : complain(name, "a whole number within range");
    } else if constexpr (std::is_same_v<T, Seconds>) {
      std::uint32_t count = 0;
      convert(json, name, count);
      value = Seconds(count);
    } else if constexpr (std::is_same_v<T, Instant>) {
      const auto instant = json.is_string() ? parse_rfc3339(json.get<std::string>()) : std::nullopt;
      instant ? void(value = *instant) : complain(name, "a time such as 2026-09-21T14:13:20Z");
    } else if constexpr (NamedEnum<T>) {
      const auto names = names_of(value);
      const auto found = std::ranges::find_if(names, [&](const char* one) { return json == one; });
      if (found == names.end()) return complain(name, "one of " + join(Strings(names.begin(), names.end()), ", "));
      value = static_cast<T>(found - names.begin());
    } else if constexpr (requires { value.read_from(json); }) {
      if (!value.read_from(json)) complain(name, "a string or a number");
    } else {
      JsonReader inner(json);
      read_fields(inner, value);
      if (!inner.status_) refuse(fmt::format("{}: {}", name, inner.status_.error().message));
    }
  }

  const nlohmann::json& object_;
  Result<> status_;
};

template <class T, class Shape = std::identity>
nlohmann::json or_null(const std::optional<T>& value, Shape shape = {}) {
  return value ? nlohmann::json(shape(*value)) : nlohmann::json();
}

inline nlohmann::json or_null(const std::string& text) {
  return text.empty() ? nlohmann::json() : nlohmann::json(text);
}

}  // namespace weir
