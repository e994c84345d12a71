#include "mocks/hosting.hpp"

#include <fmt/core.h>

namespace mocks {
namespace {

HttpServer::Handler hosting(const std::string& content_type, const std::string& body) {
  return [=](const Request& request) { return hosted(request, content_type, body); };
}

HttpServer::Handler files_that_hold_their_name(const std::string& content_type) {
  return [=](const Request& request) {
    const std::string name = split(request.path, '/').back();
    return hosted(request, content_type, name.substr(0, name.rfind('.')));
  };
}

HttpServer::Handler hosting_page(const std::string& body) {
  return hosting("text/html; charset=utf-8",
                 "<!DOCTYPE html><html><head><title>Mock site</title></head><body>"
                 "<a href=\"/about\">About</a> <a href=\"#top\">Top</a>\n" +
                     body + "</body></html>\n");
}

}  // namespace

Reply hosted(const Request& request, const std::string& content_type, const std::string& body) {
  const std::string tag = '"' + hex(sha1(body)) + '"';
  const Strings range = regex_find(request.header("Range"), R"(^bytes=(\d{1,9})-$)");
  Reply reply = typed(content_type, body);
  if (request.header("If-None-Match") == tag) {
    reply = {.status = 304};
  } else if (!range.empty()) {
    const std::size_t from = std::stoul(range[1]);
    if (from >= body.size()) return {.status = 416};
    reply = typed(content_type, body.substr(from), 206);
    reply.headers.emplace_back("Content-Range", fmt::format("bytes {}-{}/{}", from, body.size() - 1, body.size()));
  }
  reply.headers.emplace_back("ETag", tag);
  return reply;
}

Podcast::Podcast(const Address& address) : HttpServer(address) {
  on("/media/*", files_that_hold_their_name("audio/mpeg"));
  serve("/notes", typed("text/html", "<html><body>Show notes</body></html>"));
  list({});
}

void Podcast::list(std::vector<Episode> episodes) {
  episodes_ = std::move(episodes);
  on("/feed.xml", hosting("application/rss+xml", document()));
}

void Podcast::publish(const Episode& episode) {
  episodes_.push_back(episode);
  list(episodes_);
}

void Podcast::publish_all(const Strings& titles) {
  for (const std::string& title : titles) episodes_.push_back({title});
  list(episodes_);
}

std::string Podcast::document() const {
  std::string items;
  for (const Episode& episode : episodes_) {
    const auto element = [](const char* name, const std::string& text) {
      return text.empty() ? "" : fmt::format("<{0}>{1}</{0}>", name, xml_escape(text));
    };
    items.insert(0, fmt::format("<item>{}{}{}<link>{}</link><enclosure url=\"{}\" type=\"audio/mpeg\"/>{}</item>\n",
                                element("title", episode.title), element("guid", episode.guid),
                                element("pubDate", episode.date == 0 ? "" : rfc2822(episode.date)), url("/notes"),
                                xml_escape(url(episode.path)), episode.extra));
  }
  return R"(<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" )"
         R"(xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Mock podcast</title>)" +
         items + "</channel></rss>\n";
}

ReleaseSite::ReleaseSite(const Address& address) : HttpServer(address) {
  on("/files/*", files_that_hold_their_name("video/x-matroska"));
  on("/videos/*", files_that_hold_their_name("video/mp4"));
  on("/series", hosting_page(""));
}

std::string ReleaseSite::post(const std::string& name, Strings links) {
  if (links.empty()) links = {url("/files/" + url_encode(name) + ".mkv")};
  std::string path = fmt::format("/release/{}", ++posts_);
  std::string offers;
  for (const std::string& link : links) {
    offers += fmt::format("<a class=\"dl\" href=\"{}\">Get</a>\n", xml_escape(link));
  }
  on(path, hosting_page(offers));
  anchors_ +=
      fmt::format("<p><a href=\"{0}\"><img src=\"/cover.png\"></a> <a href=\"{0}\">{1}</a>\n", path, xml_escape(name));
  on("/series", hosting_page(anchors_));
  return path;
}

void ReleaseSite::upload_videos(const Strings& names) {
  std::string players;
  for (const std::string& name : names) {
    players += fmt::format("<video src=\"/videos/{}.mp4\"></video>\n", url_encode(name));
  }
  on("/channel", hosting_page(players));
}

}  // namespace mocks
