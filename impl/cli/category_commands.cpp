#include "base/url.hpp"
#include "cli/lookups.hpp"

namespace weir::cli {
namespace {

Result<> list_categories(Call& call) {
  const Json categories = TRY(call.get("/api/categories"));
  return call.table(categories, categories, {{"CATEGORY", "name"}, {"ENGINE", "mode"}, {"SAVE PATH", "save_path"}},
                    "No categories yet. Add one with \"weir category add NAME --save-path DIR\".");
}

Result<> add_category(Call& call) {
  return call.done(TRY(call.send("POST", "/api/categories", TRY(call.body()))), "Added category " + call.text("NAME"));
}

Result<> edit_category(Call& call) {
  const auto name = text_at(TRY(find_category(call, call.text("CATEGORY"))), "name");
  const Json saved = TRY(call.send("PUT", "/api/categories/" + percent_encode(name), TRY(call.body())));
  return call.done(saved, "Saved category " + text_at(saved, "name"));
}

Result<> remove_category(Call& call) {
  const auto name = text_at(TRY(find_category(call, call.text("CATEGORY"))), "name");
  const Json rules = TRY(call.get("/api/rss/rules"));
  const auto users = std::count_if(rules.begin(), rules.end(),
                                   [&](const Json& rule) { return text_at(rule, "assignedCategory") == name; });
  TRY(call.confirm(fmt::format("Remove category {}, which is named by {}?", name, counted(users, "rule"))));
  return call.done(TRY(call.send("DELETE", "/api/categories/" + percent_encode(name))), "Removed category " + name);
}

}  // namespace

Commands category_commands() {
  using enum Value;
  const Option category{"CATEGORY", text, "Its name"};
  const Options category_fields =
      Options{{"--save-path", path, "Where its downloads go", "/save_path"},
              {"--engine", text, "Whose clients and way out it uses", "/mode", "race|hoard"}} +
      remote_options();
  return {{"category", "Say where downloads go"},
          {"category list", "List the categories", list_categories, remote_options(), "weir category list"},
          {"category add", "Add a category", add_category,
           Options{{"NAME", text, "Its name", "/name"}} + category_fields, "weir category add tv --save-path /srv/tv"},
          {"category edit", "Change or rename a category", edit_category,
           Options{category, {"--name", text, "A new name; rules follow it", "/name"}} + category_fields,
           "weir category edit tv --engine hoard"},
          {"category remove", "Remove a category", remove_category, Options{category} + confirm_options(),
           "weir category remove tv"}};
}

}  // namespace weir::cli
