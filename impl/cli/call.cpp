#include "cli/call.hpp"

#include <unistd.h>

#include "base/url.hpp"
#include "config/data_dir.hpp"

namespace weir::cli {
namespace {

// The variable, unless a data folder was named; else the daemon's file.
Result<std::string> daemon_fact(const char* variable, const std::string& data_dir,
                                Path (config::DataDir::*file)() const) {
  const auto given = config::environment(variable);
  if (given && data_dir.empty()) return *given;
  const auto stored =
      config::DataDir::find(data_dir).and_then([&](const auto& data) { return read_file((data.*file)()); });
  if (!stored && given) return *given;
  return std::string(trim(decode_text_file(TRY(stored))));
}

}  // namespace

tl::unexpected<Error> Call::stop(Exit status, std::string message) {
  status_ = status;
  return fail(Error{Errc::failed, std::move(message)});
}

Result<std::int64_t> Call::number(const std::string& key, std::int64_t fallback) {
  if (const auto value = has(key) ? parse_number(trim(text(key))) : fallback) return *value;
  return stop(Exit::usage, fmt::format("{} takes a whole number, not \"{}\"", key, text(key)));
}

Result<std::string> Call::secret(const std::string& key) {
  if (text(key) != "-") return text(key);
  if (::isatty(STDIN_FILENO) != 0) return std::string(::getpass((key.substr(2) + ": ").c_str()));
  return std::string(trim(decode_text_file(TRY(read_file("/dev/stdin", 65536)))));
}

Result<Json> Call::value_of_option(const Option& option) {
  const std::string key = option.key();
  Strings values = list(key);
  std::erase(values, "");
  switch (option.value) {
    case Value::flag: return Json(text(key) == "true");
    case Value::list: return Json(values);
    case Value::secret: return Json(TRY(secret(key)));
    case Value::number: return values.empty() ? Json() : Json(TRY(number(key, 0)));
    case Value::span:
      if (const auto span = parse_span(lower(text(key)))) return Json(span->count());
      return stop(Exit::usage,
                  fmt::format("{} takes a time such as 90s, 15m, 1h30m or 2d, not \"{}\"", key, text(key)));
    default: return Json(text(key));
  }
}

Result<Json> Call::body(Json document) {
  for (const Option& option : command_.options) {
    if (option.field != nullptr && has(option.key())) {
      document[Json::json_pointer(option.field)] = TRY(value_of_option(option));
    }
  }
  for (const std::string& setting : list("--set")) {
    const auto equals = setting.find('=');
    if (equals == std::string::npos || equals == 0) {
      return stop(Exit::usage, fmt::format("--set takes FIELD=VALUE, not \"{}\"", setting));
    }
    const Json::json_pointer field('/' + replace_all(setting.substr(0, equals), ".", "/"));
    const std::string typed = setting.substr(equals + 1);
    const Json parsed = Json::parse(typed, nullptr, false);
    const bool is_text = parsed.is_discarded() || (document[field].is_string() && parsed.is_number());
    document[field] = is_text ? Json(typed) : parsed;
  }
  return document;
}

Result<net::Response> Call::exchange(const char* method, const std::string& path, const Json& body) {
  const auto known = daemon_fact("WEIR_URL", text("--data-dir"), &config::DataDir::address_file);
  if (!known && (has("--data-dir") || config::environment("WEIR_DATA_DIR"))) {
    return stop(Exit::no_daemon, known.error().message + "\nStart a daemon on that data folder with \"weir serve\".");
  }
  std::string url = known.value_or("http://127.0.0.1:8199");
  if (url.find("://") == std::string::npos) url.insert(0, "http://");
  if (url.ends_with('/')) url.pop_back();
  const auto key = daemon_fact("WEIR_API_KEY", text("--data-dir"), &config::DataDir::api_key_file);
  net::Request request{
      .url = url + path,
      .headers = {{"Authorization", "Bearer " + key.value_or("")}, {"Content-Type", "application/json"}},
      .deadline = 15min,
      .max_bytes = INT32_MAX,
      .method = method};
  if (!body.is_null()) request.body = body.dump(-1, ' ', false, Json::error_handler_t::replace);
  const Spinner spinner(waiting_for);
  auto response = fetcher_.fetch(request);
  if (!response && response.error().code == Errc::failed) return stop(Exit::no_daemon, response.error().message);
  if (!response) {
    return stop(
        Exit::no_daemon,
        fmt::format(
            "no daemon answers at {}\nStart one with \"weir serve\", or point to yours with WEIR_URL or --data-dir.",
            url));
  }
  if (response->ok()) return response;
  const std::string said = text_at(Json::parse(response->body, nullptr, false), "error");
  if (response->status == 401) {
    return stop(Exit::denied, fmt::format("{}\nSet WEIR_API_KEY to the contents of api-key in the daemon's data "
                                          "folder, or run this as a user who can read it.",
                                          key ? url + " refused the API key" : key.error().message));
  }
  if (said.empty()) {
    return stop(Exit::failed,
                fmt::format("{} answered {}\nCheck that WEIR_URL is a Weir daemon.", url, response->status));
  }
  return stop(response->status == 403   ? Exit::denied
              : response->status == 404 ? Exit::not_found
                                        : Exit::failed,
              one_line(said));
}

Result<Json> Call::send(const char* method, const std::string& path, const Json& body) {
  const auto response = TRY(exchange(method, path, body));
  Json answer = response.body.empty() ? Json() : Json::parse(response.body, nullptr, false);
  if (answer.is_discarded()) {
    return fail(Errc::failed, "{} did not answer with JSON\nCheck that WEIR_URL is a Weir daemon.", response.url);
  }
  return answer;
}

Result<Json> Call::pick(const Json& list, const std::string& wanted, const char* thing, const Strings& keys) {
  const std::array<std::function<bool(const std::string&, const std::string&)>, 3> fits{
      [&](auto&, auto& value) { return value == wanted; },
      [&](auto&, auto& value) { return fold_case(value) == fold_case(wanted); },
      [&](auto& key, auto& value) {
        return key == "id" && value.size() > 16 && wanted.size() >= 4 && value.starts_with(wanted);
      }};
  for (const auto& fit : fits) {
    for (const std::string& key : keys) {
      const auto is_it = [&](const Json& entry) { return fit(key, text_at(entry, key)); };
      const auto count = std::count_if(list.begin(), list.end(), is_it);
      if (count == 1) return *std::find_if(list.begin(), list.end(), is_it);
      if (count > 1) {
        return stop(Exit::usage,
                    fmt::format("\"{}\" fits {} entries\nUse an id from \"weir {} list\".", wanted, count, thing));
      }
    }
  }
  return stop(Exit::not_found, fmt::format("no {0} \"{1}\"\nSee \"weir {0} list\".", thing, one_line(wanted)));
}

}  // namespace weir::cli
