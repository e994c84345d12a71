#include "conformance/harness/result.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "conformance/harness/data.hpp"
#include "conformance/harness/transcript.hpp"

namespace conform {

std::string verdict_name(Verdict verdict) {
  static const Strings names{"pass",       "fail", "advisory", "unsupported", "known failure", "unexpected pass",
                             "setup error"};
  return names.at(static_cast<std::size_t>(verdict));
}

bool is_unexpected(Verdict verdict) {
  return verdict == Verdict::fail || verdict == Verdict::unexpected_pass || verdict == Verdict::setup_error;
}

Json Result::to_json() const {
  Json json = {{"id", id},
               {"requirements", requirements},
               {"level", level_name(level)},
               {"verdict", verdict_name(verdict)},
               {"milliseconds", milliseconds}};
  for (const auto& [key, text] : Fields{{"answer", answer}, {"message", message}, {"known", known}, {"rerun", rerun}}) {
    if (!text.empty()) json = json.with(key, text);
  }
  if (!exchange.empty()) json = json.with("exchange", exchange);
  return log.empty() ? json : json.with("log", log);
}

Result Result::from_json(const Json& json) {
  const auto text = [&](const char* key) { return json[key].otherwise("").str(); };
  const auto texts = [&](const char* key) { return json[key].otherwise(Json::list()).strings(); };
  Result result{.id = json["id"].str(),
                .requirements = texts("requirements"),
                .answer = text("answer"),
                .message = text("message"),
                .known = text("known"),
                .exchange = texts("exchange"),
                .log = texts("log"),
                .rerun = text("rerun"),
                .milliseconds = json["milliseconds"].otherwise(0).integer()};
  for (const Level level : {Level::check, Level::should}) {
    if (text("level") == level_name(level)) result.level = level;
  }
  for (const Verdict verdict : all_verdicts) {
    if (text("verdict") == verdict_name(verdict)) result.verdict = verdict;
  }
  return result;
}

int Report::count(Verdict verdict) const {
  return static_cast<int>(std::ranges::count(results, verdict, &Result::verdict));
}

bool Report::has_unexpected() const { return std::ranges::any_of(results, is_unexpected, &Result::verdict); }

Json Report::to_json() const {
  std::vector<Json> cases;
  cases.reserve(results.size());
  for (const Result& result : results) cases.push_back(result.to_json());
  Json counts = Json::object();
  for (const Verdict verdict : all_verdicts) counts = counts.with(verdict_name(verdict), count(verdict));
  return {{"target", target}, {"version", version}, {"seed", seed}, {"counts", counts}, {"cases", cases}};
}

Report Report::from_json(const Json& json) {
  Report report{json["target"].str(), json["version"].str()};
  for (const Json& entry : json["cases"].items()) report.results.push_back(Result::from_json(entry));
  return report;
}

std::map<std::string, Json> read_known_failures(const std::string& file) {
  const Json table = read_toml(file);
  check_shape(table, Json::parse(R"({"*": {"version": "", "reason": "", "setup_error": true, "intermittent": true}})"),
              file);
  std::map<std::string, Json> entries;
  for (const std::string& id : table.keys()) {
    if (table[id]["version"].otherwise("") == "" || table[id]["reason"].otherwise("") == "") {
      throw std::runtime_error(fmt::format("{}: {} needs a version and a reason", file, id));
    }
    entries[id] = table[id];
  }
  return entries;
}

std::string known_failures_for(const Report& report) {
  std::string text = "# Cases that " + excerpt(report.target) + " is known to fail. One that passes fails the run.\n";
  for (const Result& result : report.results) {
    const bool unfinished = result.verdict == Verdict::setup_error;
    if (result.verdict != Verdict::fail && result.verdict != Verdict::known_failure && !unfinished) continue;
    const std::string seen = mocks::regex_replace(excerpt(result.message, 300), R"((\\n|\s)+)", " ");
    text += fmt::format("\n[{}]\nversion = {}\nreason = {}\n{}", Json(result.id).dump(), Json(report.version).dump(),
                        Json(result.known.empty() ? seen : result.known).dump(),
                        unfinished || result.message.starts_with("a step") ? "setup_error = true\n" : "");
  }
  return text;
}

void judge(Result& result, const Json& known, bool strict) {
  Verdict& verdict = result.verdict;
  if (result.level == Level::check) {
    if (verdict == Verdict::fail) verdict = Verdict::advisory;
    if (verdict != Verdict::setup_error) return;
  }
  if (known.exists()) {
    result.known = known["reason"].str();
    if (verdict == Verdict::pass && known["intermittent"] != true) verdict = Verdict::unexpected_pass;
    const bool foreseen = verdict == Verdict::fail || (verdict == Verdict::setup_error && known["setup_error"] == true);
    if (foreseen) verdict = Verdict::known_failure;
  } else if (verdict == Verdict::fail && result.level == Level::should && !strict) {
    verdict = Verdict::advisory;
  }
}

}  // namespace conform
