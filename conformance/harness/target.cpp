#include "conformance/harness/target.hpp"

#include <glob.h>

#include <filesystem>

#include "conformance/harness/data.hpp"

namespace conform {
namespace {

constexpr const char* target_shape = R"({
  "name": "", "about": "", "extends": "", "untested": true, "setup": "", "known_failures": "",
  "profiles": [""], "capabilities": [""],
  "server": {"command": [""], "url": "", "ready": "", "version": null, "stop": null, "kill": null, "clean_exit": true,
             "private_network": true, "faketime": true, "log": "", "env": {"*": ""}, "files": {"*": ""}},
  "auth": {"method": "", "header": "", "login": "", "logout": "", "api_key": "", "username": "", "password": ""},
  "deliveries": {"api": "", "folder": ""},
  "sidecars": {"*": {"command": [""]}},
  "settings": {"*": null}})";

std::string locate_target(const std::string& name_or_file, const std::filesystem::path& beside) {
  if (name_or_file.ends_with(".toml") || mocks::contains(name_or_file, "/")) return beside / name_or_file;
  const std::string shipped = data_path("conformance/targets/" + name_or_file + ".toml");
  if (std::filesystem::exists(shipped)) return shipped;
  Strings names;
  for (const std::string& file : mocks::files_below(data_path("conformance/targets"), ".toml")) {
    if (!file.ends_with(".known.toml")) names.push_back(std::filesystem::path(file).stem());
  }
  throw std::runtime_error("no target named " + name_or_file + "; give a file, or one of " + mocks::join(names, ", "));
}

Json read_target(const std::string& file, int depth) {
  if (depth > 8) throw std::runtime_error(file + ": extends goes round in a circle");
  const std::filesystem::path path = std::filesystem::absolute(file);
  Json own = read_toml(file);
  check_shape(own, Json::parse(target_shape), file);
  own = own.with("name", own["name"].otherwise(path.stem().string()));
  own = own.merged({{"settings", {{"target_dir", path.parent_path().string()}}}});
  if (own["known_failures"].exists()) {
    own = own.with("known_failures", (path.parent_path() / own["known_failures"].str()).string());
  }
  if (!own["extends"].exists()) return own;
  return read_target(locate_target(own["extends"].str(), path.parent_path()), depth + 1).merged(own);
}

void derive_access(Target& target) {
  for (const std::string& profile : target.profiles) target.capabilities.insert("profile:" + profile);
  const Json auth = target.file["auth"];
  if (auth["api_key"].exists()) target.capabilities.insert("api-key");
  if (auth["password"].exists()) target.capabilities.insert("password");
  for (const std::string& declared : target.file["capabilities"].otherwise(Json::list()).strings()) {
    target.capabilities.insert(declared);
  }
}

void derive_control(Target& target) {
  const Json server = target.file["server"];
  if (!server["command"].exists()) return;
  target.capabilities.insert({"own-server", "adds"});
  if (server["faketime"] == true && !faketime_library().empty()) target.capabilities.insert("clock");
  if (target.file["deliveries"]["folder"].exists()) target.capabilities.insert("watch-folder");
  for (const std::string& name : target.file["sidecars"].otherwise(Json::object()).keys()) {
    target.capabilities.insert("sidecar:" + name);
  }
  for (const std::string& piece : mocks::split(server.dump(), '$')) {
    if (piece.starts_with("{")) target.capabilities.insert("setting:" + piece.substr(1, piece.find('}') - 1));
  }
}

}  // namespace

Target Target::load(const std::string& name_or_file) {
  const std::string path = locate_target(name_or_file, "");
  const Json file = read_target(path, 0);
  const Strings profiles = file["profiles"].otherwise(Json::list()).strings();
  const Json method = file["auth"]["method"].otherwise("none");
  if (!Json{"none", "header", "bearer", "query", "cookie"}.includes(method)) {
    throw std::runtime_error(path + ": auth.method must be none, header, bearer, query or cookie");
  }
  Target target{.name = file["name"].str(),
                .file = file,
                .profiles = {profiles.begin(), profiles.end()},
                .known_failures = file["known_failures"].otherwise("").str()};
  derive_access(target);
  derive_control(target);
  return target;
}

Target Target::attach(const std::string& url, const Target& like, const Json& credentials, bool allow_adds) {
  if (mocks::regex_find(url, "^https?://[^/?#@]+(/[^?#]*)?$").empty()) {
    throw std::runtime_error("--url takes http(s)://HOST[:PORT][/PATH], with no credentials or query");
  }
  Json auth = like.file["auth"].without("api_key").without("username").without("password").merged(credentials);
  const Json method = auth["method"].otherwise("header");
  if (auth["api_key"].exists()) {
    auth = auth.with("method", method == "cookie" ? "header" : method);
  } else {
    auth = auth.with("method", auth["password"].exists() ? "cookie" : "none");
  }
  const Json server = Json::object().with("version", like.file["server"]["version"]);
  Target target = like;
  target.attached_url = url.ends_with("/") ? url.substr(0, url.size() - 1) : url;
  if (target.name.empty()) target.name = target.attached_url;
  target.file = like.file.with("auth", auth).with("server", server).without("sidecars");
  target.file = target.file.with("deliveries", Json::object().with("api", like.file["deliveries"]["api"]));
  target.capabilities.clear();
  derive_access(target);
  if (allow_adds) target.capabilities.insert("adds");
  return target;
}

std::optional<std::string> expand(const std::string& text, const Variables& variables) {
  std::string result;
  std::size_t done = 0;
  for (auto start = text.find("${"); start != std::string::npos; start = text.find("${", done)) {
    const auto end = text.find('}', start);
    if (end == std::string::npos) break;
    const auto value = variables.find(text.substr(start + 2, end - start - 2));
    if (value == variables.end()) return std::nullopt;
    result += text.substr(done, start - done) + value->second;
    done = end + 1;
  }
  return result + text.substr(done);
}

Strings expand_words(const Strings& words, const Variables& variables) {
  Strings kept;
  for (const std::string& word : words) {
    if (const auto expanded = expand(word, variables)) kept.push_back(*expanded);
  }
  return kept;
}

std::string expand_lines(const std::string& text, const Variables& variables) {
  const Strings lines = expand_words(mocks::split(text, '\n'), variables);
  return lines.empty() ? "" : mocks::join(lines, "\n") + "\n";
}

std::string faketime_library() {
  glob_t found{};
  glob("/usr/{lib/*,lib,lib64,local/lib}/faketime/libfaketimeMT.so.1", GLOB_BRACE, nullptr, &found);
  std::string path = found.gl_pathc > 0 ? found.gl_pathv[0] : "";
  globfree(&found);
  return path;
}

}  // namespace conform
