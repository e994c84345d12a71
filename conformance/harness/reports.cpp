#include "conformance/harness/reports.hpp"

#include <fmt/core.h>

#include "conformance/harness/transcript.hpp"

namespace conform {
namespace {

std::string indented(const std::string& text, const std::string& margin) {
  return margin + mocks::replace_all(text, "\n", "\n" + margin) + "\n";
}

std::string wrapped(const std::string& text) {
  Strings lines{""};
  for (const std::string& word : mocks::split(text, ' ')) {
    if (lines.back().size() + word.size() > 100) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return mocks::join(lines, "\n");
}

std::string attribute(const std::string& text) { return mocks::xml_escape(printable(excerpt(text, 200))); }

std::string junit_outcome(const Result& result, const Spec& spec) {
  if (result.verdict == Verdict::pass) {
    return result.answer.empty() ? "" : "<system-out>" + result.answer + "</system-out>";
  }
  std::string element = is_unexpected(result.verdict) ? "failure" : "skipped";
  if (result.verdict == Verdict::setup_error) element = "error";
  const std::string why = verdict_name(result.verdict) + ": " + (result.known.empty() ? result.message : result.known);
  const std::string text = result.verdict == Verdict::unsupported ? "" : printable(details(result, spec));
  return fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, attribute(why), mocks::xml_escape(text));
}

std::string table_row(const Strings& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += " " + mocks::regex_replace(printable(excerpt(cell)), R"([|<>&\[\]`\\])", "\\$&") + " |";
  }
  return row + "\n";
}

std::string table_head(Strings cells, const std::vector<Report>& reports) {
  for (const Report& report : reports) cells.push_back(report.target + " " + report.version);
  return table_row(cells) + table_row(Strings(cells.size(), "---"));
}

std::string table_cell(const Result& result) {
  if (result.verdict == Verdict::pass && !result.answer.empty()) return result.answer;
  return is_unexpected(result.verdict) ? "**" + verdict_name(result.verdict) + "**" : verdict_name(result.verdict);
}

}  // namespace

std::string progress_line(const Result& result, bool colour) {
  std::string verdict = fmt::format("{:<15}", verdict_name(result.verdict));
  int shade = result.verdict == Verdict::pass ? 32 : 33;
  if (is_unexpected(result.verdict)) shade = 31;
  if (colour) verdict = fmt::format("\x1b[{}m{}\x1b[0m", shade, verdict);
  std::string remark = result.verdict == Verdict::unsupported ? result.message : result.known;
  if (!result.answer.empty() && result.verdict == Verdict::pass) remark = "check: " + result.answer;
  return verdict + " " + printable(result.id + (remark.empty() ? "" : "  (" + excerpt(remark, 200) + ")"));
}

std::string details(const Result& result, const Spec& spec) {
  std::string text = fmt::format("{}: {}\n", verdict_name(result.verdict), result.id);
  for (const std::string& id : result.requirements) {
    const Requirement& cited = spec.requirements.at(id);
    text += fmt::format("  {} ({}; {}; {})\n", id, level_name(cited.level), cited.source, cited.page);
    text += indented(wrapped(cited.text), "    ");
  }
  if (result.verdict == Verdict::unexpected_pass) text += "  It passes now: take it out of the known-failures file.\n";
  if (!result.message.empty()) text += "  What happened\n" + indented(result.message, "    ");
  if (!result.exchange.empty()) text += "  Exchange\n" + indented(mocks::join(result.exchange, "\n"), "    ");
  if (!result.log.empty()) text += "  Server log\n" + indented(mocks::join(result.log, "\n"), "    ");
  return result.rerun.empty() ? text : text + "  Run it again\n" + indented(result.rerun, "    ");
}

std::string summary_line(const Report& report) {
  Strings counts;
  for (const Verdict verdict : all_verdicts) {
    if (report.count(verdict) > 0) counts.push_back(fmt::format("{} {}", report.count(verdict), verdict_name(verdict)));
  }
  return fmt::format("{} case{}: {}", report.results.size(), report.results.size() == 1 ? "" : "s",
                     mocks::join(counts, ", "));
}

std::string junit_report(const Report& report, const Spec& spec) {
  const int skipped =
      report.count(Verdict::advisory) + report.count(Verdict::unsupported) + report.count(Verdict::known_failure);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
      attribute(report.target + " " + report.version), report.results.size(),
      report.count(Verdict::fail) + report.count(Verdict::unexpected_pass), report.count(Verdict::setup_error),
      skipped);
  for (const Result& result : report.results) {
    xml += fmt::format("<testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                       attribute(result.id.substr(0, result.id.rfind('/'))), attribute(result.id),
                       static_cast<double>(result.milliseconds) / 1000, junit_outcome(result, spec));
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

std::string markdown_table(const std::vector<Report>& reports, bool all) {
  std::string text = table_head({"Verdict"}, reports);
  for (const Verdict verdict : all_verdicts) {
    Strings cells{verdict_name(verdict)};
    for (const Report& report : reports) cells.push_back(std::to_string(report.count(verdict)));
    text += table_row(cells);
  }
  std::map<std::string, Strings> rows;
  std::set<std::string> notable;
  for (std::size_t column = 0; column < reports.size(); ++column) {
    for (const Result& result : reports[column].results) {
      Strings fresh{result.id, level_name(result.level), mocks::join(result.requirements, " ")};
      fresh.resize(fresh.size() + reports.size(), "-");
      rows.emplace(result.id, fresh).first->second[3 + column] = table_cell(result);
      if (all || (table_cell(result) != "pass" && result.verdict != Verdict::unsupported)) notable.insert(result.id);
    }
  }
  if (notable.empty()) return text;
  text += "\n" + table_head({"Case", "Level", "Requirements"}, reports);
  for (const std::string& id : notable) text += table_row(rows[id]);
  return text;
}

}  // namespace conform
