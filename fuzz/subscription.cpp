#include "base/json_reader.hpp"
#include "subscription/indexer_items.hpp"
#include "subscription/verdict.hpp"
#include "support/target.hpp"

namespace weir::fuzz {

// A subscription as the API takes it, and as an entry of a bundle.
void check(std::string_view input) {
  using namespace subscription;
  const auto read = parse_json(input, "the input").and_then(read_subscription);
  if (!read) return require_readable(read.error());
  if (const auto usable = check_subscription(*read, 5min); !usable) return require_readable(usable.error());
  const auto stored = nlohmann::json::parse(write_subscription(*read).dump());
  require_equal(write_subscription(read_subscription(stored).value()).dump(), stored.dump(), "it reads back whole");

  const Time now(Seconds(1'800'000'000));
  const auto variety = static_cast<int>(input.size() % 40);
  require(next_run(*read, read->name, variety, now) > now, "it is due in the future");
  Fields query;
  add_search(query, read->source_categories, read->indexer_search);
  require(find_field(query, "q").value_or("") == read->indexer_search.query, "its search is sent as it was typed");
  const Candidate candidate{.entry = {.title = read->name,
                                      .published = now,
                                      .language = variety % 2 == 0 ? "en-GB" : "German",
                                      .duration = 30s * variety},
                            .height = 40 * variety,
                            .is_wanted_asset = variety != 0};
  const auto rejection = Judge::compile(*read).value().reason_to_skip(candidate, variety % 3 == 0);
  require(!rejection || is_utf8(judge::describe(*rejection)), "a reason is UTF-8");
}

}  // namespace weir::fuzz
