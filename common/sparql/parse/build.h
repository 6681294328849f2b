#pragma once

// Puts patterns together, simplified as algebra.h says. A pattern's scope is computed when it
// becomes part of another, so the caller computes only that of the outermost.

#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Replaces `pattern` with an operator whose first child it is.
void Wrap(Pattern::Kind kind, Pattern& pattern);

void AddChild(Pattern& parent, Pattern&& child);

// Replaces `pattern` with its join with `other`.
void JoinWith(Pattern& pattern, Pattern&& other);

// The basic graph pattern to add triples to, in order to join them with `pattern`.
Pattern& OpenBgp(Pattern& pattern);

// Computes the scope of a pattern that the functions above may have added to.
void Close(Pattern& pattern);

}  // namespace owlpost::sparql
