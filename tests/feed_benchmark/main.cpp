#include <algorithm>

#include "feed/feed.hpp"
#include "runtime/files.hpp"

// Times the feed reader on the files that are named, or else on 200 made-up feeds of 200 items.
namespace {

std::string made_up_feed(int number) {
  std::string feed = R"(<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel><title>Feed</title>)";
  for (int item = 0; item < 200; ++item) {
    feed += fmt::format(R"(
<item>
 <title>Some.Show.{0}.S01E{1:02}.1080p.WEB-DL.DDP5.1.H.264-GROUP</title>
 <guid isPermaLink="false">feed-{0}-item-{1}</guid>
 <link>https://tracker.example/details/{0}/{1}</link>
 <pubDate>{2}</pubDate>
 <category>TV</category>
 <description>Episode {1} of a show &amp; its extras, with subtitles</description>
 <enclosure url="https://tracker.example/download?id={0}-{1}&amp;passkey=0123456789abcdef" length="1500000000" type="application/x-bittorrent"/>
</item>)",
                        number, item, weir::format_rfc2822(weir::Time(weir::Seconds(1'750'000'000 - item * 617))));
  }
  return feed + "</channel></rss>";
}

}  // namespace

int main(int argc, char** argv) {
  weir::Strings feeds;
  for (int at = 1; at < argc; ++at) feeds.push_back(weir::read_file(argv[at]).value());
  for (int number = 0; argc == 1 && number < 200; ++number) feeds.push_back(made_up_feed(number));
  std::vector<double> millis;
  std::size_t bytes = 0, items = 0;
  for (int run = 0; run < 9; ++run) {
    bytes = items = 0;
    const auto start = std::chrono::steady_clock::now();
    for (const auto& text : feeds) {
      bytes += text.size();
      if (const auto feed = weir::feed::read_feed(text)) items += feed->items.size();
    }
    millis.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(millis);
  const double megabytes = static_cast<double>(bytes) / 1e6;
  fmt::print("{:.1f} MB, {} items: {:.1f} ms, the median of 9 ({:.1f}-{:.1f}); {:.0f} MB/s\n", megabytes, items,
             millis[4], millis.front(), millis.back(), megabytes / millis[4] * 1000);
}
