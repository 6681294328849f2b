#pragma once

#include <cstddef>

#include "common/sparql/algebra/algebra.h"

namespace owlpost::sparql {

// Equal plans have equal hashes. Seeded per process, so it is never stored or sent.
size_t Hash(const Plan& plan);

}  // namespace owlpost::sparql
