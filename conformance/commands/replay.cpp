#include "conformance/commands/replay.hpp"

#include <filesystem>

#include "conformance/cases/support/downloader.hpp"
#include "conformance/harness/transcript.hpp"

namespace conform {
namespace {

void expect_first_item(const Json& articles, const Json& first) {
  if (!first["guid"].exists() && !first["title"].exists()) return;
  const Json article =
      first["guid"].exists() ? articles.find("id", first["guid"]) : articles.find("title", first["title"]);
  ASSERT_TRUE(article.exists()) << "expected: an article like " << first << "\nactual:   the ids "
                                << excerpt(articles.pluck("id").dump());
  if (first["title"].exists()) {
    EXPECT_IS(article["title"], first["title"]);
  }
  if (first["download_url"].exists()) {
    EXPECT_IS(article["torrentURL"], first["download_url"]);
  }
  if (!first["published"].exists()) return;
  EXPECT_IS(unix_time_of(article["date"]), mocks::parse_time(first["published"].str(), "%Y-%m-%dT%TZ"))
      << article["date"] << " is not " << first["published"];
}

// No rule watches the feed, so no address inside it is ever requested.
void replay(Case& c, const std::string& file, const Json& expected) {
  if (c.has("setting:rss.max_articles")) c.configure({{"rss.max_articles", 10000}});
  Qbit qb(c);
  const Json feed = qb.item(qb.add_document(mocks::read_file(file)).path);
  if (expected["well_formed"] == false) return;
  const bool is_feed = expected["kind"].otherwise("feed") == "feed";
  EXPECT_IS(feed["hasError"], !is_feed);
  const auto stored = static_cast<std::int64_t>(feed["articles"].size());
  if (!is_feed || expected["items"].exists()) {
    // Items that share an identity are one article.
    const auto items = expected["items"].otherwise(0).integer();
    EXPECT_TRUE(stored <= items && (stored > 0 || items == 0))
        << "expected: the articles of " << items << " items\nactual:   " << stored << " articles";
  }
  expect_first_item(feed["articles"], expected["first"]);
}

}  // namespace

std::vector<Json> read_expectations(const std::string& folder) {
  std::vector<Json> lines;
  if (!std::filesystem::exists(folder + "/expected.jsonl")) return lines;
  for (const std::string& line : mocks::split(mocks::read_file(folder + "/expected.jsonl"), '\n')) {
    try {
      if (!mocks::trim(line).empty()) lines.push_back(Json::parse(line).with("file", Json::parse(line)["file"].str()));
    } catch (const std::runtime_error&) {
      throw std::runtime_error(folder + "/expected.jsonl: not an object with a file: " + printable(excerpt(line, 80)));
    }
  }
  return lines;
}

std::vector<CaseInfo> replay_cases(const std::string& folder) {
  std::vector<Json> recordings = read_expectations(folder);
  const Json listed = Json(recordings).pluck("file");
  for (const std::string& file : mocks::files_below(folder)) {
    const std::string name = std::filesystem::relative(file, folder);
    const bool looks_like_one = name.ends_with(".xml") || name.ends_with(".rss") || name.ends_with(".atom");
    if (looks_like_one && !listed.includes(name)) recordings.push_back(Json::object().with("file", name));
  }
  if (recordings.empty()) throw std::runtime_error("no expected.jsonl, and no .xml, .rss or .atom file, in " + folder);
  std::vector<CaseInfo> cases;
  for (const Json& expected : recordings) {
    const std::string file = folder + "/" + expected["file"].str();
    if (!std::filesystem::exists(file)) throw std::runtime_error("expected.jsonl names " + file + ", which is missing");
    cases.push_back(
        {"replay/" + expected["file"].str(), {replayed_requirement}, {}, [=](Case& c) { replay(c, file, expected); }});
  }
  return cases;
}

}  // namespace conform
