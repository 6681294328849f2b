#pragma once

#include <serd/serd.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/lexical/text.h"
#include "common/rdf/term.h"

namespace owlpost::rdf {

inline std::string_view TextOf(const SerdNode& node) {
  return {reinterpret_cast<const char*>(node.buf), node.n_bytes};
}

inline bool IsPresent(const SerdNode* node) {
  return node != nullptr && node->type != SERD_NOTHING;
}

// Makes checked terms of one document's nodes, which serd neither expands nor validates. After a
// method has returned false, cause() says why, and culprit() is the text at fault, if any.
class SerdTerms {
 public:
  // A format that is `line_based` has no prefixes.
  SerdTerms(std::string_view base, bool line_based) : base_(base), line_based_(line_based) {}

  bool SetBase(const SerdNode& iri);
  bool SetPrefix(const SerdNode& name, const SerdNode& iri);

  bool ToResource(const SerdNode& node, OwnedTerm& term);
  bool ToLiteral(const SerdNode& node, const SerdNode* datatype, const SerdNode* language,
                 OwnedTerm& term);

  // Terms may outgrow the input only so far.
  void AddInput(size_t bytes) { budget_.AddInput(bytes); }
  bool Spend(size_t bytes) { return budget_.Spend(bytes) || Fail(ExpansionBudget::kExceeded, ""); }

  std::string_view cause() const { return cause_; }
  std::string_view culprit() const { return culprit_; }

 private:
  void ToBlank(std::string_view label, OwnedTerm& term);
  bool Expand(const SerdNode& node);
  bool Fail(std::string_view cause, std::string_view culprit);

  std::string base_;
  const bool line_based_;
  absl::flat_hash_map<std::string, std::string> prefixes_;
  ExpansionBudget budget_;
  std::string iri_;
  std::string cause_;
  std::string_view culprit_;
};

}  // namespace owlpost::rdf
