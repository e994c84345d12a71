#include <nlohmann/json.hpp>

#include "feed/date.hpp"
#include "feed/newznab.hpp"
#include "support/files.hpp"

namespace weir::feed {
namespace {

std::vector<nlohmann::json> corpus_rows(const char* file) {
  std::vector<nlohmann::json> rows;
  for (const auto& line : split_list(test::contents_of(test::corpus_dir / file), "\n")) {
    rows.push_back(nlohmann::json::parse(line));
  }
  EXPECT_FALSE(rows.empty()) << file;
  return rows;
}

void expect_items(const Feed& feed, const nlohmann::json& expected) {
  ASSERT_EQ(feed.items.size(), expected.value("items", 0U));
  if (!expected.contains("first")) return;
  const Item& item = feed.items[0];
  const nlohmann::json read{{"title", item.title},
                            {"guid", item.guid},
                            {"download_url", item.download_url},
                            {"size", item.size},
                            {"published", item.published ? format_rfc3339(*item.published) : ""}};
  for (const auto& [field, value] : expected["first"].items()) EXPECT_EQ(read.at(field), value) << field;
}

TEST(FeedCorpus, RecordedDocuments) {
  REQUIRE_CORPUS();
  for (const auto& row : corpus_rows("feeds/expected.jsonl")) {
    SCOPED_TRACE(row["file"]);
    const auto document = read_document(test::contents_of(test::corpus_dir / "feeds" / row["file"]));
    const std::string kind = document ? std::array{"feed", "caps", "error"}[document->index()] : "not_a_feed";
    EXPECT_EQ(kind, row.value("well_formed", true) ? row.value("kind", "") : "not_a_feed");
    if (kind == "feed") expect_items(std::get<Feed>(*document), row);
    EXPECT_TRUE(kind != "caps" || !std::get<Caps>(*document).categories.empty());
  }
}

TEST(FeedCorpus, ReportedFeeds) {
  REQUIRE_CORPUS();
  for (const auto& row : corpus_rows("reported/cases.jsonl")) {
    if (row["kind"] != "feed") continue;
    SCOPED_TRACE(row["id"]);
    const auto feed = read_feed(test::contents_of(test::corpus_dir / "reported" / row["input"]));
    EXPECT_EQ(!feed, row["expected"].value("error", false));
    if (feed) expect_items(*feed, row["expected"]);
  }
}

TEST(FeedCorpus, Dates) {
  REQUIRE_CORPUS();
  for (const auto& row : corpus_rows("dates.jsonl")) {
    const auto time = parse_date(row["text"].get<std::string>());
    EXPECT_EQ(time ? format_rfc3339(*time) : "unknown", row.value("utc", "")) << row["text"];
  }
}

}  // namespace
}  // namespace weir::feed
