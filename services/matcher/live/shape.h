#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::live {

// Parses a SELECT, with the errors of sparql::ParseQuery(). Any other form is INVALID_ARGUMENT, and
// so is a query whose rows could change while the knowledge does not, as with NOW() or RAND().
absl::StatusOr<sparql::Query> ParseLiveQuery(std::string_view text, std::string_view base = {});

// The names of its columns.
std::vector<std::string> ColumnsOf(const sparql::Plan& plan);

// Visits the expressions that a SELECT has outside its WHERE clause.
void ForEachModifier(const sparql::Select& select,
                     absl::FunctionRef<void(const sparql::Expression&)> visit);

// What live queries that differ only in their constants share.
class Shape {
 public:
  explicit Shape(sparql::Plan plan);

  const sparql::Plan& plan() const { return plan_; }
  const sparql::Select& select() const { return plan_.select; }

  // Whether its rows can be kept current from the changes to its solutions. If not, it is evaluated
  // again whenever a triple that it could use changes.
  bool is_incremental() const { return incremental_; }

  bool has_window() const { return select().limit || select().offset > 0; }

 private:
  sparql::Plan plan_;
  bool incremental_ = true;
};

}  // namespace owlpost::live
