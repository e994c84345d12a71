#pragma once

#include "conformance/cases/support/downloader.hpp"

namespace conform {

// Generated rules against generated titles, judged by the server and by a small model of the specification.

// With `shared_syntax_only`, filters leave out what qBittorrent and Hydranos read differently.
void check_word_filters(Downloader& server, bool shared_syntax_only);
void check_episode_filters(Downloader& server, bool shared_syntax_only);

}  // namespace conform
