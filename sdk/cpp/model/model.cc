#include "sdk/cpp/model/model.h"

#include <algorithm>

#include "common/base/status.h"
#include "sdk/cpp/model/conversions.h"

namespace owlpost::client {

const Term& QueryResult::Row::operator[](std::string_view variable) const {
  static const Term kUnbound;
  const size_t column = std::ranges::find(*variables, variable) - variables->begin();
  return column < terms.size() ? terms[column] : kUnbound;
}

absl::StatusOr<ChangeReport> Model::Add(std::vector<Statement> statements,
                                        const TransactionOptions& options) {
  return Apply({.add = std::move(statements)}, options);
}

absl::StatusOr<ChangeReport> Model::Remove(std::vector<Statement> statements,
                                           const TransactionOptions& options) {
  return Apply({.remove = std::move(statements)}, options);
}

absl::StatusOr<ChangeReport> Model::Apply(const Patch& patch, const TransactionOptions& options) {
  ASSIGN_OR_RETURN(const rdf::QuadBatch remove, ToBatch(patch.remove));
  ASSIGN_OR_RETURN(const rdf::QuadBatch add, ToBatch(patch.add));
  ASSIGN_OR_RETURN(ChangeReport report, client_.knowledge().Patch(remove, add, options));
  CatchUpWith(report.revision);
  return report;
}

absl::StatusOr<ChangeReport> Model::Update(const std::string& update,
                                           const TransactionOptions& options) {
  ASSIGN_OR_RETURN(ChangeReport report, client_.knowledge().Update(update, options));
  CatchUpWith(report.revision);
  return report;
}

}  // namespace owlpost::client
