#include <lz4.h>

#include <algorithm>

#include "gateway/page.hpp"

// Numbers are little-endian base-128, and a text or a list follows its length.
namespace weir::gateway {
namespace {

// Replicas of two versions can share one Redis, so a change of the layout changes this number.
constexpr std::uint64_t page_format = 1;

struct PageWriter {
  void operator()(const auto&... values) { (field(values), ...); }

  void field(const std::string& text) {
    field(text.size());
    bytes += text;
  }
  void field(const Fields& fields) {
    field(fields.size());
    for (const auto& pair : fields) (*this)(pair.first, pair.second);
  }
  void field(Time time) { field(unix_seconds(time)); }
  void field(auto number) {
    auto rest = static_cast<std::uint64_t>(number);
    for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
    bytes += static_cast<char>(rest);
  }

  std::string& bytes;
};

struct PageReader {
  void operator()(auto&... values) { (field(values), ...); }

  void field(std::string_view& text) {
    text = rest.substr(0, count());
    rest.remove_prefix(text.size());
  }
  void field(std::string& text) {
    std::string_view view;
    field(view);
    text = view;
  }
  void field(Fields& fields) {
    fields.resize(count());
    for (auto& pair : fields) (*this)(pair.first, pair.second);
  }
  void field(Time& time) { time = Time(Seconds(number())); }
  template <class Number>
  void field(Number& value) {
    value = static_cast<Number>(number());
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest.empty() && !broken; shift += 7) {
      const auto byte = static_cast<unsigned char>(rest.front());
      rest.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    broken = true;
    return 0;
  }

  std::size_t count() {
    const auto value = number();
    broken |= value > rest.size();
    return broken ? 0 : value;
  }

  std::string_view rest;
  bool broken = false;
};

void visit_paging(auto& codec, auto& paging) { codec(paging.next_offset, paging.claimed_total, paging.has_more); }

void visit_stub(auto& codec, auto& hit) { codec(hit.identity, hit.title, hit.protocol, hit.size, hit.published); }

void visit_hit(auto& codec, auto& hit) {
  visit_stub(codec, hit);
  codec(hit.source.guid, hit.source.enclosure, hit.source.id, hit.source.from_local, hit.comments, hit.category,
        hit.description, hit.attributes);
}

}  // namespace

std::string encode_paging(const Paging& paging) {
  std::string bytes;
  PageWriter writer{bytes};
  writer(page_format);
  visit_paging(writer, paging);
  return bytes;
}

void append_hit(std::string& bytes, const Hit& hit) {
  const std::size_t start = bytes.size();
  PageWriter writer{bytes};
  visit_hit(writer, hit);
  std::string length;
  PageWriter{length}(bytes.size() - start);
  bytes.insert(start, length);
}

std::optional<Page> decode_page(std::string bytes) {
  Page page{{}, std::make_shared<const std::string>(std::move(bytes))};
  PageReader reader{*page.bytes};
  if (reader.number() != page_format) return std::nullopt;
  visit_paging(reader, page);
  while (!reader.rest.empty() && !reader.broken) {
    Stub& stub = page.hits.emplace_back();
    reader(stub.encoded);
    PageReader inner{stub.encoded};
    visit_stub(inner, stub);
    reader.broken |= inner.broken;
  }
  if (reader.broken) return std::nullopt;
  std::ranges::stable_sort(page.hits, std::greater(), &Stub::published);
  return page;
}

Hit decode_hit(const Stub& stub) {
  Hit hit;
  PageReader reader{stub.encoded};
  visit_hit(reader, hit);
  return hit;
}

std::string pack_page(const Page& page) {
  const int size = static_cast<int>(page.bytes->size()), room = LZ4_compressBound(size);
  std::string packed;
  PageWriter{packed}(size);
  const std::size_t start = packed.size();
  packed.resize(start + room);
  packed.resize(start + LZ4_compress_default(page.bytes->data(), &packed[start], size, room));
  return packed;
}

std::optional<Page> unpack_page(std::string_view packed) {
  constexpr std::size_t best_ratio = 255;  // of LZ4
  PageReader reader{packed};
  const std::uint64_t size = reader.number();
  if (size > std::min<std::size_t>(packed.size() * best_ratio, LZ4_MAX_INPUT_SIZE)) return std::nullopt;
  std::string bytes(size, 0);
  const int unpacked = LZ4_decompress_safe(reader.rest.data(), bytes.data(), static_cast<int>(reader.rest.size()),
                                           static_cast<int>(size));
  return unpacked == std::ssize(bytes) ? decode_page(std::move(bytes)) : std::nullopt;
}

}  // namespace weir::gateway
