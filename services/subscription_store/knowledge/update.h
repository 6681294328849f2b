#pragma once

#include "absl/status/statusor.h"
#include "common/sparql/evaluate/allowance.h"
#include "common/sparql/update/apply.h"
#include "services/subscription_store/knowledge/blank_scope.h"
#include "services/subscription_store/knowledge/edit.h"

namespace owlpost::store {

inline absl::StatusOr<Edit> PlanUpdate(const sparql::Update& update, bool no_union,
                                       const Basis& basis, rdf::Dictionary& dictionary,
                                       sparql::Allowance& allowance) {
  absl::StatusOr<rdf::Change> change = sparql::ChangeOf(update, basis.stated, dictionary,
                                                        {.union_default_graph = !no_union,
                                                         .blank_scope = NewBlankScope(),
                                                         .now = absl::Now(),
                                                         .budget = &allowance.budget()});
  RETURN_IF_ERROR(At("nothing changed", allowance.status()));
  RETURN_IF_ERROR(change.status());
  return Edit{*std::move(change)};
}

}  // namespace owlpost::store
