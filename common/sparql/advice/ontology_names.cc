#include "common/sparql/advice/ontology_names.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "common/rdf/vocabulary.h"

namespace owlpost::sparql {
namespace {

namespace vocab = rdf::vocab;

// A vocabulary with no owl:Ontology header is taken to be whole if it declares this many names.
constexpr size_t kManyDeclarations = 30;
constexpr size_t kLongestName = 127;

std::string_view NamespaceOf(std::string_view iri) {
  return iri.substr(0, iri.find_last_of("#/:") + 1);
}

// The insertions, deletions, changes and swaps between two names, whatever their case. Any number
// over `most` may stand for a larger one.
size_t EditDistance(std::string_view a, std::string_view b, size_t most) {
  if (std::max(a.size(), b.size()) > std::min(std::min(a.size(), b.size()) + most, kLongestName)) {
    return most + 1;
  }
  const auto same = [&](size_t i, size_t j) {
    return absl::ascii_tolower(a[i - 1]) == absl::ascii_tolower(b[j - 1]);
  };
  std::array<std::array<int, kLongestName + 1>, 3> rows;  // NOLINT(*-member-init): written first.
  std::iota(rows[0].begin(), rows[0].begin() + b.size() + 1, 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto &above = rows[(i + 2) % 3], &two_above = rows[(i + 1) % 3];
    int least = row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
      least = std::min(least, row[j]);
    }
    if (std::cmp_greater(least, most)) return most + 1;
  }
  return rows[a.size() % 3][b.size()];
}

// :room12 is another name than :room13, not a slip for it.
bool DifferOnlyInDigits(std::string a, std::string b) {
  for (std::string* name : {&a, &b}) std::erase_if(*name, absl::ascii_isdigit);
  return a == b;
}

}  // namespace

bool IsSlipFor(std::string_view a, std::string_view b) {
  const size_t most = std::min<size_t>(std::max(a.size(), b.size()) / 5, 2);
  return EditDistance(a, b, most) <= most && !DifferOnlyInDigits(std::string(a), std::string(b));
}

OntologyNames::OntologyNames(const rdf::Graph& closure, const rdf::Dictionary& dictionary) {
  absl::flat_hash_set<rdf::TermId> seen;
  const auto add = [&](rdf::TermId id, size_t declarations) {
    if (!seen.insert(id).second || !dictionary[id].is_iri()) return true;
    Namespace& space = namespaces_[NamespaceOf(dictionary[id].text())];
    space.names.push_back(dictionary[id]);
    space.declared += declarations;
    return true;
  };
  for (const rdf::TermId kind :
       {vocab::kOwlClass, vocab::kRdfsClass, vocab::kProperty, vocab::kObjectProperty,
        vocab::kDatatypeProperty, vocab::kAnnotationProperty}) {
    closure.ForEachSubject(vocab::kType, kind, [&](rdf::TermId name) { return add(name, 1); });
  }
  for (const rdf::TermId axiom :
       {vocab::kSubClassOf, vocab::kSubPropertyOf, vocab::kDomain, vocab::kRange,
        vocab::kEquivalentClass, vocab::kEquivalentProperty, vocab::kInverseOf,
        vocab::kDisjointWith, vocab::kOnProperty, vocab::kSomeValuesFrom, vocab::kAllValuesFrom}) {
    closure.Find({.p = axiom}, [&](const rdf::Triple& t) { return add(t.s, 0) && add(t.o, 0); });
  }
  closure.ForEachPredicate([&](rdf::TermId predicate) { add(predicate, 0); });
  closure.ForEachSubject(vocab::kType, vocab::kOntology, [&](rdf::TermId ontology) {
    const std::string iri(dictionary[ontology].text());
    for (const char* ending : {"", "#", "/"}) {
      const auto space = namespaces_.find(iri + ending);
      if (space != namespaces_.end()) space->second.has_ontology = true;
    }
    return true;
  });
  // Ontologies mention a few of these, and never all.
  for (const std::string_view built_in :
       {rdf::kRdfNamespace, rdf::kRdfsNamespace, rdf::kOwlNamespace, rdf::kXsdNamespace}) {
    namespaces_.erase(built_in);
  }
}

bool OntologyNames::ListsNamespaceOf(std::string_view iri) const {
  const auto space = namespaces_.find(NamespaceOf(iri));
  return space != namespaces_.end() &&
         space->second.declared >= (space->second.has_ontology ? 1 : kManyDeclarations);
}

rdf::Term OntologyNames::Nearest(std::string_view iri) const {
  const auto space = namespaces_.find(NamespaceOf(iri));
  if (space == namespaces_.end()) return {};
  const std::string_view local = iri.substr(space->first.size());
  // The surer we are that the name is wrong, the farther we look.
  size_t most = std::min<size_t>(local.size() / (ListsNamespaceOf(iri) ? 3 : 5), 4);
  rdf::Term nearest;
  for (const rdf::Term name : space->second.names) {
    const std::string_view other = name.text().substr(space->first.size());
    const size_t distance = EditDistance(local, other, most);
    if (distance > most || DifferOnlyInDigits(std::string(local), std::string(other))) continue;
    if (distance < most || nearest.empty() || name.text() < nearest.text()) nearest = name;
    most = distance;
  }
  return nearest;
}

}  // namespace owlpost::sparql
