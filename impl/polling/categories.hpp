#pragma once

#include "polling/pipeline.hpp"
#include "store/categories.hpp"

namespace weir::polling {

struct CategoryEdit {
  std::optional<std::string> name;
  std::optional<std::string> save_path;
  std::optional<Engine> mode;
};

struct EditedCategory {
  store::Category category;
  std::int64_t relabelled = 0;  // delivered downloads that follow a new name
  std::int64_t rules = 0;       // and rules
};

Result<store::Category> add_category(Pipeline& pipeline, const CategoryEdit& category);
Result<EditedCategory> edit_category(Pipeline& pipeline, const std::string& name, const CategoryEdit& edit);
// Returns how many delivered downloads lose the label. Rules keep it, and then use the default destination.
Result<std::int64_t> remove_category(Pipeline& pipeline, const std::string& name);

}  // namespace weir::polling
