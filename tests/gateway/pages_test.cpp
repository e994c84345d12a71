#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "gateway/merge.hpp"
#include "support/files.hpp"

namespace weir::gateway {
namespace {

using Streams = std::vector<std::vector<Hit>>;

Streams random_streams(bool sorted) {
  Streams streams(*rc::gen::inRange(1, 5));
  int serial = 0;
  for (auto& stream : streams) {
    for (int left = *rc::gen::inRange(0, 30); left > 0; --left) {
      stream.push_back({.identity = std::to_string(++serial),
                        .title = *rc::gen::element<std::string>("", "a", "A", "b", std::to_string(serial)),
                        .size = *rc::gen::inRange(0, 10),
                        .published = Time(Seconds(*rc::gen::inRange(1, 20)))});
    }
    if (sorted) std::ranges::stable_sort(stream, std::greater(), &Hit::published);
  }
  return streams;
}

Strings merged_slice(const Streams& streams, std::size_t page_size, const Selection& selection, bool dedupe) {
  Merge merge(streams.size(), Protocol::usenet, selection, dedupe);
  std::vector<std::size_t> read(streams.size());
  for (auto wanted = merge.advance(); !wanted.empty(); wanted = merge.advance()) {
    for (const std::size_t at : wanted) {
      const std::size_t end = read[at] + page_size;
      std::string bytes = encode_paging({.has_more = end <= streams[at].size()});
      while (read[at] < std::min(end, streams[at].size())) append_hit(bytes, streams[at][read[at]++]);
      merge.add(at, std::make_shared<Page>(decode_page(bytes).value()));
    }
  }
  Strings identities;
  for (const auto& pick : merge.take_picks()) identities.emplace_back(pick.hit->identity);
  return identities;
}

RC_GTEST_PROP(Merge, AgreesWithSortingEverything, (bool dedupe)) {
  const Streams streams = random_streams(true);
  const Selection selection{.offset = *rc::gen::inRange(0U, 40U),
                            .limit = *rc::gen::inRange(0U, 40U),
                            .min_size = *rc::gen::inRange(0, 8),
                            .oldest = Time(Seconds(*rc::gen::inRange(0, 12)))};
  std::vector<Hit> all;
  for (const auto& stream : streams) all.insert(all.end(), stream.begin(), stream.end());
  std::ranges::stable_sort(all, std::greater(), &Hit::published);
  std::set<std::string> titles;
  Strings expected;
  std::size_t position = 0;
  for (const Hit& hit : all) {
    if (hit.size < selection.min_size || hit.published < selection.oldest) continue;
    if (dedupe && !hit.title.empty() && !titles.insert(lower(hit.title)).second) continue;
    if (position++ >= selection.offset && expected.size() < selection.limit) expected.push_back(hit.identity);
  }
  RC_ASSERT(merged_slice(streams, *rc::gen::inRange(1U, 9U), selection, dedupe) == expected);
}

RC_GTEST_PROP(Merge, SlicesFitTogetherEvenIfIndexersDoNotSort, (bool dedupe)) {
  const Streams streams = random_streams(false);
  const std::size_t page_size = *rc::gen::inRange(1U, 9U), limit = *rc::gen::inRange(3U, 20U);
  const Strings whole = merged_slice(streams, page_size, {.limit = 1000}, dedupe);
  Strings joined;
  for (std::size_t offset = 0; offset <= whole.size(); offset += limit) {
    std::ranges::copy(merged_slice(streams, page_size, {offset, limit}, dedupe), std::back_inserter(joined));
  }
  RC_ASSERT(joined == whole);
}

TEST(Page, RecordedAnswersKeepNoKeyAndSurviveTheCache) {
  REQUIRE_CORPUS();
  std::size_t hits = 0;
  for (const auto& file : std::filesystem::directory_iterator(test::corpus_dir / "feeds/nzbhydra2")) {
    auto feed = feed::read_feed(test::contents_of(file));
    if (!feed) continue;
    const Redactor redactor("APIKEY");
    PageMaker maker(std::nullopt, redactor);
    for (feed::Item& item : feed->items) maker.add(std::move(item), false);
    const Page page = maker.finish({}, feed->total);
    const std::string& bytes = *page.bytes;
    EXPECT_EQ(bytes.find("APIKEY"), std::string::npos) << file;
    for (const Stub& stub : page.hits) EXPECT_TRUE(find_field(decode_hit(stub).attributes, "category")) << file;
    EXPECT_FALSE(decode_page(bytes.substr(0, bytes.size() - 1))) << file;
    const std::string packed = pack_page(page);
    EXPECT_EQ(*unpack_page(packed).value().bytes, bytes) << file;
    EXPECT_FALSE(unpack_page(packed.substr(0, packed.size() - 1))) << file;
    hits += page.hits.size();
  }
  EXPECT_GT(hits, 1000);
}

TEST(Page, AnAttributeWhoseNameIsRemovedGoesWhole) {
  const Redactor redactor("harbour");
  PageMaker maker(Protocol::usenet, redactor);
  maker.add({.guid = "5", .has_guid = true, .attributes = {{"https://a.example/get?r=harbour", "5"}}}, false);
  EXPECT_FALSE(find_field(decode_hit(maker.finish({}, 1).hits.at(0)).attributes, ""));
}

// In quadratic time this would run for hours.
TEST(Redactor, ManyAddressesBesideALongLinkStay) {
  std::string text;
  while (text.size() < 4 << 20) text += "http://a ";
  const std::string link = "http://h/" + std::string(4 << 20, '%'), before = text;
  const std::string_view downloads[] = {link};
  Redactor("the-key").clean(text, downloads);
  EXPECT_TRUE(text == before);
}

TEST(Redactor, RemovesEverySpellingOfTheKeyAndOfTheDownload) {
  const Redactor redactor("se/cret+key");
  const std::string_view downloads[] = {"https://h/get?a=1&b=2"};
  std::string text = "<a href=\"http://h/get?a=1&amp;b=2\">se/cret+key</a> http://h/x&r=se%2fcret%2bkey http://h/cover";
  redactor.clean(text, downloads);
  EXPECT_EQ(text, "<a href=\"\">***</a>  http://h/cover");
  const std::string url = "http://h/se/cret+key?r=se%2Fcret%2Bkey";
  EXPECT_THAT(redactor.seal(url), testing::Not(testing::HasSubstr("cret")));
  EXPECT_EQ(redactor.unseal(redactor.seal(url)), url);
  EXPECT_EQ(redactor.unseal(redactor.seal("r=%73e%2fcret+key")), "r=se%2Fcret%2Bkey");
  EXPECT_EQ(redactor.without_key("a se%2fcret%2bkey, se%2fcret%2"), "a ***, se%2fcret%2");
  EXPECT_EQ(Redactor("test").without_key("A test, apikey=test"), "A test, apikey=***");
}

}  // namespace
}  // namespace weir::gateway
