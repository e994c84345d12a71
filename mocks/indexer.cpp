#include "mocks/indexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "mocks/tracker.hpp"

namespace mocks {
namespace {

bool is_download_request(const Request& request) {
  return request.path != "/api" || request.param("t") == "get" || request.param("t") == "getnzb";
}

Reply error_reply(int code, const std::string& description) {
  Reply reply;
  newznab_error(code, description)(reply);
  return reply;
}

std::size_t count_parameter(const Request& request, const char* name, std::size_t fallback) {
  return request.param(name).empty() ? fallback : std::strtoull(request.param(name).c_str(), nullptr, 10);
}

}  // namespace

const Fields& indexer_quirks() {
  static const Fields quirks{
      {"torrents", "Torznab: torrent enclosures and torznab attributes"},
      {"magnets", "a download redirects to a magnet"},
      {"no-caps", "t=caps gives error 202"},
      {"permalink", "the guid is a details page marked isPermaLink, and the link is the file"},
      {"page-guid", "the guid is a details page that is not marked"},
      {"file-guid", "the guid is the address of the file"},
      {"only-get", "t=getnzb gives error 202, as on nZEDb"},
      {"no-total", "there is no response element"},
      {"stuck-total", "total is always 100"},
      {"huge-total", "total is always 5000"},
      {"no-paging", "offset is ignored"},
      {"ignores-ids", "an id search lists everything, with a total of 100000"},
      {"movie-refuses-q", "t=movie with q gives error 201"},
      {"leaky", "the key and the file's address also stand in the description, attributes, comments and headers"},
      {"bare-items", "there are no attributes, so size and category are only in the enclosure and a label"},
      {"dirty", "ISO-8859-1, with bare ampersands and a control character"}};
  return quirks;
}

Fault newznab_error(int code, const std::string& description, int status) {
  return [=](Reply& reply) {
    const auto body = fmt::format(R"(<error code="{}" description="{}"/>)", code, xml_escape(description));
    reply = typed("application/xml", body, status);
  };
}

struct Indexer::Site {
  IndexerTraits traits;
  std::string origin;
  std::mutex mutex;
  std::vector<Listing> listings;
  Fault search_fault, download_fault;

  bool has(const char* quirk) const { return traits.quirks.contains(quirk); }

  // As on nZEDb, the key follows an ampersand with no question mark before it.
  std::string file_url(const Listing& listing, const char* folder = "getnzb") const {
    return fmt::format("{}/{}/{}&i=1&r={}", origin, folder, listing.id, url_encode(traits.key));
  }

  std::string file(const Listing& listing) const {
    if (has("torrents")) return make_torrent(listing.title, listing.id).bytes;
    return fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?><nzb xmlns="http://www.newzbin.com/DTD/2003/nzb">)"
        R"(<file poster="poster@example.org" date="{1}" subject="&quot;{0}.bin&quot; yEnc"><groups>)"
        R"(<group>alt.binaries.test</group></groups><segments><segment bytes="{2}" number="1">{0}@example.org)"
        R"(</segment></segments></file></nzb>)",
        listing.id, listing.date, listing.size);
  }

  std::string attributes(const Listing& listing) const {
    Fields all{{"category", std::to_string(listing.category / 1000 * 1000)},
               {"category", std::to_string(listing.category)},
               {"size", std::to_string(listing.size)},
               {"guid", listing.id}};
    if (has("torrents")) all.emplace_back("seeders", "12");
    if (has("leaky")) all.insert(all.end(), {{"nfo", file_url(listing, "nfo")}, {"account", traits.key}});
    all.insert(all.end(), listing.attributes.begin(), listing.attributes.end());
    std::string xml;
    for (const auto& [name, value] : has("bare-items") ? Fields() : all) {
      xml += fmt::format("  <{}:attr name=\"{}\" value=\"{}\"/>\n", has("torrents") ? "torznab" : "newznab", name,
                         xml_escape(value));
    }
    return xml;
  }

  std::string item(const Listing& listing) const {
    const std::string page = origin + "/details/" + listing.id, link = file_url(listing);
    const std::string guid = has("file-guid")                       ? file_url(listing, "guid")
                             : has("permalink") || has("page-guid") ? page
                                                                    : listing.id;
    return fmt::format(
        "<item>\n  <title>{}</title>\n  <guid isPermaLink=\"{}\">{}</guid>\n  <link>{}</link>\n"
        "  <comments>{}</comments>\n  <pubDate>{}</pubDate>\n  <category>{}</category>\n"
        "  <description>{}</description>\n  <enclosure url=\"{}\" length=\"{}\" "
        "type=\"application/x-{}\"/>\n{}</item>\n",
        xml_escape(listing.title), has("permalink"), xml_escape(guid), xml_escape(file_url(listing, "link")),
        xml_escape(has("leaky") ? page + "?apikey=" + traits.key : page + "#comments"),
        listing.date == 0 ? "" : rfc2822(listing.date), listing.category / 1000 == 5 ? "TV &gt; HD" : "Movies &gt; HD",
        xml_escape(has("leaky") ? "<a href=\"" + link + "\">Get</a> with " + traits.key : listing.title),
        xml_escape(link), listing.size, has("torrents") ? "bittorrent" : "nzb", attributes(listing));
  }

  Reply caps() const {
    std::string modes;
    for (const auto& [element, parameters] : traits.searches) {
      modes += fmt::format(R"(<{} available="yes" supportedParams="{}"/>)", element, parameters);
    }
    return feed_reply(fmt::format(
        R"(<caps><server title="Mock"/><limits max="{0}" default="{0}"/><searching>{1}</searching><categories>)"
        R"(<category id="2000" name="Movies"><subcat id="2040" name="HD"/></category>)"
        R"(<category id="5000" name="TV"><subcat id="5040" name="HD"/></category>)"
        R"(<category id="100042" name="Staff picks"/></categories></caps>)",
        traits.largest_page, modes));
  }

  // An id must be spelled exactly, so "tt" finds nothing, and season 0 counts as no season.
  bool matches(const Listing& listing, const Request& request) const {
    if (request.param("t") == "details") return listing.id == request.param("id");
    for (const std::string& word : split(lower(request.param("q")), ' ')) {
      if (!contains(lower(listing.title), word)) return false;
    }
    for (const char* name : {"tvdbid", "imdbid", "tmdbid", "season"}) {
      const std::string wanted = request.param(name);
      if (!wanted.empty() && wanted != "0" && !has("ignores-ids") && field(listing.attributes, name) != wanted) {
        return false;
      }
    }
    const Strings categories = split(request.param("cat"), ',');
    return categories.empty() || std::ranges::any_of(categories, [&](const std::string& id) {
             return id == std::to_string(listing.category) || id == std::to_string(listing.category / 1000 * 1000);
           });
  }

  Reply search(const Request& request) const {
    if (has("movie-refuses-q") && request.param("t") == "movie" && !request.param("q").empty()) {
      return error_reply(201, "Incorrect parameter");
    }
    const std::size_t offset = has("no-paging") ? 0 : count_parameter(request, "offset", 0);
    const std::size_t limit = std::min(count_parameter(request, "limit", 100), traits.largest_page);
    std::size_t total = 0;
    std::string items;
    for (const Listing& listing : listings) {
      if (!matches(listing, request)) continue;
      if (total >= offset && total < offset + limit) items += item(listing);
      ++total;
    }
    if (request.param("t") == "details" && total == 0) return error_reply(300, "No such item");
    total = has("stuck-total") ? 100 : has("huge-total") ? 5000 : has("ignores-ids") ? 100'000 : total;
    if (!has("no-total")) items.insert(0, fmt::format(R"(<newznab:response offset="{}" total="{}"/>)", offset, total));
    std::string document = rss_document(traits.channel_extra + items, "Mock indexer");
    const Fields dirt{{"UTF-8", "ISO-8859-1"}, {"é", "\xe9"}, {"&amp;", "&"}, {"</title>", "\x02</title>"}};
    for (const auto& [from, to] : has("dirty") ? dirt : Fields()) document = replace_all(document, from, to);
    return typed("application/rss+xml", document);
  }

  Reply download(const std::string& id) const {
    const auto listing = std::ranges::find(listings, id, &Listing::id);
    if (listing == listings.end()) return error_reply(300, "No such item");
    if (has("magnets")) return redirect(make_torrent(listing->title, id).magnet);
    Reply reply = typed(has("torrents") ? "application/x-bittorrent" : "application/x-nzb", file(*listing));
    reply.headers.emplace_back("Content-Disposition",
                               fmt::format("attachment; filename=\"{}.{}\"", id, has("torrents") ? "torrent" : "nzb"));
    reply.headers.emplace_back("X-DNZB-Category", "TV > HD");
    if (has("leaky")) reply.headers.emplace_back("X-DNZB-Failure", file_url(*listing, "failed"));
    return reply;
  }

  Reply route(const Request& request) const {
    if (request.path.starts_with("/details/")) return typed("text/html", "<html><body>Sign in</body></html>");
    if (request.path != "/api") {
      if (!request.path.ends_with("&r=" + traits.key)) return {.status = 403};
      return download(split(split(request.path, '/').back(), '&').front());
    }
    const std::string function = request.param("t");
    if (function == "caps" && !has("no-caps")) return caps();
    if (request.param("apikey") != traits.key) return error_reply(100, "Incorrect user credentials");
    if (function.empty()) return error_reply(200, "Missing parameter");
    if (function == "get" || (function == "getnzb" && !has("only-get"))) return download(request.param("id"));
    const std::set<std::string> searches{"search", "tvsearch", "movie", "music", "book", "details"};
    return searches.contains(function) ? search(request) : error_reply(202, "No such function");
  }

  Reply answer(const Request& request) {
    const std::lock_guard lock(mutex);
    Reply reply = route(request);
    const Fault& fault = is_download_request(request) ? download_fault : search_fault;
    if (fault && request.param("t") != "caps") fault(reply);
    return reply;
  }
};

Indexer::Indexer(const Address& address, IndexerTraits traits)
    : HttpServer(address), site_(new Site{std::move(traits), url()}) {
  for (const std::string& quirk : site_->traits.quirks) {
    if (field(indexer_quirks(), quirk).empty()) throw std::runtime_error("no such quirk: " + quirk);
  }
  on("*", [site = site_](const Request& request) { return site->answer(request); });
}

Listing Indexer::add(Listing listing) {
  const std::lock_guard lock(site_->mutex);
  listing.id = hex(sha1(fmt::format("{} {}", listing.title, site_->listings.size()))).substr(0, 32);
  return site_->listings.emplace_back(std::move(listing));
}

void Indexer::fill(const std::string& prefix, int count, std::int64_t newest, int step) {
  for (int at = 0; at < count; ++at) add({fmt::format("{} {}", prefix, at), newest - std::int64_t{at} * step});
}

void Indexer::promote(int count) {
  const std::lock_guard lock(site_->mutex);
  std::ranges::rotate(site_->listings, site_->listings.end() - count);
}

const std::string& Indexer::key() const { return site_->traits.key; }
std::string Indexer::file_of(const Listing& listing) const { return site_->file(listing); }

void Indexer::spoil_searches(Fault fault) {
  const std::lock_guard lock(site_->mutex);
  site_->search_fault = std::move(fault);
}

void Indexer::spoil_downloads(Fault fault) {
  const std::lock_guard lock(site_->mutex);
  site_->download_fault = std::move(fault);
}

std::vector<Request> Indexer::searches() const {
  auto all = requests();
  std::erase_if(all,
                [](const Request& request) { return is_download_request(request) || request.param("t") == "caps"; });
  return all;
}

std::vector<Request> Indexer::downloads() const {
  auto all = requests();
  std::erase_if(all, std::not_fn(is_download_request));
  return all;
}

}  // namespace mocks
