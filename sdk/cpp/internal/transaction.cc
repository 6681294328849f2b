#include "sdk/cpp/internal/transaction.h"

#include "common/base/random.h"
#include "sdk/cpp/internal/calls.h"
#include "sdk/cpp/internal/convert.h"

namespace owlpost::client {

absl::Status ToProto(const TransactionOptions& options, v1::TransactionOptions& out) {
  RETURN_IF_ERROR(CheckText({options.author}));
  out.set_author(options.author);
  if (options.expected_revision) out.set_expected_revision(*options.expected_revision);
  return absl::OkStatus();
}

absl::StatusOr<Pool<Writer>::Loan> BeginTransaction(const TransactionOptions& options,
                                                    v1::TransactionOptions& out) {
  static auto& writers =
      *new Pool<Writer>([] { return std::make_unique<Writer>(Writer{RandomHex() + RandomHex()}); });
  RETURN_IF_ERROR(ToProto(options, out));
  Pool<Writer>::Loan writer = writers.Borrow();
  out.set_writer(writer->name);
  out.set_sequence(++writer->sequence);
  return writer;
}

ChangeReport FromProto(const v1::Outcome& outcome, const v1::ReasoningReport& reasoning) {
  ChangeReport report{.revision = outcome.revision(),
                      .time = absl::FromUnixMicros(outcome.time_micros()),
                      .added = outcome.added(),
                      .removed = outcome.removed(),
                      .dropped_classification = outcome.dropped_classification(),
                      .was_repeat = outcome.was_repeat(),
                      .stated = reasoning.stated(),
                      .closure = reasoning.closure(),
                      .missing_imports = FromProto(reasoning.missing_imports()),
                      .contradictions = FromProto(reasoning.contradictions())};
  for (const v1::UnusedAxioms& unused : reasoning.unused()) {
    report.unused.push_back({unused.kind(), unused.count(), unused.example()});
  }
  return report;
}

}  // namespace owlpost::client
