#include "services/reasoner/core/report.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "common/base/strings.h"

namespace owlpost::reasoner {
namespace {

class AxiomWriter {
 public:
  AxiomWriter(const rdf::Dictionary& dictionary, const rdf::Knowledge& knowledge)
      : dictionary_(dictionary), triples_(knowledge.closure.triples), stated_(knowledge.stated) {}

  // A class expression, which may be given as only a subject, is shown in the axiom that uses it.
  std::string Write(Triple axiom) && {
    if (axiom.p == kNoTerm || (dictionary_[axiom.s].is_blank() && IsOwnPart(axiom.p)))
      axiom = UseOf(axiom.s);
    if (axiom.p == kNoTerm) {
      WriteTerm(axiom.s, 0);
      if (!dictionary_[axiom.s].is_blank()) WriteParts(axiom.s, 0);
    } else {
      WriteTerm(axiom.s, 0);
      WritePair(axiom, 0);
    }
    return std::move(text_);
  }

 private:
  static constexpr int kDeepest = 12;
  static constexpr size_t kLongest = 600;

  // Whether the predicate says what its subject is, rather than relating it to something else.
  static bool IsOwnPart(TermId p) {
    return p == vocab::kInverseOf || p == vocab::kMembers || p == vocab::kDistinctMembers ||
           (p >= vocab::kComplementOf && p <= vocab::kMaxQualifiedCardinality) || IsFacet(p) ||
           (p >= vocab::kSourceIndividual && p <= vocab::kTargetValue);
  }

  // The stated axiom that has `expression` in it, however deep.
  Triple UseOf(TermId expression) const {
    constexpr int kLongestClimb = 1000;
    TermId part = expression;
    for (int step = 0; step < kLongestClimb && dictionary_[part].is_blank(); ++step) {
      Triple use;
      const auto is_inferred = [&](const Triple& triple) {
        if (stated_.InAnyGraph(triple)) use = triple;
        return use.p == kNoTerm;
      };
      if (triples_.Find({.o = part}, is_inferred)) {
        triples_.Find({part, vocab::kSubClassOf}, is_inferred);
        return use.p == kNoTerm ? Triple{.s = part} : use;
      }
      if (dictionary_[use.s].is_iri() || !(IsOwnPart(use.p) || IsListLink(use.p))) return use;
      part = use.s;
    }
    return {.s = expression};
  }

  TermId Object(TermId s, TermId p) const {
    TermId found = kNoTerm;
    triples_.ForEachObject(s, p, [&](TermId o) { return (found = o) == kNoTerm; });
    return found;
  }

  void WritePair(const Triple& triple, int depth) {
    text_ += ' ';
    WriteTerm(triple.p, depth);
    text_ += ' ';
    WriteTerm(triple.o, depth);
  }

  void WriteParts(TermId subject, int depth) {
    bool first = true;
    triples_.Find({.s = subject}, [&](const Triple& triple) {
      const bool telling_type = triple.p == vocab::kType &&
                                triple.o >= vocab::kAllDisjointClasses &&
                                triple.o <= vocab::kNegativePropertyAssertion;
      if (!IsOwnPart(triple.p) && !telling_type) return true;
      if (!std::exchange(first, false)) text_ += " ;";
      WritePair(triple, depth + 1);
      return text_.size() < kLongest;
    });
  }

  void WriteTerm(TermId id, int depth) {
    const rdf::Term term = dictionary_[id];
    if (id == vocab::kType) return Append(text_, "a");
    if (!term.is_blank()) return WriteName(term);
    if (depth > kDeepest || text_.size() > kLongest) return Append(text_, "...");
    if (Object(id, vocab::kFirst) == kNoTerm) {
      text_ += '[';
      WriteParts(id, depth);
      return Append(text_, " ]");
    }
    text_ += '(';
    for (TermId first; (first = Object(id, vocab::kFirst)) != kNoTerm;
         id = Object(id, vocab::kRest)) {
      text_ += ' ';
      if (text_.size() > kLongest) return Append(text_, "... )");
      WriteTerm(first, depth + 1);
    }
    text_ += " )";
  }

  void WriteName(rdf::Term term) {
    static constexpr std::pair<const char*, std::string_view> kPrefixes[] = {
        {"rdf:", rdf::kRdfNamespace},
        {"rdfs:", rdf::kRdfsNamespace},
        {"owl:", rdf::kOwlNamespace},
        {"xsd:", rdf::kXsdNamespace}};
    for (const auto& [prefix, space] : kPrefixes) {
      if (term.is_iri() && term.text().starts_with(space)) {
        return Append(text_, prefix, term.text().substr(space.size()));
      }
    }
    rdf::AppendNTriples(term, text_);
  }

  const rdf::Dictionary& dictionary_;
  const rdf::Graph& triples_;
  const rdf::QuadSet& stated_;
  std::string text_;
};

// What is wrong with `iri`, which is none of the vocabulary, as a predicate or a type. May be null.
const char* KindOfLookalike(const rdf::Dictionary& dictionary, std::string_view iri) {
  if (iri == "http://www.w3.org/2003/11/swrl#Imp") return "SWRL rule";
  const auto is_in = [&](std::string_view space) {
    return iri.substr(iri.find(':')).starts_with(space.substr(space.find(':')));
  };
  if (!is_in(rdf::kRdfNamespace) && !is_in(rdf::kRdfsNamespace) && !is_in(rdf::kOwlNamespace))
    return nullptr;
  const auto name = [](std::string_view text) { return ToAbsl(text.substr(text.find('#') + 1)); };
  for (TermId term = kNoTerm + 1; term < vocab::kEnd; ++term) {
    if ((IsLogicalAxiom({.p = term}) || IsLogicalAxiom({.p = vocab::kType, .o = term})) &&
        absl::EqualsIgnoreCase(name(iri), name(dictionary[term].text()))) {
      return "RDFS or OWL term with the wrong namespace or letter case";
    }
  }
  return nullptr;
}

}  // namespace

std::string DescribeAxiom(const rdf::Dictionary& dictionary, const rdf::Knowledge& knowledge,
                          const Triple& axiom) {
  return AxiomWriter(dictionary, knowledge).Write(axiom);
}

std::vector<UnusedAxioms> ListUnusedAxioms(const Ontology& ontology,
                                           const rdf::Knowledge& knowledge) {
  std::vector<UnusedAxioms> list;
  list.reserve(ontology.unused.size());
  for (const auto& [kind, unused] : ontology.unused) {
    list.push_back(
        {kind, unused.count, DescribeAxiom(ontology.dictionary, knowledge, unused.example)});
  }
  return list;
}

void AddUnreadAxioms(const rdf::Dictionary& dictionary, const rdf::Knowledge& knowledge,
                     absl::Span<const Triple> triples, std::vector<UnusedAxioms>& list) {
  absl::flat_hash_map<TermId, const char*> kinds;
  std::map<std::string_view, Ontology::Unused> found;
  for (const Triple& triple : triples) {
    const TermId term = triple.p == vocab::kType ? triple.o : triple.p;
    if (term < vocab::kEnd || !dictionary[term].is_iri()) continue;
    const std::string_view iri = dictionary[term].text();
    if (!iri.starts_with("http://www.w3.org/") && !iri.starts_with("https://www.w3.org/")) continue;
    const auto [kind, fresh] = kinds.try_emplace(term, nullptr);
    if (fresh) kind->second = KindOfLookalike(dictionary, iri);
    if (kind->second == nullptr) continue;
    if (Ontology::Unused& unused = found[kind->second]; unused.count++ == 0)
      unused.example = triple;
  }
  for (const auto& [kind, unused] : found) {
    list.push_back(
        {std::string(kind), unused.count, DescribeAxiom(dictionary, knowledge, unused.example)});
  }
}

std::vector<std::string> ListMissingImports(const rdf::Dictionary& dictionary,
                                            const rdf::Knowledge& knowledge) {
  const TermId version =
      dictionary.Find(rdf::OwnedTerm::Iri(Cat(rdf::kOwlNamespace, "versionIRI")));
  const auto is_loaded = [&](std::string_view iri) {
    const TermId id = dictionary.Find(rdf::OwnedTerm::Iri(iri));
    return id != kNoTerm &&
           (knowledge.closure.Contains({id, vocab::kType, vocab::kOntology}) ||
            knowledge.stated.HasGraph(id) ||
            (version != kNoTerm && knowledge.closure.Estimate({.p = version, .o = id}) != 0));
  };
  std::vector<std::string> missing;
  knowledge.closure.Find({.p = vocab::kImports}, [&](const Triple& triple) {
    const std::string_view iri = dictionary[triple.o].text();
    // Ontologies are imported with and without the separator that ends their namespace.
    const std::string_view stem = iri.substr(0, iri.find_last_not_of("#/") + 1);
    if (!is_loaded(iri) && !is_loaded(stem) && !is_loaded(Cat(stem, "#")) &&
        !is_loaded(Cat(stem, "/"))) {
      missing.emplace_back(iri);
    }
    return true;
  });
  std::ranges::sort(missing);
  missing.erase(std::unique(missing.begin(), missing.end()), missing.end());
  return missing;
}

}  // namespace owlpost::reasoner
