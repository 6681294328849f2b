#pragma once

#include <vector>

#include "services/reasoner/core/reasoner.h"
#include "services/reasoner/core/rules/program.h"

namespace owlpost::reasoner {

// Appends the contradiction that `rule` has found, unless the list from `first` on has it already
// or is full.
void NoteContradiction(const Program& program, const Rule& rule, const Frame& frame,
                       Program::TermOf term_of, size_t first, std::vector<Contradiction>& list);

}  // namespace owlpost::reasoner
