#include "store/categories.hpp"

namespace weir::store {

void read_row(Rows& rows, Category& category) {
  rows.read(category.id, category.name, category.save_path, category.mode);
}

std::vector<Category> all_categories(Sql& sql) { return sql.all<Category>("SELECT * FROM categories ORDER BY name"); }

std::optional<Category> find_category(Sql& sql, const std::string& name) {
  return sql.one<Category>("SELECT * FROM categories WHERE name = ?", name);
}

std::optional<Category> category_by_reference(Sql& sql, const std::string& reference) {
  return sql.one<Category>("SELECT * FROM categories WHERE name = ?1 OR id = ?1 ORDER BY name != ?1", reference);
}

void save_category(Sql& sql, Category& category) {
  sql.run("REPLACE INTO categories VALUES (nullif(?, 0), ?, ?, ?)", category.id, category.name, category.save_path,
          category.mode);
  category.id = sql.last_id();
}

void remove_category(Sql& sql, Id id) { sql.run("DELETE FROM categories WHERE id = ?", id); }

}  // namespace weir::store
