#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/jsonld/converter.h"
#include "common/rdf/jsonld/json.h"
#include "common/rdf/jsonld/key_table.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf::jsonld {

// Makes the terms and quads of one document. A term that RDF does not allow becomes kDropped, with
// a warning, and the quads that would use it are left out.
class QuadWriter {
 public:
  static constexpr TermId kDropped = ~TermId{0};

  QuadWriter(const ConverterOptions& options, const JsonParser& parser, Output& output,
             size_t input_bytes)
      : options_(options), parser_(parser), output_(output) {
    budget_.AddInput(input_bytes);
  }

  TermId NewBlank();
  TermId Rdf(std::string_view local_name);

  // The IRI or the blank node that `value` expands to.
  TermId Resource(const Context& context, std::string_view value, RelativeTo relative_to);

  TermId Predicate(const Key& key) {
    if (key.predicate.term().empty()) return kDropped;
    Spend(key.predicate.term().bytes().size() / 8);
    return output_.terms.Intern(key.predicate, key.predicate_hash);
  }

  // A string, a number or a boolean. `datatype` is a valid IRI, which overrides `language`, or
  // empty.
  TermId Literal(Json value, std::string_view datatype, std::string_view language);
  TermId String(std::string_view text, std::string_view datatype, std::string_view language);
  TermId JsonLiteral(Json value);

  void Add(TermId subject, TermId predicate, TermId object, TermId graph) {
    if (subject == kDropped || predicate == kDropped || object == kDropped || graph == kDropped) {
      return;
    }
    output_.quads.push_back({{subject, predicate, object}, graph});
  }

  void Warn(std::string_view message);
  const std::string& first_warning() const { return first_warning_; }

  // Counts work that the size of the document does not account for.
  void Spend(size_t bytes) { within_budget_ = budget_.Spend(bytes); }
  bool within_budget() const { return within_budget_; }

 private:
  TermId Number(Json value, std::string_view datatype);
  TermId Typed(std::string_view text, TermTag natural, std::string_view datatype);

  const ConverterOptions& options_;
  const JsonParser& parser_;
  Output& output_;
  ExpansionBudget budget_;
  bool within_budget_ = true;
  absl::flat_hash_map<std::string, TermId> blanks_;
  std::string first_warning_;
};

}  // namespace owlpost::rdf::jsonld
