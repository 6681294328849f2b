#include "services/explainer/core/schema_causes.h"

#include <algorithm>
#include <optional>

#include "common/base/strings.h"
#include "services/reasoner/core/schema/ids.h"

namespace owlpost::explainer {
namespace {

using rdf::kNoTerm;
using rdf::TermId;
using rdf::Triple;
namespace vocab = rdf::vocab;

bool IsAbout(const Triple& axiom, TermId term) {
  return reasoner::IsLogicalAxiom(axiom) && (axiom.s == term || axiom.o == term);
}

std::optional<Triple> FindAxiom(const Inquiry& inquiry, TermId term,
                                absl::FunctionRef<bool(const Triple&)> test) {
  std::optional<Triple> found;
  const rdf::Knowledge& knowledge = inquiry.world.knowledge();
  const auto keep_looking = [&](const Triple& triple) {
    if (reasoner::IsSchemaTriple(triple) && test(triple) && knowledge.stated.InAnyGraph(triple))
      found = triple;
    return !found && inquiry.prober.Spend();
  };
  knowledge.closure.Find({.s = term}, keep_looking);
  for (TermId p = vocab::kSubClassOf; !found && p <= vocab::kMaxQualifiedCardinality; ++p) {
    knowledge.closure.Find({.p = p, .o = term}, keep_looking);
  }
  return found;
}

void CheckMode(Inquiry& inquiry, TermId name) {
  if (inquiry.question.mode == reasoner::Mode::kOwl) return;
  const bool none = inquiry.question.mode == reasoner::Mode::kNone;
  const std::optional<Triple> unused = FindAxiom(inquiry, name, [&](const Triple& axiom) {
    const bool rdfs = axiom.p >= vocab::kSubClassOf && axiom.p <= vocab::kRange &&
                      !inquiry.terms[axiom.s].is_blank();
    return IsAbout(axiom, name) && (none || !rdfs);
  });
  if (!unused) return;
  inquiry.AddCause("reasoning-off",
                   Cat("reasoning is `", none ? "none" : "rdfs", "`, so the axiom ",
                       inquiry.prover.Sentence(*unused), " has no effect"));
}

// The data has a wider class or property than the query asks for.
void CheckGenerality(Inquiry& inquiry, const Triple& wanted) {
  const bool type = wanted.p == vocab::kType;
  const TermId name = type ? wanted.o : wanted.p;
  const Triple around = type ? Triple{wanted.s, wanted.p} : Triple{wanted.s, kNoTerm, wanted.o};
  const rdf::Knowledge& knowledge = inquiry.world.knowledge();
  for (const Sighting& found :
       inquiry.Find(wanted.s == kNoTerm ? TermId{vocab::kEventGraph} : kNoTerm, around, 256)) {
    const TermId wider = type ? found.triple.o : found.triple.p;
    const Triple within = {name, type ? vocab::kSubClassOf : vocab::kSubPropertyOf, wider};
    if (wider == name || !knowledge.closure.Contains(within)) continue;
    if (!inquiry.published.contains(found.triple) && !knowledge.stated.InAnyGraph(found.triple))
      continue;
    return inquiry.AddCause(
        "too-general",
        Cat(inquiry.prover.Sentence(found.triple), " says too little: ", inquiry.Name(name),
            " is a ", type ? "subclass" : "subproperty", " of ", inquiry.Name(wider),
            ", and nothing follows from the wider to the narrower"));
  }
}

std::vector<TermId> CandidatesFor(const Inquiry& inquiry, TermId subject) {
  constexpr size_t kMostCandidates = 16;
  if (subject != kNoTerm) return {subject};
  std::vector<TermId> subjects;
  const auto add = [&](TermId term) {
    if (subjects.size() < kMostCandidates && std::ranges::count(subjects, term) == 0)
      subjects.push_back(term);
  };
  for (const Triple& triple : inquiry.event) add(triple.s);
  for (const Triple& triple : inquiry.event) {
    if (triple.p != vocab::kType && !inquiry.terms[triple.o].is_literal()) add(triple.o);
  }
  return subjects;
}

}  // namespace

void DiagnoseBySchema(Inquiry& inquiry, const Triple& wanted) {
  const bool type = wanted.p == vocab::kType;
  const TermId name = type ? wanted.o : wanted.p;
  if (name == kNoTerm) return;
  const size_t causes_before = inquiry.out.causes.size();
  const auto axiom =
      std::ranges::find_if(inquiry.event, [&](const Triple& t) { return IsAbout(t, name); });
  if (axiom != inquiry.event.end() && !inquiry.world.knowledge().closure.Contains(*axiom)) {
    inquiry.AddCause("axiom-in-event",
                     Cat("the event says ", inquiry.prover.Sentence(*axiom),
                         ", but an event cannot change the schema; load that as knowledge"));
  }
  CheckMode(inquiry, name);
  constexpr int64_t kCostOfDefinitions = 200'000;  // It reads the whole schema.
  constexpr int64_t kCostOfValues = 1'000;
  if ((type || wanted.o == kNoTerm) && !inquiry.event.empty() &&
      inquiry.prober.Spend(type ? kCostOfDefinitions : kCostOfValues)) {
    const std::vector<TermId> candidates = CandidatesFor(inquiry, wanted.s);
    for (explanation::Cause& cause : type ? inquiry.prover.WhyNotMember(candidates, name)
                                          : inquiry.prover.WhyNoValue(candidates, name)) {
      inquiry.AddCause(cause.kind, std::move(cause.message));
    }
  }
  if (inquiry.out.causes.size() == causes_before) CheckGenerality(inquiry, wanted);
  if (type && inquiry.out.causes.size() == causes_before && name >= vocab::kEnd &&
      inquiry.Find(kNoTerm, {.p = wanted.p, .o = name}, 1).empty() &&
      !FindAxiom(inquiry, name, [](const Triple&) { return true; })) {
    inquiry.AddCause("no-axioms",
                     Cat("no loaded axiom is about ", inquiry.Name(name),
                         ", so only a stated type would match; is its ontology loaded?"));
  }
}

}  // namespace owlpost::explainer
