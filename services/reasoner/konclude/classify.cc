#include "services/reasoner/konclude/classify.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "common/base/status.h"
#include "services/reasoner/konclude/functional_syntax.h"

namespace owlpost::konclude {
namespace {

using rdf::TermId;
namespace vocab = rdf::vocab;

using Parents = std::map<TermId, std::vector<TermId>>;

// kNoTerm for a class that is not ours.
TermId ReadClass(const rdf::Dictionary& dictionary, const std::string& iri) {
  absl::string_view digits = iri;
  TermId id = rdf::kNoTerm;
  if (!absl::ConsumePrefix(&digits, kNumberedTerm))
    return dictionary.Find(rdf::OwnedTerm::Iri(iri));
  return absl::SimpleAtoi(digits, &id) && id < dictionary.end() ? id : rdf::kNoTerm;
}

Parents ReadParents(const rdf::Dictionary& dictionary, const std::vector<Axiom>& axioms) {
  Parents parents;
  const auto include = [&](TermId sub, TermId super) {
    if (sub != super && sub != vocab::kNothing && super != vocab::kThing)
      parents[sub].push_back(super);
  };
  for (const auto& [kind, iris] : axioms) {
    std::vector<TermId> classes(iris.size());
    std::ranges::transform(iris, classes.begin(),
                           [&](const std::string& iri) { return ReadClass(dictionary, iri); });
    std::erase(classes, rdf::kNoTerm);
    if (kind == "SubClassOf" && classes.size() == 2) include(classes[0], classes[1]);
    if (kind != "EquivalentClasses") continue;
    // The rest are tied to owl:Thing or owl:Nothing, if it is among them.
    std::ranges::sort(classes, {},
                      [](TermId id) { return id != vocab::kThing && id != vocab::kNothing; });
    for (const TermId other : classes) {
      include(classes[0], other);
      include(other, classes[0]);
    }
  }
  return parents;
}

std::vector<rdf::Triple> BetweenNamedClasses(const rdf::Dictionary& dictionary,
                                             const Parents& parents) {
  std::vector<rdf::Triple> hierarchy;
  for (const auto& [sub, direct] : parents) {
    if (dictionary[sub].is_blank()) continue;
    std::set<TermId> seen = {sub};
    for (std::vector<TermId> pending = direct; !pending.empty();) {
      const TermId super = pending.back();
      pending.pop_back();
      if (!seen.insert(super).second) continue;
      if (!dictionary[super].is_blank()) {
        hierarchy.push_back({sub, vocab::kSubClassOf, super});
      } else if (const auto above = parents.find(super); above != parents.end()) {
        pending.insert(pending.end(), above->second.begin(), above->second.end());
      }
    }
  }
  return hierarchy;
}

}  // namespace

absl::StatusOr<std::vector<rdf::Triple>> Classify(const rdf::Dictionary& dictionary,
                                                  absl::Span<const rdf::Quad> statements,
                                                  const Limits& limits) {
  rdf::MutableQuadSet schema;
  for (const auto& [triple, _] : statements) {
    if (rdf::IsSchemaTriple(triple) || rdf::IsListLink(triple.p)) schema.Insert({triple});
  }
  const std::string text =
      WriteFunctionalSyntax(reasoner::SchemaGraph(dictionary, schema.view(), {}));
  ASSIGN_OR_RETURN(const Answer answer, Run("classification", "in.ofn", text, limits));
  if (!answer.consistent) {
    return absl::FailedPreconditionError(
        "Konclude finds the schema inconsistent, so it has no class hierarchy");
  }
  return BetweenNamedClasses(dictionary, ReadParents(dictionary, answer.axioms));
}

}  // namespace owlpost::konclude
