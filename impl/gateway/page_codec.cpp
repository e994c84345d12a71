#include "gateway/page.hpp"

// Numbers are little-endian base-128, and a text or a list follows its length.
namespace weir::gateway {
namespace {

// Replicas of two versions can share one Redis, so a change of the layout changes this number.
constexpr std::uint64_t page_format = 1;

class PageWriter {
 public:
  void field(const std::string& text) {
    field(text.size());
    bytes += text;
  }
  void field(Time time) { field(unix_seconds(time)); }
  template <class Number>
  void field(Number number) {
    auto rest = static_cast<std::uint64_t>(number);
    for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
    bytes += static_cast<char>(rest);
  }
  void length(const auto& list) { field(list.size()); }

  std::string bytes;
};

class PageReader {
 public:
  explicit PageReader(std::string_view bytes) : rest_(bytes) {}

  void field(std::string& text) {
    text = rest_.substr(0, count());
    rest_.remove_prefix(text.size());
  }
  void field(Time& time) { time = Time(Seconds(number())); }
  template <class Number>
  void field(Number& value) {
    value = static_cast<Number>(number());
  }
  void length(auto& list) { list.resize(count()); }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty() && !broken_; shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    broken_ = true;
    return 0;
  }
  bool read_all() const { return !broken_ && rest_.empty(); }

 private:
  std::size_t count() {
    const auto value = number();
    broken_ |= value > rest_.size();
    return broken_ ? 0 : value;
  }

  std::string_view rest_;
  bool broken_ = false;
};

void visit_page(auto& codec, auto& page) {
  const auto fields = [&](auto&... values) { (codec.field(values), ...); };
  fields(page.next_offset, page.claimed_total, page.has_more);
  codec.length(page.hits);
  for (auto& hit : page.hits) {
    fields(hit.identity, hit.source.guid, hit.source.enclosure, hit.source.id, hit.source.from_local, hit.protocol,
           hit.title, hit.comments, hit.category, hit.description, hit.size, hit.published);
    codec.length(hit.attributes);
    for (auto& attribute : hit.attributes) fields(attribute.first, attribute.second);
  }
}

}  // namespace

std::string encode_page(const Page& page) {
  PageWriter writer;
  writer.field(page_format);
  visit_page(writer, page);
  return std::move(writer.bytes);
}

std::optional<Page> decode_page(std::string_view bytes) {
  PageReader reader(bytes);
  if (reader.number() != page_format) return std::nullopt;
  Page page;
  visit_page(reader, page);
  return reader.read_all() ? std::optional(std::move(page)) : std::nullopt;
}

}  // namespace weir::gateway
