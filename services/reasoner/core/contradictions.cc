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
  for (const Triple& premise : PremisesOf(rule, frame)) {
    premises.push_back(program.Describe(premise, term_of));
  }
  // Sorted, since a rule finds the same contradiction from each of its premises.
  std::ranges::sort(premises);
  premises.erase(std::unique(premises.begin(), premises.end()), premises.end());
  Contradiction found = {rule.name, absl::StrJoin(premises, " and ")};
  if (rule.axiom.s != kNoTerm && !term_of(rule.axiom.s).is_blank()) {
    Append(found.message, ", although ", program.Describe(rule.axiom, term_of));
  }
  const bool known = std::any_of(list.begin() + first, list.end(), [&](const Contradiction& old) {
    return old.rule == found.rule && old.message == found.message;
  });
  if (!known) list.push_back(std::move(found));
}

}  // namespace owlpost::reasoner
