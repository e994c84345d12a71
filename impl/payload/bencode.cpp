#include "payload/bencode.hpp"

#include "base/text.hpp"

namespace weir::payload {
namespace {

bool starts_string(std::string_view bytes) { return !bytes.empty() && bytes[0] >= '0' && bytes[0] <= '9'; }

// How many bytes the integer or string at the start takes, if it is well formed and whole.
std::optional<std::size_t> scalar_size(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, 22);  // room for any 64-bit number
  if (head.starts_with('i')) {
    const auto end = head.find('e');
    if (end == std::string_view::npos || !parse_number(head.substr(1, end - 1))) return std::nullopt;
    return end + 1;
  }
  const auto colon = head.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto length = parse_number<std::size_t>(head.substr(0, colon));
  if (!length || *length >= bytes.size() - colon) return std::nullopt;
  return colon + 1 + *length;
}

}  // namespace

Result<Bencode> Bencode::parse(std::string_view bytes, const BencodeLimits& limits) {
  struct Open {
    std::size_t node;
    bool wants_value = false;  // a dictionary has read a key
  };
  Bencode document;
  auto& nodes = document.nodes_;
  std::vector<Open> open;
  std::size_t at = 0;
  const auto broken = [&] { return fail(Errc::invalid, "it is cut short or damaged at byte {}", at); };
  do {
    const std::string_view rest = bytes.substr(at);
    if (rest.starts_with('e') && !open.empty() && !open.back().wants_value) {
      Node& closed = nodes[open.back().node];
      closed = {closed.raw.substr(0, closed.raw.size() - rest.size() + 1), nodes.size() - open.back().node};
      open.pop_back();
      ++at;
      continue;
    }
    if (nodes.size() == limits.values) return fail(Errc::invalid, "it holds more than {} values", limits.values);
    if (!open.empty() && nodes[open.back().node].raw.starts_with('d')) {
      open.back().wants_value = !open.back().wants_value;
      if (open.back().wants_value && !starts_string(rest)) return broken();
    }
    if (rest.starts_with('d') || rest.starts_with('l')) {
      if (open.size() == limits.depth) return fail(Errc::invalid, "it is nested more than {} deep", limits.depth);
      open.push_back({nodes.size()});
      nodes.push_back({rest, 1});
      ++at;
    } else if (const auto size = scalar_size(rest)) {
      nodes.push_back({rest.substr(0, *size), 1});
      at += *size;
    } else {
      return broken();
    }
  } while (!open.empty());
  return document;
}

std::optional<std::int64_t> Bencode::Value::integer() const {
  return raw().starts_with('i') ? parse_number(raw().substr(1, raw().size() - 2)) : std::nullopt;
}

std::optional<std::string_view> Bencode::Value::string() const {
  return starts_string(raw()) ? std::optional(raw().substr(raw().find(':') + 1)) : std::nullopt;
}

std::vector<Bencode::Value> Bencode::Value::values() const {
  std::vector<Value> found;
  for (std::size_t at = 1; node_ && at < node_->span; at += node_[at].span) {
    if (is_dictionary()) ++at;
    found.emplace_back(node_ + at);
  }
  return found;
}

std::vector<std::string_view> Bencode::Value::keys() const {
  std::vector<std::string_view> found;
  for (std::size_t at = 1; is_dictionary() && at < node_->span; at += 1 + node_[at + 1].span) {
    found.push_back(Value(node_ + at).string().value_or(""));
  }
  return found;
}

Bencode::Value Bencode::Value::operator[](std::string_view key) const {
  for (std::size_t at = 1; is_dictionary() && at < node_->span; at += 1 + node_[at + 1].span) {
    if (Value(node_ + at).string() == key) return Value(node_ + at + 1);
  }
  return Value();
}

}  // namespace weir::payload
