#pragma once

#include "api/common/json_api.hpp"
#include "http/form.hpp"
#include "polling/pipeline.hpp"

namespace weir::api::qbittorrent {

using polling::Pipeline;

struct Action {
  const char* method;
  const char* name;  // after /api/v2/
  Reply (*run)(Pipeline& pipeline, const http::Form& form);
};

std::vector<Action> rss_actions();
std::vector<Action> torrent_actions();

inline http::Response text_response(std::string text, int status = 200) {
  return http::respond(status, "text/plain; charset=UTF-8", std::move(text));
}

template <class T>
Reply done(const Result<T>& result) {
  if (!result) return fail(result.error());
  return text_response("");
}

inline Result<std::string> required(const http::Form& form, std::string_view name) {
  if (auto value = form.get(name)) return *value;
  return fail(Errc::invalid, "Missing parameter: {}", name);
}

inline std::optional<bool> flag(const http::Form& form, std::string_view name) {
  const auto value = form.get(name);
  if (!value) return std::nullopt;
  return iequals(*value, "true") || *value == "1";
}

}  // namespace weir::api::qbittorrent
