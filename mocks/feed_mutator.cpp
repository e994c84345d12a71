#include "mocks/feed_mutator.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <vector>

namespace mocks {
namespace {

constexpr std::array element_names{
    "rss",     "channel",     "item",    "feed",      "entry",         "rdf:RDF",      "title",
    "link",    "guid",        "id",      "pubDate",   "published",     "updated",      "dc:date",
    "size",    "description", "content", "enclosure", "contentLength", "magnetURI",    "infoHash",
    "author",  "name",        "error",   "caps",      "media:content", "torznab:attr", "newznab:response",
    "torrent", "category",    "html",    "x:title",   "itunes:episode"};

constexpr std::array attribute_names{"url",  "href",   "length", "type",  "rel",         "name",     "value",
                                     "code", "offset", "total",  "xmlns", "isPermaLink", "xml:base", "xmlns:x"};

constexpr std::array awkward_texts{"",
                                   " ",
                                   "0",
                                   "-1",
                                   "1e309",
                                   "NaN",
                                   "2147483648",
                                   "9223372036854775808",
                                   "1.4 GiB",
                                   "1,5 TB",
                                   "99999999999 PiB",
                                   "size",
                                   "seeders",
                                   "infohash",
                                   "magneturl",
                                   "enclosure",
                                   "alternate",
                                   "application/x-bittorrent",
                                   "image/jpeg",
                                   "Mon, 21 Sep 2026 14:13:20 +0000",
                                   "31 Feb 2026 25:61:61 -9999",
                                   "2026-09-21T14:13:20.123456789012Z",
                                   "0000-00-00",
                                   "99999-12-31T23:59:60+24:00",
                                   "http://feed.invalid/a.torrent?k=1&amp;l=2",
                                   "//feed.invalid:99999/",
                                   "../../../a",
                                   "?",
                                   "http://[::",
                                   "magnet:?xt=urn:btih:",
                                   "magnet:?xt=urn:btih:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
                                   "Vexmoor.S01E05.REPACK",
                                   "S99999999999999999999E1 1x",
                                   "2026.13.45",
                                   "&",
                                   "&amp;amp;",
                                   "&nbsp;&eacute;",
                                   "&e;",
                                   "&#0;",
                                   "&#1;",
                                   "&#xD800;",
                                   "&#x110000;",
                                   "&#99999999999;",
                                   "&#",
                                   "<![CDATA[<b>&amp;]]>",
                                   "<![CDATA[",
                                   "]]>",
                                   "<!-- -->",
                                   "<?x?>",
                                   "<br>",
                                   "\"'",
                                   "\r\n\t",
                                   "\x1b[2J",
                                   "\xff\xfe",
                                   "\xc3",
                                   "\xed\xa0\x80",
                                   "\xef\xbf\xbf",
                                   "🦊",
                                   "İßǅ霧",
                                   "%s%n{}",
                                   "\\"};

constexpr std::array prologs{"\xef\xbb\xbf",
                             "\n\n",
                             "<b>Warning</b>: something<br>\n",
                             R"(<?xml version="1.0" encoding="windows-1251"?>)",
                             R"(<?xml version="1.0" encoding="Shift_JIS"?>)",
                             R"(<?xml version="1.0" encoding="UTF-16"?>)",
                             R"(<?xml version="1.0" encoding="no-such"?>)",
                             R"(<!DOCTYPE rss [<!ENTITY d "]>"><!ENTITY e "&d;&d;&d;&d;">]>)",
                             R"(<!DOCTYPE rss [<!ENTITY e "&e;">]>)"};

// Offsets into the document: <name attributes>content</name>, or <name attributes/> with no content.
struct Element {
  std::size_t start, name_end, content, content_end, end;
};

std::vector<Element> elements_of(std::string_view xml) {
  std::vector<Element> closed;
  std::vector<Element> open;
  for (std::size_t start = xml.find('<'); start != std::string_view::npos; start = xml.find('<', start + 1)) {
    const std::size_t end = xml.find_first_of("<>", start + 1);
    if (end == std::string_view::npos) break;
    if (xml[end] == '<' || xml[start + 1] == '!' || xml[start + 1] == '?') continue;
    if (xml[start + 1] != '/') {
      const Element element{start, xml.find_first_of(" \t\r\n/>", start), end + 1, end + 1, end + 1};
      (xml[end - 1] == '/' ? closed : open).push_back(element);
    } else if (!open.empty()) {
      closed.push_back({open.back().start, open.back().name_end, open.back().content, start, end + 1});
      open.pop_back();
    }
  }
  return closed;
}

class Mutation {
 public:
  Mutation(std::string_view feed, unsigned seed, std::size_t largest) : xml_(feed), random_(seed), largest_(largest) {}

  std::string run() {
    for (std::size_t changes = 1 + below(4); changes > 0; --changes) {
      const auto elements = elements_of(xml_);
      if (elements.empty()) {
        xml_ = "<rss><channel><item><title>" + xml_ + "</title></item></channel></rss>";
      } else if (below(8) == 0) {
        change_bytes();
      } else {
        const Element chosen = pick(elements);
        change_element(chosen, pick(elements));
      }
      xml_.resize(std::min(xml_.size(), largest_));
    }
    return xml_;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  template <class List>
  typename List::value_type pick(const List& list) {
    return list[below(list.size())];
  }
  std::string slice(std::size_t start, std::size_t end) const { return xml_.substr(start, end - start); }
  void put(std::size_t start, std::size_t end, const std::string& text) { xml_.replace(start, end - start, text); }

  // Mostly a few copies, now and then thousands, within the room that is left.
  std::size_t copies_of(std::size_t size) {
    const std::size_t room = (largest_ - std::min(largest_, xml_.size())) / std::max<std::size_t>(size, 1);
    return std::min(room, 1 + below(below(16) == 0 ? 5000 : 3));
  }

  static std::string repeated(const std::string& text, std::size_t count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
  }

  std::string attribute() {
    const std::string name = pick(attribute_names);
    return " " + name + "=\"" + pick(awkward_texts) + "\"";
  }

  void change_element(const Element& at, const Element& other) {
    const std::string name = pick(element_names);
    const std::string text = pick(awkward_texts);
    const std::string whole = slice(at.start, at.end);
    const std::string inside = slice(at.content, at.content_end);
    switch (below(10)) {
      case 0: return put(at.start, at.end, "");
      case 1: return put(at.end, at.end, repeated(whole, copies_of(whole.size())));
      case 2: return put(at.content, at.content, slice(other.start, other.end));
      case 3:
        return put(
            at.start, at.end,
            "<" + name + slice(at.name_end, at.content) + (at.content == at.end ? "" : inside + "</" + name + ">"));
      case 4: return put(at.content, at.content_end, text);
      case 5: return put(at.content_end, at.content_end, repeated(text, copies_of(text.size())));
      case 6: return put(at.name_end, at.name_end, attribute());
      case 7: return change_attribute_value(at, text);
      case 8: {
        const std::string first = attribute();
        return put(at.end, at.end, "<" + name + first + attribute() + ">" + text + "</" + name + ">");
      }
      default: {
        const std::size_t depth = copies_of(2 * name.size() + 5);
        return put(at.start, at.end, repeated("<" + name + ">", depth) + whole + repeated("</" + name + ">", depth));
      }
    }
  }

  void change_attribute_value(const Element& at, const std::string& text) {
    const std::size_t opening = xml_.find("=\"", at.name_end + below(at.content - at.name_end));
    const std::size_t closing = opening < at.content ? xml_.find('"', opening + 2) : std::string::npos;
    if (closing < at.content) return put(opening + 2, closing, text);
    put(at.content, at.content_end, "<![CDATA[" + slice(at.content, at.content_end) + "]]>" + text);
  }

  void change_bytes() {
    const std::size_t at = below(xml_.size());
    switch (below(5)) {
      case 0: return xml_.resize(at);
      case 1: return put(at, at + 1, std::string(1, static_cast<char>(random_())));
      case 2: return put(at, at, pick(awkward_texts));
      case 3:
        return put(0, xml_.starts_with("<?xml") ? std::min(xml_.find('>'), xml_.size() - 1) + 1 : 0, pick(prologs));
      default: {
        std::string wide = "\xff\xfe";
        for (const char byte : xml_) wide += std::string{byte, '\0'};
        xml_ = wide;
      }
    }
  }

  std::string xml_;
  std::mt19937 random_;
  std::size_t largest_;
};

}  // namespace

std::string mutate_feed(std::string_view feed, unsigned seed, std::size_t largest) {
  return Mutation(feed, seed, largest).run();
}

std::vector<std::string> reductions_of(std::string_view feed, std::size_t most) {
  std::vector<Element> elements = elements_of(feed);
  std::ranges::stable_sort(elements, std::greater(), [](const Element& at) { return at.end - at.start; });
  std::vector<std::string> reductions;
  const auto offer = [&](std::size_t start, std::size_t end, std::string_view kept) {
    if (reductions.size() >= most || kept.size() >= end - start) return;
    reductions.push_back(std::string(feed).replace(start, end - start, kept));
  };
  for (const Element& at : elements) {
    offer(at.start, at.end, "");
    if (at.content < at.content_end) offer(at.start, at.end, feed.substr(at.content, at.content_end - at.content));
    offer(at.name_end, at.content, at.content == at.end ? "/>" : ">");
  }
  return reductions;
}

}  // namespace mocks
