#include "tests/reference/closure/naive_closure.h"

#include <algorithm>
#include <iterator>

#include "common/rdf/xsd/compare.h"
#include "common/rdf/xsd/datatype.h"
#include "tests/reference/closure/rule_table.h"

namespace owlpost::reference {
namespace {

using rdf::kNoTerm;
using rdf::TermId;
using rdf::Triple;
using reasoner::Mode;
namespace vocab = rdf::vocab;

class IndexedTriples {
 public:
  const TripleSet& all() const { return by_subject_; }

  bool Insert(const Triple& t) {
    by_predicate_.insert({t.p, t.o, t.s});
    return by_subject_.insert(t).second;
  }

  std::vector<Triple> Find(const Triple& pattern) const {
    std::vector<Triple> found;
    if (pattern.s == kNoTerm && pattern.p != kNoTerm) {
      for (auto it = by_predicate_.lower_bound({pattern.p, pattern.o, 0});
           it != by_predicate_.end() && Matches({pattern.p, pattern.o, 0}, *it); ++it) {
        found.push_back({it->o, it->s, it->p});
      }
      return found;
    }
    for (auto it = by_subject_.lower_bound({pattern.s, pattern.p, 0});
         it != by_subject_.end() && Matches({pattern.s, pattern.p, 0}, *it); ++it) {
      if (Matches(pattern, *it)) found.push_back(*it);
    }
    return found;
  }

 private:
  TripleSet by_subject_, by_predicate_;
};

// Generalised triples: literals may be subjects, and blank nodes may be classes and predicates.
class Fixpoint {
 public:
  Fixpoint(const TripleSet& stated, Mode mode, const rdf::TermScope& terms)
      : mode_(mode), terms_(terms) {
    for (const Triple& triple : stated) {
      stated_.Insert(triple);
      Add(triple);
    }
    Run();
  }

  // The same with an event added, which leaves the axioms in force as they are.
  Fixpoint With(const TripleSet& event, const Fixpoint& knowledge) const {
    Fixpoint world = *this;
    world.before_event_ = &graph_;
    world.knowledge_ = &knowledge.graph_;
    for (const Triple& triple : event) {
      if (triple.p != vocab::kSameAs) world.Add(triple);
    }
    for (const Triple& triple : event) world.Add(triple);
    world.Run();
    world.before_event_ = nullptr;
    return world;
  }

  bool contradictory() const { return contradictory_; }

  TripleSet Listed() const {
    TripleSet listed;
    for (const TripleSet* triples : {&graph_.all(), &without_effect_}) {
      std::ranges::copy_if(*triples, std::inserter(listed, listed.end()), [&](const Triple& t) {
        return !terms_[t.s].is_literal() && terms_[t.p].is_iri() &&
               !(t.p == vocab::kSameAs && t.s == t.o) &&
               !(t.p == vocab::kType &&
                 (t.o == vocab::kThing || t.o == vocab::kResource || terms_[t.o].is_blank()));
      });
    }
    return listed;
  }

 private:
  using Binding = std::vector<TermId>;

  const IndexedTriples& axioms() const {
    return before_event_ != nullptr ? *before_event_ : graph_;
  }

  void Run() {
    for (size_t size = 0; mode_ != Mode::kNone && size != graph_.all().size();) {
      size = graph_.all().size();
      for (const NaiveRule& rule : FixedRules(mode_ == Mode::kOwl)) Apply(rule);
      if (mode_ != Mode::kOwl) continue;
      for (const Triple& axiom : stated_.all()) {
        if (!vocab::IsAxiom(axiom)) continue;
        for (const NaiveRule& rule : RulesForList(axiom, Members(axiom.o))) Apply(rule);
      }
      TypeLiterals();
    }
  }

  std::vector<TermId> Members(TermId list) const {
    std::vector<TermId> members;
    for (; !stated_.Find({list, vocab::kFirst}).empty();
         list = stated_.Find({list, vocab::kRest}).at(0).o) {
      members.push_back(stated_.Find({list, vocab::kFirst})[0].o);
    }
    return members;
  }

  bool IsDatatype(TermId term) const {
    return (terms_[term].is_iri() && xsd::FindDatatype(terms_[term].text()) != nullptr) ||
           !stated_.Find({term, vocab::kOnDatatype}).empty();
  }

  bool IsInDatatype(TermId literal, TermId type) const {
    const xsd::Value value = xsd::Value::Of(terms_[literal]);
    if (terms_[type].is_iri())
      return xsd::InValueSpace(value, *xsd::FindDatatype(terms_[type].text()));
    for (const TermId member : Members(stated_.Find({type, vocab::kWithRestrictions}).at(0).o)) {
      const Triple facet = stated_.Find({member}).at(0);
      if (!xsd::SatisfiesFacet(value, static_cast<xsd::Facet>(facet.p - vocab::kXsdMinInclusive),
                               xsd::Value::Of(terms_[facet.o]))) {
        return false;
      }
    }
    return IsInDatatype(literal, stated_.Find({type, vocab::kOnDatatype})[0].o);
  }

  // dt-type2, for the datatypes that a restriction asks about.
  void TypeLiterals() {
    for (const Triple& restriction : stated_.Find({.p = vocab::kSomeValuesFrom})) {
      if (!IsDatatype(restriction.o)) continue;
      for (const Triple& use : graph_.Find({})) {
        if (terms_[use.o].is_literal() && IsInDatatype(use.o, restriction.o)) {
          graph_.Insert({use.o, vocab::kType, restriction.o});
        }
      }
    }
  }

  bool IsClassOrProperty(TermId term) const {
    for (const IndexedTriples* graph : {&graph_, knowledge_}) {
      if (!graph->Find({.p = term}).empty() || !graph->Find({0, vocab::kType, term}).empty())
        return true;
    }
    return std::ranges::any_of(stated_.all(), [&](const Triple& t) {
      if (!vocab::IsAxiom(t) || t.p == vocab::kHasValue || t.p == vocab::kOneOf ||
          t.p == vocab::kDistinctMembers)
        return false;
      return t.s == term || t.o == term || std::ranges::count(Members(t.o), term) > 0;
    });
  }

  void Add(const Triple& triple) {
    if (triple.p == vocab::kSameAs && triple.s == triple.o) return;
    const bool merges_vocabulary = before_event_ != nullptr && mode_ == Mode::kOwl &&
                                   triple.p == vocab::kSameAs &&
                                   (IsClassOrProperty(triple.s) || IsClassOrProperty(triple.o));
    if (merges_vocabulary) {
      without_effect_.insert(triple);
    } else {
      graph_.Insert(triple);
    }
  }

  void Conclude(const NaiveRule& rule, const Triple& triple) {
    const bool literal_s = terms_[triple.s].is_literal(), literal_o = terms_[triple.o].is_literal();
    if (triple.p == vocab::kSameAs && (literal_s || literal_o || triple.s == triple.o)) {
      contradictory_ |= literal_s && literal_o && !AreEqual(triple.s, triple.o);
    } else if (mode_ == Mode::kOwl && literal_s && triple.p == vocab::kType &&
               IsDatatype(triple.o)) {
      contradictory_ |= !IsInDatatype(triple.s, triple.o);  // dt-not-type
    } else if (before_event_ == nullptr || !rule.name.starts_with("eq-") || !IsInSchema(triple) ||
               triple.p == vocab::kFirst) {
      Add(triple);
    }
  }

  bool AreEqual(TermId a, TermId b) const {
    return a == b || (terms_[a].is_literal() && xsd::SameValue(terms_[a], terms_[b]));
  }

  static Triple Bound(const RuleAtom& atom, const Binding& binding) {
    const auto value = [&](int64_t place) -> TermId {
      return place < 0 ? binding[-1 - place] : place;
    };
    return {value(atom.places[0]), value(atom.places[1]), value(atom.places[2])};
  }

  bool Holds(RuleAtom::Kind test, const Triple& t) const {
    if (test == RuleAtom::kSameValue) return AreEqual(t.s, t.o);
    if (test != RuleAtom::kLacksValue)
      return terms_[t.s].text() == (test == RuleAtom::kOne ? "1" : "0");
    return std::ranges::none_of(graph_.Find({t.s, t.p}),
                                [&](const Triple& has) { return AreEqual(has.o, t.o); });
  }

  void Apply(const NaiveRule& rule) { Search(rule, 0, Binding(rule.variables)); }

  void Search(const NaiveRule& rule, size_t at, const Binding& binding) {
    if (at == rule.body.size()) {
      contradictory_ |= rule.head.empty();
      for (const RuleAtom& atom : rule.head) Conclude(rule, Bound(atom, binding));
      return;
    }
    const RuleAtom& atom = rule.body[at];
    const Triple pattern = Bound(atom, binding);
    if (atom.kind != RuleAtom::kTriple) {
      if (Holds(atom.kind, pattern)) Search(rule, at + 1, binding);
      return;
    }
    const bool asks_for_axiom = atom.places[1] > 0 && IsInSchema(pattern);
    for (const Triple& found : (asks_for_axiom ? axioms() : graph_).Find(pattern)) {
      Binding longer = binding;
      const TermId values[] = {found.s, found.p, found.o};
      for (int n = 0; n < 3; ++n) {
        if (atom.places[n] < 0) longer[-1 - atom.places[n]] = values[n];
      }
      if (Bound(atom, longer) == found) Search(rule, at + 1, longer);
    }
  }

  Mode mode_;
  const rdf::TermScope& terms_;
  IndexedTriples stated_, graph_;
  const IndexedTriples* before_event_ = nullptr;
  const IndexedTriples* knowledge_ = nullptr;  // Which also says what is a class or a property.
  TripleSet without_effect_;
  bool contradictory_ = false;
};

void AddDifference(const TripleSet& more, const TripleSet& fewer, TripleSet& out) {
  std::ranges::set_difference(more, fewer, std::inserter(out, out.end()));
}

}  // namespace

bool IsInSchema(const Triple& triple) {
  return vocab::IsAxiom(triple) || triple.p == vocab::kFirst || triple.p == vocab::kRest ||
         (triple.p >= vocab::kSourceIndividual && triple.p <= vocab::kTargetValue) ||
         (triple.p >= vocab::kXsdMinInclusive && triple.p <= vocab::kXsdPattern) ||
         (triple.p == vocab::kType && triple.o == vocab::kDatatype);
}

Closure NaiveClosure(const TripleSet& stated, Mode mode, const rdf::TermScope& terms) {
  const Fixpoint closure(stated, mode, terms);
  return {closure.Listed(), closure.contradictory()};
}

Expansion NaiveExpansion(const TripleSet& knowledge, const TripleSet& event, Mode mode,
                         const rdf::TermScope& terms) {
  TripleSet schema;
  std::ranges::copy_if(knowledge, std::inserter(schema, schema.end()), IsInSchema);
  const Fixpoint of_schema(schema, mode, terms), known(knowledge, mode, terms);
  const Fixpoint world = known.With(event, known);
  Expansion result = {
      known.Listed(), world.Listed(), {}, known.contradictory(), world.contradictory()};
  result.expanded = NaiveClosure(event, Mode::kNone, terms).triples;
  AddDifference(of_schema.With(event, known).Listed(), of_schema.Listed(), result.expanded);
  AddDifference(result.world, result.known, result.expanded);
  return result;
}

}  // namespace owlpost::reference
