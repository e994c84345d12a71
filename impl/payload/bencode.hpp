#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace weir::payload {

struct BencodeLimits {
  std::size_t depth = 100;
  std::size_t values = 2'000'000;
};

// A bencoded value and everything inside it, as views into the bytes that were parsed.
class Bencode {
  struct Node {
    std::string_view raw;
    std::size_t span;  // how many nodes this one and its contents take
  };

 public:
  // Asking for what is not there gives an absent value, so look-ups can be chained.
  class Value {
   public:
    explicit Value(const Node* node = nullptr) : node_(node) {}

    std::string_view raw() const { return node_ ? node_->raw : ""; }
    bool is_dictionary() const { return raw().starts_with('d'); }
    std::optional<std::int64_t> integer() const;
    std::optional<std::string_view> string() const;
    std::vector<Value> values() const;           // of a list or a dictionary
    std::vector<std::string_view> keys() const;  // of a dictionary, in the order of its values
    Value operator[](std::string_view key) const;

   private:
    const Node* node_;
  };

  // Reads the first value; whatever follows it is left alone. The error gives the byte offset.
  static Result<Bencode> parse(std::string_view bytes, const BencodeLimits& limits = {});
  Value root() const { return Value(nodes_.data()); }

 private:
  std::vector<Node> nodes_;  // in document order
};

}  // namespace weir::payload
