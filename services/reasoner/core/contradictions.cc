#include "services/reasoner/core/contradictions.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "common/base/strings.h"
#include "services/reasoner/core/rules/runner.h"

namespace owlpost::reasoner {

void NoteContradiction(const Program& program, const Rule& rule, const Frame& frame,
                       Program::TermOf term_of, size_t first, std::vector<Contradiction>& list) {
  if (list.size() - first >= kMostContradictions) return;
  std::vector<std::string> premises;
  // The rules take the members of an owl:AllDifferent for disjoint classes of one individual each.
  const std::string_view name = rule.name;
  const bool all_different = name == "eq-diff2" || name == "eq-diff3";
  for (const Triple& premise : PremisesOf(rule, frame)) {
    premises.push_back(all_different ? rdf::ToNTriples(term_of(
                                           program.ontology().nodes[premise.o & ~kPrivateBit].term))
                                     : program.Describe(premise, term_of));
  }
  // Sorted, since a rule finds the same contradiction from each of its premises.
  std::ranges::sort(premises);
  premises.erase(std::unique(premises.begin(), premises.end()), premises.end());
  Contradiction found = {rule.name, absl::StrJoin(premises, " and ")};
  if (all_different) {
    found.message += premises.size() == 1
                         ? " is listed twice in an owl:AllDifferent"
                         : " are the same, although an owl:AllDifferent lists both";
  } else if (rule.axiom.s != kNoTerm && !term_of(rule.axiom.s).is_blank()) {
    Append(found.message, ", although ", program.Describe(rule.axiom, term_of));
  }
  const bool known = std::any_of(list.begin() + first, list.end(), [&](const Contradiction& old) {
    return old.rule == found.rule && old.message == found.message;
  });
  if (!known) list.push_back(std::move(found));
}

}  // namespace owlpost::reasoner
