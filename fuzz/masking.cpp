#include <cstdint>
#include <cstdlib>

#include "base/secret.hpp"
#include "base/text.hpp"

// A known secret is planted wherever the input has a $.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir;
  constexpr std::string_view known = "kn0wn/s3cret", encoded = "kn0wn%2Fs3cret", key = "0123456789abcdefPlanted";
  [[maybe_unused]] static const bool is_registered = (register_secret(known), true);
  const std::string input(reinterpret_cast<const char*>(data), size);
  const auto check = [](const std::string& masked, std::string_view secret) {
    if (masked.find(secret) != std::string::npos) std::abort();
  };

  for (const std::string_view secret : {known, encoded}) {
    const std::string text = replace_all(input, "$", secret);
    for (const std::string& masked : {mask(text), mask_url(text)}) {
      check(masked, secret);
      if (is_utf8(text) && !is_utf8(masked)) std::abort();
    }
  }
  // One that Weir was never told of must go by its place in the address, whatever surrounds that.
  if (input.find("Planted") != std::string::npos) return 0;
  std::string path = input;
  std::erase_if(path, [](char c) { return std::string_view(" \t\r\n\"<>").find(c) != std::string_view::npos; });
  const std::string k(key);
  for (const std::string& url :
       {"https://t.example/" + path + "?passkey=" + k, "https://t.example/" + path + "/" + k + "/rss",
        "https://t.example/" + path + "/123." + k, "https://me:" + k + "@t.example/" + path}) {
    check(mask_url(url), key);
    check(mask(input + " " + url + " " + input), key);
  }
  return 0;
}
