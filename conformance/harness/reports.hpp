#pragma once

#include "conformance/harness/result.hpp"

namespace conform {

// One line for a finished case.
std::string progress_line(const Result& result, bool colour);
// The requirements, what was expected and seen, the exchange, the server's log and the command to run it again.
std::string details(const Result& result, const Spec& spec);
std::string summary_line(const Report& report);
std::string junit_report(const Report& report, const Spec& spec);
// One column for each report. Cases that pass everywhere get no row, unless `all` is set.
std::string markdown_table(const std::vector<Report>& reports, bool all);

}  // namespace conform
