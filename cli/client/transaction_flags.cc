#include "cli/client/transaction_flags.h"

#include "cli/output/report_printer.h"

namespace owlpost::cli {

std::vector<Option> WithTransactionOptions(client::TransactionOptions& options,
                                           std::vector<Option> own) {
  own.insert(own.end(), {{.name = "--author",
                          .target = &options.author,
                          .help = "Who makes the change; it is stored with each added statement",
                          .value_name = "NAME",
                          .environment = "OWLPOST_AUTHOR"},
                         {.name = "--if-revision",
                          .target = &options.expected_revision,
                          .help = "Change nothing unless the knowledge is at this revision",
                          .value_name = "N"}});
  return own;
}

void PrintChangeReport(const client::ChangeReport& report, std::string_view summary) {
  reasoner::Report problems{.missing_imports = report.missing_imports};
  for (const auto& [kind, count, example] : report.unused) {
    problems.unused.push_back({kind, count, example});
  }
  for (const auto& [rule, message] : report.contradictions) {
    problems.contradictions.push_back({rule, message});
  }
  for (const std::string& line : DescribeProblems(problems)) PrintMessage(line);
  if (report.dropped_classification) {
    PrintMessage(
        "the schema changed, so the class hierarchy of --classify was dropped; load any file with "
        "--classify to find it again");
  }
  const std::string totals =
      Cat(": ", report.stated, " stated, ", report.closure, " with inferences");
  PrintMessage(Cat(summary, " (revision ", report.revision, report.was_repeat ? "" : totals, ")"));
}

}  // namespace owlpost::cli
