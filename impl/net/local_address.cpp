#include "net/local_address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace weir::net {
namespace {

struct Prefix {
  std::array<std::uint8_t, 12> bytes;
  int bits;

  bool covers(std::span<const std::uint8_t> address) const {
    for (int bit = 0; bit < bits; ++bit) {
      if (((address[bit / 8] ^ bytes.at(bit / 8)) & (0x80 >> (bit % 8))) != 0) return false;
    }
    return true;
  }
};

// From IANA's special-purpose address registries.
constexpr std::array<Prefix, 9> local_v4{{{{0}, 8},
                                          {{10}, 8},
                                          {{100, 64}, 10},
                                          {{127}, 8},
                                          {{169, 254}, 16},
                                          {{172, 16}, 12},
                                          {{192, 0, 0}, 24},
                                          {{192, 168}, 16},
                                          {{224}, 3}}};
constexpr std::array<Prefix, 4> local_v6{
    {{{0xfc}, 7}, {{0xfe, 0x80}, 9}, {{0xff}, 8}, {{0, 0x64, 0xff, 0x9b, 0, 1}, 48}}};
// An IPv4 address follows these: compatible (which holds ::1), mapped, NAT64 and 6to4.
constexpr std::array<Prefix, 4> v4_wrappers{
    {{{0}, 96}, {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}, 96}, {{0, 0x64, 0xff, 0x9b}, 96}, {{0x20, 0x02}, 16}}};

bool is_within(std::span<const Prefix> prefixes, std::span<const std::uint8_t> address) {
  return std::ranges::any_of(prefixes, [&](const Prefix& prefix) { return prefix.covers(address); });
}

}  // namespace

bool is_local_host(const std::string& host) {
  const std::string name = host.substr(0, std::min(host.find('%'), host.find_last_not_of('.') + 1));
  std::array<std::uint8_t, 16> address{};
  if (inet_pton(AF_INET, name.c_str(), address.data()) == 1) return is_within(local_v4, address);
  if (inet_pton(AF_INET6, name.c_str(), address.data()) != 1) {
    return name == "localhost" || name.ends_with(".localhost");
  }
  for (const Prefix& wrapper : v4_wrappers) {
    if (wrapper.covers(address)) return is_within(local_v4, std::span(address).subspan(wrapper.bits / 8));
  }
  return is_within(local_v6, address);
}

}  // namespace weir::net
