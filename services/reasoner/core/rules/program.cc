#include "services/reasoner/core/rules/program.h"

#include "common/base/strings.h"
#include "services/reasoner/core/schema/axiom_reader.h"
#include "services/reasoner/core/schema/el_encoding.h"
#include "services/reasoner/core/schema/schema_rules.h"
#include "services/reasoner/core/schema/unnamed_values.h"

namespace owlpost::reasoner {

Program::Program(const SchemaGraph& graph, bool owl, std::vector<Triple>& listed)
    : ontology_(graph.dictionary()), has_equality_(owl) {
  ReadAxioms(graph, owl, ontology_);
  const RoleHierarchy roles(ontology_);
  NoteUnnamedValuesBeyondEl(roles, ontology_);
  EncodeForAnonymousIndividuals(roles, ontology_);
  Classifier classifier(ontology_, roles);
  listed = DeriveSchemaTriples(graph, owl, ontology_, roles, classifier);
  translation_ = TranslateToRules(graph, owl, roles, classifier, ontology_);

  by_premise_ = RuleIndex(rules(), RuleIndex::kByPremise);
  tracks_things_ = by_premise_.Find(KeyOf(vocab::kType, kAnything)) != nullptr;
  step_of_ = IdMap(translation_.step_of.size());
  for (const auto& [predicate, step] : translation_.step_of) step_of_.Set(predicate, step);
  by_value_ = IdMap(translation_.by_value.size());
  for (const TermId predicate : translation_.by_value) by_value_.Set(predicate, 1);
  for (const Triple& triple : graph.triples()) {
    if (triple.p == vocab::kType && !IsVocabulary(triple.s)) declared_.insert(triple.s);
  }
}

const Program::Backward& Program::backward() const {
  std::call_once(backward_once_, [&] {
    const RuleIndex& index = backward_.by_head = RuleIndex(rules(), RuleIndex::kByHead);
    std::vector<uint64_t> pending = {KeyOf(vocab::kSameAs, kNoTerm)};
    Frame frame;
    while (!pending.empty()) {
      const uint64_t key = pending.back();
      pending.pop_back();
      const RuleIndex::Bucket* bucket = index.Find(key);
      if (!backward_.leads_to_equality.insert(key).second || bucket == nullptr) continue;
      for (const auto& use : index.Uses(*bucket, RuleIndex::kAlone, RuleIndex::kGuardedObject)) {
        const Rule& rule = rules().rules[use.rule];
        rules().Load(rule, frame);
        for (const Atom& atom : rule.shape->body) {
          if (atom.op == Atom::kTriple) pending.push_back(KeyOf(*rule.shape, atom, frame));
        }
      }
    }
    backward_.all_leads_to_equality =
        index.has_open_class() || by_premise_.has_open_class() ||
        backward_.leads_to_equality.contains(KeyOf(vocab::kType, kAnything));
  });
  return backward_;
}

bool Program::CanLeadToEquality(const Triple& triple) const {
  return backward().all_leads_to_equality ||
         backward_.leads_to_equality.contains(KeyOf(triple.p, triple.o));
}

Triple Program::AsStated(const Triple& triple) const {
  const Triple shown = AsShown(triple);
  return triple.p == vocab::kInternalType || step_of_[shown.p] == triple.p ? shown : triple;
}

Triple Program::AsShown(const Triple& triple) const {
  if (triple.p == vocab::kInternalType) return {triple.s, vocab::kType, triple.o};
  if (!IsPrivate(triple.p)) return triple;
  const auto shown = translation_.shown_as.find(triple.p);
  return shown == translation_.shown_as.end() ? triple : Triple{triple.s, shown->second, triple.o};
}

std::string Program::Describe(const Triple& triple, TermOf term_of) const {
  const auto text = [&](TermId id) {
    return IsPrivate(id) ? ontology_.Describe(id) : rdf::ToNTriples(term_of(id));
  };
  const Triple shown = AsShown(triple);
  return Cat(text(shown.s), " ", shown.p == vocab::kType ? "a" : text(shown.p), " ", text(shown.o));
}

}  // namespace owlpost::reasoner
