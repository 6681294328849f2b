#include "cli/output/report_printer.h"

#include "common/base/strings.h"

namespace owlpost::cli {

std::vector<std::string> DescribeProblems(const reasoner::Report& report) {
  std::vector<std::string> lines;
  lines.reserve(report.unused.size() + report.missing_imports.size() +
                report.contradictions.size());
  for (const auto& [kind, count, example] : report.unused) {
    lines.push_back(Cat("not used in full: ", kind, " (", count, "), such as ", example));
  }
  for (const std::string& import : report.missing_imports) {
    lines.push_back(Cat("import not loaded: ", import, " (nothing is fetched; load a copy of it)"));
  }
  for (const reasoner::Contradiction& found : report.contradictions)
    lines.push_back(Describe(found));
  return lines;
}

std::string Describe(const reasoner::Contradiction& contradiction) {
  return Cat("contradiction (", contradiction.rule, "): ", contradiction.message);
}

}  // namespace owlpost::cli
