#pragma once

#include "subscription/verdict.hpp"

// What the programs that list a source print.
namespace weir::subscription {

// The lines that are links. Any other line is passed over.
std::vector<Candidate> read_script_output(std::string_view output);
// The videos in the JSON of `yt-dlp -J --flat-playlist`.
Result<std::vector<Candidate>> read_media_listing(std::string_view output);

// WebDAV reads a file with a plain GET, so dav:// and webdavs:// become http:// and https://.
std::string as_web_address(const std::string& link);

}  // namespace weir::subscription
