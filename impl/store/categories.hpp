#pragma once

#include "base/engine.hpp"
#include "store/database.hpp"

namespace weir::store {

struct Category {
  Id id = 0;
  std::string name;
  std::string save_path;
  Engine mode = Engine::race;
};
void read_row(Rows& rows, Category& category);

std::vector<Category> all_categories(Sql& sql);  // by name
std::optional<Category> find_category(Sql& sql, const std::string& name);
// By its name, else by its id.
std::optional<Category> category_by_reference(Sql& sql, const std::string& reference);
// No category, or an unknown one, is the default engine with no save path.
inline Category category_or_default(Sql& sql, const std::string& name) {
  return find_category(sql, name).value_or(Category{});
}
// Inserts it if its id is 0.
void save_category(Sql& sql, Category& category);
void remove_category(Sql& sql, Id id);

}  // namespace weir::store
