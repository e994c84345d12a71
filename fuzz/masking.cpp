#include "base/secret.hpp"
#include "base/text.hpp"
#include "support/target.hpp"

namespace weir::fuzz {

// A known secret is planted wherever the input has a $.
void check(std::string_view bytes) {
  constexpr std::string_view known = "kn0wn/s3cret", encoded = "kn0wn%2Fs3cret";
  [[maybe_unused]] static const bool is_registered = (register_secret(known), true);
  const std::string input(bytes);
  for (const std::string_view secret : {known, encoded}) {
    const std::string text = replace_all(input, "$", secret);
    for (const std::string& masked : {mask(text), mask_url(text)}) {
      require(masked.find(secret) == std::string::npos, "a known secret never survives masking");
      require(!is_utf8(text) || is_utf8(masked), "masking keeps UTF-8 whole");
    }
  }

  const std::string key = "0123456789abcdefPlanted";
  std::string path = input;
  std::erase_if(path, [](char c) { return std::string_view(" \t\r\n\"<>").find(c) != std::string_view::npos; });
  if (path.find("Planted") != std::string::npos) return;
  for (const std::string& url :
       {"https://t.example/" + path + "?passkey=" + key, "https://t.example/" + path + "/" + key + "/rss",
        "https://t.example/" + path + "/123." + key, "https://me:" + key + "@t.example/" + path}) {
    for (const std::string& masked : {mask_url(url), mask(input + " " + url + " " + input)}) {
      require(masked.find(key) == std::string::npos, "an unknown key goes by its place in an address");
    }
  }
}

}  // namespace weir::fuzz
