#include "subscription/site_rule.hpp"

#include <re2/re2.h>

#include "base/crypto.hpp"
#include "base/json_reader.hpp"

namespace weir::subscription {

constexpr std::size_t most_values = 200;
constexpr int most_fetches = 32;

enum class Encoding { base64, hex, rot13, url, js_string };
constexpr auto names_of(Encoding /*value*/) { return std::array{"base64", "hex", "rot13", "url", "js-string"}; }

using Regex = std::shared_ptr<const RE2>;
using Variables = std::map<std::string, Strings>;

struct Step {
  std::string kind, url = "${url}", from = "page", into;
  Regex pattern;
  bool all = false;
  Encoding encoding{};
};

struct SiteMatch {
  Strings hosts;
  std::vector<Regex> paths;
};

static Regex compile_step_pattern(JsonReader& reader, const std::string& pattern) {
  auto regex = std::make_shared<const RE2>(pattern.substr(0, 4096), RE2::Quiet);
  if (count_characters(pattern) > 1024) reader.refuse("a pattern can have 1024 characters at most");
  if (!regex->ok())
    reader.refuse(fmt::format("the pattern {} does not compile: {}", pattern, one_line(regex->error())));
  return regex;
}

static void read_fields(JsonReader& reader, Step& step) {
  std::string pattern;
  reader.require("kind", step.kind);
  if (step.kind == "fetch") {
    step.into = "page";
    reader.read("url", step.url).read("into", step.into).allow_only({"kind", "url", "into"});
  } else if (step.kind == "regex") {
    reader.require("pattern", pattern).read("from", step.from).require("into", step.into).read("all", step.all);
    reader.allow_only({"kind", "pattern", "from", "into", "all"});
    step.pattern = compile_step_pattern(reader, pattern);
  } else if (step.kind == "decode") {
    reader.require("encoding", step.encoding).require("from", step.from).require("into", step.into);
    reader.allow_only({"kind", "encoding", "from", "into"});
  } else {
    reader.refuse(fmt::format("the step kind \"{}\" is not supported; fetch, regex and decode are", step.kind));
  }
}

static void read_fields(JsonReader& reader, SiteMatch& match) {
  Strings paths;
  reader.require("hosts", match.hosts).read("paths", paths).allow_only({"hosts", "paths"});
  for (auto& host : match.hosts) host = lower(trim(host));
  if (match.hosts.empty() || match.hosts.front().starts_with('*')) {
    reader.refuse("hosts must start with a host name that has no *");
  }
  if (paths.size() > 64) return reader.refuse("there can be 64 paths at most");
  for (const auto& path : paths) match.paths.push_back(compile_step_pattern(reader, path));
}

namespace {

bool is_among(const Strings& hosts, const std::string& host) {
  return std::ranges::any_of(hosts, [&](const std::string& one) {
    return one == host || (one.starts_with("*.") && (host == one.substr(2) || host.ends_with(one.substr(1))));
  });
}

bool is_kebab_case(const std::string& text, std::size_t longest) {
  static const RE2 form("[a-z0-9]+(-[a-z0-9]+)*");
  return text.size() <= longest && RE2::FullMatch(text, form);
}

std::optional<std::string> decode_value(Encoding encoding, std::string text) {
  switch (encoding) {
    case Encoding::base64: return from_base64(text);
    case Encoding::hex: return from_hex(trim(text));
    case Encoding::url: return percent_decode(text);
    case Encoding::rot13:
      for (char& c : text) {
        const int letter = (c | ' ') - 'a';
        if (letter >= 0 && letter < 26) c = static_cast<char>(c + (letter < 13 ? 13 : -13));
      }
      return text;
    case Encoding::js_string: break;
  }
  text = replace_all(replace_all(replace_all(text, "\\\\", "\\u005c"), "\\x", "\\u00"), "\\'", "'");
  const auto json =
      nlohmann::json::parse('"' + replace_all(replace_all(text, "\\\"", "\""), "\"", "\\\"") + '"', nullptr, false);
  return json.is_string() ? std::optional(json.get<std::string>()) : std::nullopt;
}

void add_captures(const Step& step, const std::string& text, Strings& captures) {
  const int wanted = std::min(step.pattern->NumberOfCapturingGroups(), 1);
  std::array<re2::StringPiece, 2> groups;
  for (std::size_t at = 0; at <= text.size() && captures.size() < (step.all ? most_values : 1) &&
                           step.pattern->Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), wanted + 1);) {
    captures.emplace_back(groups.at(wanted));
    at = std::max<std::size_t>(groups[0].end() - text.data(), at + 1);
  }
}

// One text for each value of the variables that it names.
Strings expand(const std::string& pattern, const Variables& variables) {
  const auto open = pattern.find("${");
  const auto close = pattern.find('}', open);
  if (close == std::string::npos) return {pattern};
  const auto values = variables.find(pattern.substr(open + 2, close - open - 2));
  if (values == variables.end()) return {};
  Strings texts;
  for (const auto& rest : expand(pattern.substr(close + 1), variables)) {
    for (const auto& value : values->second) {
      if (texts.size() < most_values && value.size() + rest.size() <= 8192) {
        texts.push_back(pattern.substr(0, open) + value + rest);
      }
    }
  }
  return texts;
}

// A capture from markup still has its references.
std::string link_in_markup(std::string_view text, const Url& page) {
  return resolve_link(replace_all(replace_all(std::string(trim(text)), "&amp;", "&"), "&#038;", "&"), page.text);
}

std::vector<Strings> group_mirrors(const Strings& captures, const Url& page, bool are_all_mirrors) {
  std::vector<Strings> files;
  std::map<std::string, std::size_t> by_name;
  for (const auto& capture : captures) {
    const std::string link = link_in_markup(capture, page);
    if (link != one_line(link) || !(is_http_url(link) || is_magnet(link))) continue;
    const std::string name = parse_url(link).value_or(Url{}).last_segment();
    const bool names_file = !extension_of(name).empty() && link.find('?') == std::string::npos;
    const auto [entry, is_new] = by_name.try_emplace(are_all_mirrors ? "" : names_file ? name : link, files.size());
    if (is_new) files.emplace_back();
    if (std::ranges::count(files[entry->second], link) == 0) files[entry->second].push_back(link);
  }
  return files;
}

}  // namespace

struct SiteRule::Parts {
  std::string id, group;
  SiteMatch match;
  Strings dead_hosts;
  std::vector<Step> steps;
  bool mirrors = false;
};

Result<SiteRule> SiteRule::read(const nlohmann::json& document) {
  Parts parts;
  std::string name;
  int version = 1;
  JsonReader reader(document);
  reader.require("id", parts.id).require("name", name).read("group", parts.group).read("version", version);
  reader.require("match", parts.match)
      .read("dead", parts.dead_hosts)
      .require("steps", parts.steps)
      .read("mirrors", parts.mirrors);
  reader.allow_only(
      {"id", "name", "group", "version", "match", "dead", "steps", "package", "mirrors", "probe", "checked"});
  for (auto& host : parts.dead_hosts) host = lower(trim(host));
  if (!is_kebab_case(parts.id, 64)) reader.refuse("id must be kebab-case, of 64 characters at most");
  if (!parts.group.empty() && !is_kebab_case(parts.group, 32)) {
    reader.refuse("group must be kebab-case, of 32 characters at most");
  }
  if (trim(name).empty() || count_characters(name) > 120) reader.refuse("name must have 1 to 120 characters");
  if (version < 1) reader.refuse("version must be 1 or more");
  if (parts.steps.size() > 32) reader.refuse("there can be 32 steps at most");
  if (std::ranges::count(parts.steps, "links", &Step::into) == 0) reader.refuse("no step has \"into\": \"links\"");
  if (std::ranges::any_of(parts.steps, [](const Step& step) { return step.url.size() > 1024; })) {
    reader.refuse("a step's url can have 1024 bytes at most");
  }
  TRY(reader.status());
  SiteRule rule;
  rule.parts_ = std::make_shared<const Parts>(std::move(parts));
  return rule;
}

const std::string& SiteRule::id() const { return parts_->id; }
const std::string& SiteRule::group() const { return parts_->group; }
bool SiteRule::has_host(const std::string& host) const {
  return is_among(parts_->match.hosts, host) || is_among(parts_->dead_hosts, host);
}

std::optional<Url> SiteRule::claim(const Url& url) const {
  const auto& [hosts, paths] = parts_->match;
  const std::string target = url.query.empty() ? url.path : url.path + '?' + url.query;
  const auto fits_path = [&](const Regex& path) { return RE2::PartialMatch(target, *path); };
  if (!url.is_http() || !has_host(url.host) || !(paths.empty() || std::ranges::any_of(paths, fits_path))) {
    return std::nullopt;
  }
  if (is_among(hosts, url.host)) return url;
  const bool has_own_port = url.port != 80 && url.port != 443;
  return parse_url(
      fmt::format("{}://{}{}{}", url.scheme, hosts.front(), has_own_port ? fmt::format(":{}", url.port) : "", target));
}

Result<std::vector<Strings>> SiteRule::run(const Url& page, const FetchPage& fetch) const {
  Variables variables{{"url", {page.text}}};
  int fetches = 0;
  for (const Step& step : parts_->steps) {
    Strings values;
    for (const auto& input : step.kind == "fetch" ? expand(step.url, variables) : variables[step.from]) {
      if (step.kind == "regex") {
        add_captures(step, input, values);
      } else if (step.kind == "decode") {
        if (auto decoded = decode_value(step.encoding, input)) values.push_back(*std::move(decoded));
      } else {
        const auto url = parse_url(link_in_markup(input, page));
        if (!url || !url->is_http() || !(url->host == page.host || has_host(url->host))) {
          return fail(Errc::invalid, "site rule {} may fetch only from its own hosts", id());
        }
        if (++fetches > most_fetches) {
          return fail(Errc::invalid, "site rule {} fetches more than {} pages", id(), most_fetches);
        }
        values.push_back(TRY(fetch(*url)));
      }
    }
    variables[step.into] = std::move(values);
  }
  auto files = group_mirrors(variables["links"], page, parts_->mirrors);
  if (files.empty()) return fail(Errc::failed, "site rule {} found no link on the page", id());
  return files;
}

}  // namespace weir::subscription
