#include "common/sparql/parse/parser.h"

#include <utility>

#include "common/base/status.h"
#include "common/sparql/parse/grammar.h"

namespace owlpost::sparql {
namespace {

absl::Status CheckSize(std::string_view text, size_t limit) {
  if (text.size() <= limit) return absl::OkStatus();
  return InvalidArgument("line 1, column 1: the text is over the limit of ", limit >> 20, " MiB");
}

absl::StatusOr<Query> Parse(std::string_view text, std::string_view base, bool is_subscription) {
  RETURN_IF_ERROR(CheckSize(text, kMaxQueryBytes));
  Query query;
  Grammar grammar(text, base, query);
  grammar.QueryUnit(is_subscription);
  RETURN_IF_ERROR(grammar.status());
  return query;
}

}  // namespace

absl::StatusOr<Query> ParseQuery(std::string_view text, std::string_view base) {
  return Parse(text, base, /*is_subscription=*/false);
}

absl::StatusOr<Query> ParseSubscription(std::string_view text, std::string_view base) {
  return Parse(text, base, /*is_subscription=*/true);
}

absl::StatusOr<Query> ParseFilter(std::string_view text) {
  RETURN_IF_ERROR(CheckSize(text, kMaxQueryBytes));
  Query query;
  Grammar grammar(text, {}, query);
  grammar.FilterUnit();
  RETURN_IF_ERROR(grammar.status());
  return query;
}

absl::StatusOr<Update> ParseUpdate(std::string_view text, std::string_view base) {
  RETURN_IF_ERROR(CheckSize(text, kMaxUpdateBytes));
  Query terms;
  Grammar grammar(text, base, terms);
  std::vector<UpdateOperation> operations = grammar.UpdateUnit();
  RETURN_IF_ERROR(grammar.status());
  return Update{std::move(operations), std::move(terms.constants)};
}

}  // namespace owlpost::sparql
