#pragma once

// Warnings about a subscription that is valid but probably not what its author meant. Each is one
// sentence that names the cause. None is given of a subscription that works as written.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/rdf/dictionary.h"
#include "common/rdf/graph/knowledge.h"
#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Why no event could make `query` fire, whatever the knowledge. Absent if we know of no reason.
std::optional<std::string> WhyItNeverFires(const Query& query);

// Checks subscriptions against one revision of the knowledge. It reads the ontologies' names when
// it first needs them, so keep one for as long as the revision is in force. Not thread-safe.
class Advisor {
 public:
  // `dictionary` must outlive it.
  Advisor(rdf::Knowledge knowledge, const rdf::Dictionary& dictionary);
  ~Advisor();

  // That it can never fire, and each class or property that it uses but that the loaded ontology
  // of that namespace does not know, with the nearest name.
  std::vector<std::string> Warnings(const Query& query);

  // The class or property of the same namespace that `iri` is most likely a misspelling of.
  // Returns an empty Term if none is near.
  rdf::Term NearestName(std::string_view iri);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace owlpost::sparql
