#include "polling/categories.hpp"

#include "store/rules.hpp"

namespace weir::polling {
namespace {

Result<store::Category> stored_category(store::Sql& sql, const std::string& name) {
  if (auto category = store::find_category(sql, name)) return *category;
  return fail(Errc::not_found, "no category \"{}\"", one_line(name));
}

Result<store::Category> store_edited(delivery::Journal& journal, store::Category category, const CategoryEdit& edit) {
  category.name = trim(edit.name.value_or(category.name));
  category.save_path = trim(edit.save_path.value_or(category.save_path));
  category.mode = edit.mode.value_or(category.mode);
  if (category.name.empty()) return fail(Errc::invalid, "category name is empty");
  if (category.name != one_line(category.name) || category.save_path != one_line(category.save_path)) {
    return fail(Errc::invalid, "a category's name and save path cannot hold control characters");
  }
  if (const auto other = store::find_category(journal.sql, category.name); other && other->id != category.id) {
    return fail(Errc::conflict, "Category already exists");
  }
  store::save_category(journal.sql, category);
  journal.effects.fills_outbox = store::retry_grabs(journal.sql, std::nullopt) > 0;  // some may be stuck on its path
  return category;
}

}  // namespace

Result<store::Category> add_category(Pipeline& pipeline, const CategoryEdit& category) {
  return pipeline.outbox.transact([&](delivery::Journal& journal) { return store_edited(journal, {}, category); });
}

Result<EditedCategory> edit_category(Pipeline& pipeline, const std::string& name, const CategoryEdit& edit) {
  return pipeline.outbox.transact([&](delivery::Journal& journal) -> Result<EditedCategory> {
    EditedCategory edited{TRY(store_edited(journal, TRY(stored_category(journal.sql, name)), edit))};
    if (edited.category.name == name) return edited;
    edited.relabelled = store::relabel_grabs(journal.sql, name, edited.category.name);
    for (auto& stored : store::all_rules(journal.sql)) {
      if (stored.rule.add.category != name) continue;
      stored.rule.add.category = edited.category.name;
      store::save_rule(journal.sql, stored);
      ++edited.rules;
    }
    for (auto& stored : store::all_subscriptions(journal.sql)) {
      const auto follow = [&](subscription::Reference& category) {
        if (category.text == name && !category.is_number) category.text = edited.category.name;
      };
      follow(stored.document.category);
      for (auto& mapping : stored.document.category_map) follow(mapping.category);
      store::save_subscription(journal.sql, stored);
    }
    return edited;
  });
}

Result<std::int64_t> remove_category(Pipeline& pipeline, const std::string& name) {
  return pipeline.context.db.write([&](store::Sql& sql) -> Result<std::int64_t> {
    store::remove_category(sql, TRY(stored_category(sql, name)).id);
    return store::relabel_grabs(sql, name, "");
  });
}

}  // namespace weir::polling
