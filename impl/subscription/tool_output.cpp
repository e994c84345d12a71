#include "subscription/tool_output.hpp"

#include <cmath>

#include "base/json_reader.hpp"
#include "base/url.hpp"
#include "payload/payload.hpp"

namespace weir::subscription {
namespace {

std::optional<Candidate> link_in_line(const std::string& line) {
  if (line != one_line(line) || line.find_first_of(" \"<>") != std::string::npos) return std::nullopt;
  std::string title;
  if (is_magnet(line)) {
    const auto magnet = payload::read_magnet(line);
    if (!magnet) return std::nullopt;
    title = magnet->name.empty() ? magnet->info_hash : magnet->name;
  } else {
    const auto url = line.find("://") == std::string::npos ? std::nullopt : parse_url(as_web_address(line));
    if (!url || !(url->is_http() || url->is_ftp())) return std::nullopt;
    title = url->last_segment().empty() ? one_line(url->host) : url->last_segment();
  }
  return Candidate{.key = address_key(line), .entry = {.title = title, .download_url = line}};
}

// A channel lists its tabs, which list the videos.
void add_entries(const nlohmann::json& json, std::vector<Candidate>& candidates) {
  feed::Item entry;
  JsonReader reader(json);
  reader.read("id", entry.guid).read("title", entry.title).read("url", entry.download_url);
  // The players of a plain page all name that page, and their ids are only their positions in it.
  const bool is_player = reader.field("extractor_key") == "HTML5MediaEmbed";
  if (is_player) entry.guid.clear();
  if (entry.download_url.empty() || !(is_player || reader.has("playlist_index"))) {
    reader.read("webpage_url", entry.download_url);
  }
  std::optional<int> height;
  reader.read("height", height);
  for (const auto& child : reader.field("entries")) {
    if (child.is_object()) add_entries(child, candidates);
  }
  const bool is_placeholder = entry.title == "[Private video]" || entry.title == "[Deleted video]";
  if (reader.has("entries") || is_placeholder || !is_http_url(entry.download_url)) return;
  entry.has_guid = !entry.guid.empty();
  entry.title = one_line(entry.title.empty() ? parse_url(entry.download_url)->last_segment() : entry.title);
  if (const auto& duration = reader.field("duration"); duration.is_number()) {
    entry.duration = Seconds(std::llround(std::clamp(duration.get<double>(), 0.0, 1e9)));
  }
  candidates.push_back({.key = item_key(entry), .entry = entry, .height = height});
}

}  // namespace

std::vector<Candidate> read_script_output(std::string_view output) {
  std::vector<Candidate> candidates;
  for (const auto& line : split_list(decode_text_file(output), "\r\n")) {
    if (auto candidate = link_in_line(line)) candidates.push_back(*std::move(candidate));
  }
  return candidates;
}

Result<std::vector<Candidate>> read_media_listing(std::string_view output) {
  std::vector<Candidate> candidates;
  add_entries(TRY(parse_json(output, "what yt-dlp printed")), candidates);
  return candidates;
}

std::string as_web_address(const std::string& link) {
  for (const std::string_view scheme : {"dav", "webdav"}) {
    const auto rest = link.substr(std::min(scheme.size(), link.size()));
    if (istarts_with(link, scheme) && (rest.starts_with("://") || istarts_with(rest, "s://"))) return "http" + rest;
  }
  return link;
}

}  // namespace weir::subscription
