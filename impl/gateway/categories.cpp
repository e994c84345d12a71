#include "gateway/categories.hpp"

namespace weir::gateway {

const std::vector<feed::Category>& standard_categories() {
  // clang-format off
  static const auto tree = [] {
    std::vector<feed::Category> all{
        {1000, "Console"}, {1010, "NDS"}, {1020, "PSP"}, {1030, "Wii"}, {1040, "XBox"}, {1050, "XBox 360"},
        {1080, "PS3"}, {1180, "PS4"},
        {2000, "Movies"}, {2010, "Foreign"}, {2020, "Other"}, {2030, "SD"}, {2040, "HD"}, {2045, "UHD"},
        {2050, "BluRay"}, {2060, "3D"}, {2070, "DVD"}, {2080, "WEB-DL"},
        {3000, "Audio"}, {3010, "MP3"}, {3020, "Video"}, {3030, "Audiobook"}, {3040, "Lossless"}, {3050, "Other"},
        {4000, "PC"}, {4010, "0day"}, {4020, "ISO"}, {4030, "Mac"}, {4050, "Games"},
        {5000, "TV"}, {5010, "WEB-DL"}, {5020, "Foreign"}, {5030, "SD"}, {5040, "HD"}, {5045, "UHD"}, {5050, "Other"},
        {5060, "Sport"}, {5070, "Anime"}, {5080, "Documentary"},
        {6000, "XXX"},
        {7000, "Books"}, {7010, "Mags"}, {7020, "EBook"}, {7030, "Comics"},
        {8000, "Other"}, {8010, "Misc"}};
    for (auto& category : all) category.parent = category.id % 1000 == 0 ? 0 : category.id / 1000 * 1000;
    return all;
  }();
  // clang-format on
  return tree;
}

int category_id(std::string_view label) {
  constexpr int other = 8000;
  int id = 0;
  for (const auto& name : split_list(label, ">/:")) {
    for (const auto& category : standard_categories()) {
      if (category.parent == id && iequals(category.name, name)) id = category.id;
    }
  }
  return id != 0 ? id : parse_number<int>(label).value_or(other);
}

}  // namespace weir::gateway
